package dev.gatun.mpi;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in a rank's part of a {@link Window}. */
public final class Target {
    final int rank;
    final long byteOffset;
    private final long count;
    private final @Nullable Datatype type;

    private Target(int rank, long byteOffset, long count, @Nullable Datatype type) {
        this.rank = rank;
        this.byteOffset = byteOffset;
        this.count = count;
        this.type = type;
    }

    /** Items of the same type and count as on this side. The rank may be {@link Communicator#NO_RANK}. */
    public static Target at(int rank, long byteOffset) {
        return new Target(rank, byteOffset, 0, null);
    }

    /** The same numbers as on this side, but laid out as so many items of this type. */
    public static Target at(int rank, long byteOffset, long count, Datatype type) {
        return new Target(rank, byteOffset, count, Objects.requireNonNull(type));
    }

    long count(Data origin) {
        return type == null ? origin.count() : count;
    }

    Datatype type(Data origin) {
        return type == null ? origin.type() : type;
    }
}
