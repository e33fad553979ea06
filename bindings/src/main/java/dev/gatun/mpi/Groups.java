package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Turns a {@link Group} into an {@code MPI_Group}, and back. Each of MPI's is freed when its call ends. */
final class Groups {
    private Groups() {}

    static Group of(CommHandle comm, boolean remote) {
        try (CallArguments call = comm.enter()) {
            return of(comm, remote, call);
        }
    }

    static Group of(CommHandle comm, boolean remote, CallArguments call) {
        Group known = remote ? null : comm.group;
        if (known != null) {
            return known;
        }
        long world = call.mpi.constants.handle("COMM_WORLD");
        long group = adopt(call, made -> {
            if (remote) {
                call.calls.commRemoteGroup(comm.value, made);
            } else {
                call.calls.commGroup(comm.value, made);
            }
        });
        call.calls.groupSize(group, call.result());
        int[] members = IntStream.range(0, call.resultAsInt()).toArray();
        // Open MPI takes time quadratic in the size to translate.
        if (comm.value != world) {
            MemorySegment translated = call.scratch.ints(members);
            call.calls.groupTranslateRanks(group, members.length, call.scratch.ints(members), world(call), translated);
            members = translated.toArray(JAVA_INT);
        }
        call.calls.commRank(world, call.result());
        known = new Group(members, call.resultAsInt());
        if (!remote) {
            comm.group = known;
        }
        return known;
    }

    static long within(CommHandle comm, Group group, CallArguments call) {
        return within(of(comm, false, call), group, call);
    }

    static long within(Group all, Group group, CallArguments call) {
        if (group.difference(all).size() > 0) {
            throw new IllegalArgumentException("the group has members that the communicator lacks");
        }
        return adopt(
                call, made -> call.calls.groupIncl(world(call), group.size(), call.scratch.ints(group.members), made));
    }

    private static long world(CallArguments call) {
        return adopt(call, made -> call.calls.commGroup(call.mpi.constants.handle("COMM_WORLD"), made));
    }

    private static long adopt(CallArguments call, Consumer<MemorySegment> maker) {
        return call.temporary(maker, call.calls::groupFree);
    }
}
