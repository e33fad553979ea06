package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** MPI's handles for its own datatypes and operations, each found on first use. */
final class PredefinedHandles {
    private final Constants constants;
    // Threads that race here write the same value.
    private final long[] types = new long[Datatype.PREDEFINED];
    private final long[] operations = new long[Op.values().length];
    private final Map<Datatype, Boolean> triedUnsigned = new ConcurrentHashMap<>();

    PredefinedHandles(Constants constants) {
        this.constants = constants;
    }

    long of(Datatype type) {
        if (types[type.index] == 0) {
            types[type.index] = constants.handle(type.nameInC);
        }
        return types[type.index];
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box each handle.
    long of(Op op, Datatype type, CallArguments call) {
        if (!op.takes(type)) {
            throw new IllegalArgumentException(op + " is not defined for " + type);
        }
        if (operations[op.ordinal()] == 0) {
            operations[op.ordinal()] = constants.operation(op.nameInC);
        }
        if (type.kind == Datatype.Kind.UNSIGNED && (op == Op.MIN || op == Op.MAX) && !comparesUnsigned(type, call)) {
            throw new MpiException("this MPI compares " + type + " as if it had a sign, so " + op
                    + " would be wrong: use a signed type, or a newer MPI");
        }
        return operations[op.ordinal()];
    }

    /** Several releases of both MPICH and Open MPI have had this fault, so it is tried, and not looked up. */
    private boolean comparesUnsigned(Datatype type, CallArguments call) {
        return triedUnsigned.computeIfAbsent(type, _ -> {
            MemorySegment greatest = call.scratch.holding(1);
            call.calls.reduceLocal(
                    call.scratch.holding(-1), greatest, 1, of(type), constants.operation(Op.MAX.nameInC));
            return greatest.get(JAVA_LONG, 0) != 1;
        });
    }
}
