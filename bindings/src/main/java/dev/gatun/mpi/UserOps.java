package dev.gatun.mpi;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * MPI's handles for Java functions. A reduction borrows one for itself alone, so a failure reaches the right caller,
 * whichever thread ran the function.
 */
final class UserOps {
    private final Queue<UserOpSlot> commutative = new ConcurrentLinkedQueue<>();
    private final Queue<UserOpSlot> ordered = new ConcurrentLinkedQueue<>();

    UserOpSlot borrow(JavaOperation operation, Data items, CallArguments call) {
        Datatype type = items.type();
        if (operation.only() != null && !operation.only().equals(type)) {
            throw new IllegalArgumentException("the operation is for " + operation.only() + ", not " + type);
        }
        requireOnHost(items);
        if (items.count() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a Java operation takes at most " + Integer.MAX_VALUE + " items");
        }
        DerivedTypes.Bytes used = DerivedTypes.usedBytes(call.type(type), call);
        if (used.start() != 0) {
            // MPI's own copies of the items have no memory there.
            throw new IllegalArgumentException("a Java operation cannot take " + type + ", which begins with a gap");
        }
        Queue<UserOpSlot> idle = operation.commutes() ? commutative : ordered;
        UserOpSlot slot = idle.poll();
        if (slot == null) {
            slot = new UserOpSlot(call, operation.commutes(), idle);
        }
        slot.assign(operation.function(), type, used.end());
        return slot;
    }

    static void requireOnHost(Data items) {
        if (items instanceof Slice slice && slice.isOnDevice()) {
            throw new IllegalArgumentException("a Java operation cannot read a device buffer");
        }
    }

    void freeUnused(CallArguments call) {
        Stream.concat(commutative.stream(), ordered.stream())
                .forEach(slot -> call.calls.opFree(call.scratch.holding(slot.handle)));
    }
}
