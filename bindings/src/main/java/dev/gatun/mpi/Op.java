package dev.gatun.mpi;

import dev.gatun.mpi.Datatype.Kind;

/** How a reduction combines items, which must be of a predefined type. */
public enum Op implements Operation {
    /** The sum of integers, reals or complex numbers. */
    SUM("SUM"),
    /** Their product. */
    PRODUCT("PROD"),
    /**
     * The least of integers or reals. It is refused for an unsigned type where MPI would get that wrong, as MPICH 4.0
     * does.
     */
    MIN("MIN"),
    /** The greatest. */
    MAX("MAX"),
    /** Whether all of some booleans or integers are other than 0. */
    LOGICAL_AND("LAND"),
    /** Whether any is. */
    LOGICAL_OR("LOR"),
    /** Whether an odd number are. */
    LOGICAL_XOR("LXOR"),
    /** The {@code &} of integers. */
    BITWISE_AND("BAND"),
    /** Their {@code |}. */
    BITWISE_OR("BOR"),
    /** Their {@code ^}. */
    BITWISE_XOR("BXOR"),
    /**
     * Of pairs such as {@link Datatype#DOUBLE_INT}, the one with the least value, and of those with the least location.
     */
    MIN_LOCATION("MINLOC"),
    /** The one with the greatest value, and of those with the least location. */
    MAX_LOCATION("MAXLOC");

    final String nameInC;

    Op(String nameInC) {
        this.nameInC = nameInC;
    }

    boolean takes(Datatype type) {
        Kind kind = type.kind == Kind.UNSIGNED ? Kind.INTEGER : type.kind;
        return type.derivation == null
                && switch (this) {
                    case SUM, PRODUCT -> kind == Kind.INTEGER || kind == Kind.REAL || kind == Kind.COMPLEX;
                    case MIN, MAX -> kind == Kind.INTEGER || kind == Kind.REAL;
                    case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> kind == Kind.INTEGER || kind == Kind.LOGICAL;
                    case BITWISE_AND, BITWISE_OR, BITWISE_XOR -> kind == Kind.INTEGER;
                    case MIN_LOCATION, MAX_LOCATION -> kind == Kind.PAIR;
                };
    }
}
