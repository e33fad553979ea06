package dev.gatun.mpi;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Communicators made from some or all of another's ranks. {@link Communicator} says what each call does. */
final class Subdivisions {
    private Subdivisions() {}

    static CommHandle duplicate(CommHandle comm, Map<String, String> hints) {
        return comm.derive((call, made) -> {
                    if (hints.isEmpty()) {
                        call.calls.commDup(comm.value, made);
                    } else {
                        call.calls.commDupWithInfo(comm.value, Infos.of(hints, call), made);
                    }
                })
                .orElseThrow();
    }

    static Optional<CommHandle> split(CommHandle comm, OptionalInt colour, int key) {
        if (colour.orElse(0) < 0) {
            throw new IllegalArgumentException("a colour is 0 or more, not " + colour.getAsInt());
        }
        return comm.derive((call, made) ->
                call.calls.commSplit(comm.value, colour.orElse(comm.mpi.constants.number("UNDEFINED")), key, made));
    }

    static CommHandle splitByNode(CommHandle comm) {
        comm.requireIntra("split by node");
        return comm.derive((call, made) -> call.calls.commSplitType(
                        comm.value, comm.mpi.constants.number("COMM_TYPE_SHARED"), comm.rank, call.info(), made))
                .orElseThrow();
    }

    static Optional<CommHandle> select(CommHandle comm, Group group) {
        return comm.derive((call, made) -> call.calls.commCreate(comm.value, Groups.within(comm, group, call), made));
    }

    static CommHandle selectAmong(CommHandle comm, Group group, int tag) {
        comm.requireIntra("call for a group's members alone");
        if (group.rank().isEmpty()) {
            throw new IllegalArgumentException("this rank is not in the group");
        }
        return comm.derive((call, made) -> call.calls.commCreateGroup(
                        comm.value, Groups.within(comm, group, call), comm.mpi.tag(tag), made))
                .orElseThrow();
    }

    static CommHandle connect(CommHandle comm, int leader, CommHandle bridge, int remoteLeader, int tag) {
        comm.requireIntra("way to connect to a third group");
        // The bridge matters to the leader alone.
        if (comm.member(leader) == comm.rank) {
            bridge.requireIntra("way to be a bridge");
            if (Groups.of(bridge, false)
                    .translate(remoteLeader, Groups.of(comm, false))
                    .isPresent()) {
                throw new IllegalArgumentException("the other group's leader, " + remoteLeader + ", is in this group");
            }
        }
        return comm.derive((call, made) -> {
                    call.use(bridge.handle);
                    call.calls.intercommCreate(
                            comm.value, comm.member(leader), bridge.value, remoteLeader, comm.mpi.tag(tag), made);
                })
                .orElseThrow();
    }
}
