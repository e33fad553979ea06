package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads and writes of other ranks' memory. {@link Window} says what each call does. */
final class WindowAccess {
    /** The call itself, once its target is known to be good. */
    private interface Access {
        void make(CallArguments call, int rank, long count, long type);
    }

    private final MpiRuntime mpi;
    private final NativeHandle window;
    private final long[] sizes;
    private final Epochs epochs;

    WindowAccess(MpiRuntime mpi, NativeHandle window, long[] sizes, Epochs epochs) {
        this.mpi = mpi;
        this.window = window;
        this.sizes = sizes;
        this.epochs = epochs;
    }

    @Nullable
    Request put(Form form, Slice from, Target to) {
        return access(
                form,
                from,
                to,
                (call, rank, count, type) -> call.calls.put(
                        call.reads(from),
                        from.count(),
                        call.type(from),
                        rank,
                        to.byteOffset,
                        count,
                        type,
                        window.value,
                        call));
    }

    @Nullable
    Request get(Form form, Target from, Slice to) {
        return access(
                form,
                to,
                from,
                (call, rank, count, type) -> call.calls.get(
                        call.writes(to),
                        to.count(),
                        call.type(to),
                        rank,
                        from.byteOffset,
                        count,
                        type,
                        window.value,
                        call));
    }

    @Nullable
    Request accumulate(Form form, Slice from, Target to, Operation op) {
        if (op == WindowOp.NO_OP) {
            throw new IllegalArgumentException("NO_OP is for calls that fetch");
        }
        return access(
                form,
                from,
                to,
                (call, rank, count, type) -> call.calls.accumulate(
                        call.reads(from),
                        from.count(),
                        call.type(from),
                        rank,
                        to.byteOffset,
                        count,
                        type,
                        operation(call, op, from, to),
                        window.value,
                        call));
    }

    @Nullable
    Request getAndAccumulate(Form form, Slice from, Target target, Slice before, Operation op) {
        Shares.requireAlike(from.count(), from.type(), before.count(), before.type());
        return access(form, before, target, (call, rank, count, type) -> {
            MemorySegment sent = call.reads(from);
            MemorySegment fetched =
                    op == WindowOp.NO_OP ? call.writes(before) : Overlap.writes(call, from, sent, before);
            long handle = operation(call, op, from, target);
            if (form == Form.BLOCKING && count == 1 && isPlain(from, target.type(before), before)) {
                call.calls.fetchAndOp(sent, fetched, type, rank, target.byteOffset, handle, window.value);
                return;
            }
            call.calls.getAccumulate(
                    sent,
                    from.count(),
                    call.type(from),
                    fetched,
                    before.count(),
                    call.type(before),
                    rank,
                    target.byteOffset,
                    count,
                    type,
                    handle,
                    window.value,
                    call);
        });
    }

    void compareAndSwap(Slice expected, Slice value, Target target, Slice before) {
        Datatype.Kind kind = before.type().kind;
        if (before.count() != 1
                || expected.count() != 1
                || value.count() != 1
                || !isPlain(expected, target.type(before), value)
                || !before.type().equals(value.type())
                || (kind != Datatype.Kind.INTEGER && kind != Datatype.Kind.UNSIGNED && kind != Datatype.Kind.LOGICAL)) {
            throw new IllegalArgumentException("compareAndSwap takes single items of one integer or boolean type");
        }
        var _ = access(Form.BLOCKING, before, target, (call, rank, _, type) -> {
            MemorySegment sent = call.reads(value);
            MemorySegment compared = call.reads(expected);
            MemorySegment fetched = Overlap.writes(call, value, sent, before);
            Overlap.requireNone(expected, compared, before, fetched);
            call.calls.compareAndSwap(sent, compared, fetched, type, rank, target.byteOffset, window.value);
        });
    }

    private static boolean isPlain(Slice first, Datatype type, Slice second) {
        return type.derivation == null
                && first.type().equals(type)
                && second.type().equals(type);
    }

    long getAndAccumulateLong(long value, Target target, Operation op) {
        return fetchLong(
                target,
                (call, rank, _, type) -> call.calls.fetchAndOp(
                        call.scratch.holding(value),
                        call.result(),
                        type,
                        rank,
                        target.byteOffset,
                        operation(call, op, Data.of(new long[1]), target),
                        window.value));
    }

    long compareAndSwapLong(long expected, long value, Target target) {
        return fetchLong(
                target,
                (call, rank, _, type) -> call.calls.compareAndSwap(
                        call.scratch.holding(value),
                        call.scratch.holding(expected),
                        call.result(),
                        type,
                        rank,
                        target.byteOffset,
                        window.value));
    }

    private long fetchLong(Target target, Access access) {
        try (CallArguments call = mpi.enter(Form.BLOCKING, window, false)) {
            int rank = CommHandle.among(sizes.length, target.rank);
            Data one = Data.of(new long[1]);
            if (!target.type(one).equals(Datatype.LONG)) {
                throw new IllegalArgumentException("the target must be a plain LONG, not " + target.type(one));
            }
            requireFit(one, target);
            epochs.join(rank, true, call);
            access.make(call, rank, 1, call.type(Datatype.LONG));
            call.calls.winFlush(rank, window.value);
            return call.resultAsLong();
        }
    }

    private @Nullable Request access(Form form, Slice origin, Target target, Access access) {
        try (CallArguments call = mpi.enter(form, window, form != Form.BLOCKING)) {
            boolean toNobody = target.rank == Communicator.NO_RANK;
            if (!toNobody) {
                requireFit(origin, target);
            }
            epochs.join(target.rank, form != Form.BLOCKING, call);

            call.outlast();
            access.make(
                    call,
                    toNobody ? mpi.constants.noRank : target.rank,
                    target.count(origin),
                    call.type(target.type(origin)));
            if (form == Form.BLOCKING && !toNobody) {
                epochs.issued(target.rank, call.takeKept());
            }
            return call.done();
        }
    }

    private void requireFit(Data origin, Target target) {
        Datatype type = target.type(origin);
        type.requireFit(sizes[CommHandle.among(sizes.length, target.rank)], target.byteOffset, target.count(origin));
        Shares.requireAlike(origin.count(), origin.type(), target.count(origin), type);
    }

    private long operation(CallArguments call, Operation operation, Data origin, Target target) {
        Datatype element = origin.type().element();
        if (element == null || target.type(origin).element() == null) {
            throw new IllegalArgumentException("only numbers of one type can be accumulated, not a mixed struct");
        }
        return switch (operation) {
            case Op op -> mpi.predefined.of(op, element, call);
            case WindowOp op -> mpi.constants.operation(op.name());
            case JavaOperation _ -> throw new IllegalArgumentException("MPI allows no Java operation in a window");
        };
    }
}
