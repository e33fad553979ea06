package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The type of an item. It is a plain value: MPI's own type is made when it is first used and kept until the job ends,
 * so there is nothing to commit or free.
 */
public final class Datatype {
    /** Which operations a predefined type takes. */
    enum Kind {
        INTEGER,
        UNSIGNED,
        REAL,
        COMPLEX,
        LOGICAL,
        PAIR
    }

    /** How a derived type is made. */
    sealed interface Derivation {
        Datatype base();
    }

    record Vector(Datatype base, int blocks, int blockLength, int stride) implements Derivation {}

    @SuppressWarnings("ArrayRecordComponent") // They are copies, and never compared.
    record Subarray(Datatype base, int[] sizes, int[] part, int[] starts) implements Derivation {}

    static final int PREDEFINED = 17;

    /** Java's {@code byte}: {@code MPI_INT8_T}. */
    public static final Datatype BYTE = new Datatype(0, "BYTE", "INT8_T", Kind.INTEGER, 1, 1);

    /** Java's {@code short}: {@code MPI_INT16_T}. */
    public static final Datatype SHORT = new Datatype(1, "SHORT", "INT16_T", Kind.INTEGER, 2, 2);

    /** Java's {@code int}: {@code MPI_INT32_T}. */
    public static final Datatype INT = new Datatype(2, "INT", "INT32_T", Kind.INTEGER, 4, 4);

    /** Java's {@code long}: {@code MPI_INT64_T}. */
    public static final Datatype LONG = new Datatype(3, "LONG", "INT64_T", Kind.INTEGER, 8, 8);

    /** 8 bits with no sign: {@code MPI_UINT8_T}. */
    public static final Datatype UNSIGNED_BYTE = new Datatype(4, "UNSIGNED_BYTE", "UINT8_T", Kind.UNSIGNED, 1, 1);

    /** 16 bits with no sign, as Java's {@code char}: {@code MPI_UINT16_T}. */
    public static final Datatype UNSIGNED_SHORT = new Datatype(5, "UNSIGNED_SHORT", "UINT16_T", Kind.UNSIGNED, 2, 2);

    /** 32 bits with no sign: {@code MPI_UINT32_T}. */
    public static final Datatype UNSIGNED_INT = new Datatype(6, "UNSIGNED_INT", "UINT32_T", Kind.UNSIGNED, 4, 4);

    /** 64 bits with no sign: {@code MPI_UINT64_T}. */
    public static final Datatype UNSIGNED_LONG = new Datatype(7, "UNSIGNED_LONG", "UINT64_T", Kind.UNSIGNED, 8, 8);

    /** Java's {@code float}: {@code MPI_FLOAT}. */
    public static final Datatype FLOAT = new Datatype(8, "FLOAT", "FLOAT", Kind.REAL, 4, 4);

    /** Java's {@code double}: {@code MPI_DOUBLE}. */
    public static final Datatype DOUBLE = new Datatype(9, "DOUBLE", "DOUBLE", Kind.REAL, 8, 8);

    /** A byte that is 0 or 1: {@code MPI_C_BOOL}. */
    public static final Datatype BOOLEAN = new Datatype(10, "BOOLEAN", "C_BOOL", Kind.LOGICAL, 1, 1);

    /** Two floats, the real part first: {@code MPI_C_FLOAT_COMPLEX}. */
    public static final Datatype FLOAT_COMPLEX =
            new Datatype(11, "FLOAT_COMPLEX", "C_FLOAT_COMPLEX", Kind.COMPLEX, 8, 8);

    /** Two doubles, the real part first: {@code MPI_C_DOUBLE_COMPLEX}. */
    public static final Datatype DOUBLE_COMPLEX =
            new Datatype(12, "DOUBLE_COMPLEX", "C_DOUBLE_COMPLEX", Kind.COMPLEX, 16, 16);

    /** An int and its int location: {@code MPI_2INT}. */
    public static final Datatype INT_INT = new Datatype(13, "INT_INT", "2INT", Kind.PAIR, 8, 8);

    /** A long and its int location, padded to 16 bytes: {@code MPI_LONG_INT}. */
    public static final Datatype LONG_INT = new Datatype(14, "LONG_INT", "LONG_INT", Kind.PAIR, 12, 16);

    /** A float and its int location: {@code MPI_FLOAT_INT}. */
    public static final Datatype FLOAT_INT = new Datatype(15, "FLOAT_INT", "FLOAT_INT", Kind.PAIR, 8, 8);

    /** A double and its int location, padded to 16 bytes: {@code MPI_DOUBLE_INT}. */
    public static final Datatype DOUBLE_INT = new Datatype(16, "DOUBLE_INT", "DOUBLE_INT", Kind.PAIR, 12, 16);

    /** Among the predefined types; of a derived one, its elements'. */
    final int index;

    final String nameInC;
    final Kind kind;
    final @Nullable Derivation derivation;
    private final String name;
    private final long size;
    private final long extent;
    private final long alignment;

    private Datatype(int index, String name, String nameInC, Kind kind, long size, long extent) {
        this.index = index;
        this.name = name;
        this.nameInC = nameInC;
        this.kind = kind;
        this.size = size;
        this.extent = extent;
        derivation = null;
        alignment = kind == Kind.COMPLEX || kind == Kind.PAIR ? extent / 2 : extent;
    }

    private Datatype(Derivation derivation, String how, long items, long span) {
        Datatype base = derivation.base();
        this.derivation = derivation;
        index = base.index;
        nameInC = base.nameInC;
        kind = base.kind;
        alignment = base.alignment;
        name = base.name + "." + how;
        size = product(base.size, items);
        extent = product(base.extent, span);
    }

    /**
     * Blocks of this type at even distances, as {@code MPI_Type_vector}. A column of a row-major matrix is
     * {@code vector(rows, 1, columns)}.
     *
     * @param stride the items from one block's start to the next's; at least {@code blockLength}
     */
    public Datatype vector(int blocks, int blockLength, int stride) {
        String how = "vector(" + blocks + ", " + blockLength + ", " + stride + ")";
        if (blocks < 1 || blockLength < 1 || stride < blockLength) {
            throw new IllegalArgumentException(
                    how + " needs at least one block of at least one item, and blocks that do not overlap");
        }
        return new Datatype(
                new Vector(this, blocks, blockLength, stride),
                how,
                (long) blocks * blockLength,
                (blocks - 1L) * stride + blockLength);
    }

    /**
     * A box within a row-major array of this type, as {@code MPI_Type_create_subarray}. It spans the whole array.
     *
     * @param sizes the array's, in each dimension
     * @param part the box's
     * @param starts the box's first item
     */
    public Datatype subarray(int[] sizes, int[] part, int[] starts) {
        Subarray box = new Subarray(this, sizes.clone(), part.clone(), starts.clone());
        String how = "subarray(" + Arrays.toString(box.sizes) + ", " + Arrays.toString(box.part) + ", "
                + Arrays.toString(box.starts) + ")";
        if (sizes.length == 0 || part.length != sizes.length || starts.length != sizes.length) {
            throw new IllegalArgumentException(how + " needs three numbers for each of at least one dimension");
        }
        long items = 1;
        long span = 1;
        for (int i = 0; i < sizes.length; i++) {
            if (box.part[i] < 1 || box.starts[i] < 0 || (long) box.starts[i] + box.part[i] > box.sizes[i]) {
                throw new IllegalArgumentException(how + " is empty or leaves its array in dimension " + i);
            }
            items = product(items, box.part[i]);
            span = product(span, box.sizes[i]);
        }
        return new Datatype(box, how, items, span);
    }

    private static long product(long a, long b) {
        if (a > Long.MAX_VALUE / b) {
            throw new IllegalArgumentException("the type would be larger than any memory");
        }
        return a * b;
    }

    /** The bytes that an item has in a message. */
    public long size() {
        return size;
    }

    /** The bytes from one item's start to the next's in memory: its size and its gaps. */
    public long extent() {
        return extent;
    }

    /**
     * The items that some bytes make. Bytes left over from a predefined type count as one more, which then does not
     * fit.
     */
    long itemsIn(long bytes) {
        return derivation == null || bytes < extent ? Math.ceilDiv(bytes, extent) : bytes / extent;
    }

    /** The part of some memory that so many items take. */
    MemorySegment within(MemorySegment memory, long byteOffset, long count) {
        if (byteOffset < 0
                || byteOffset > memory.byteSize()
                || count < 0
                || count > (memory.byteSize() - byteOffset) / extent) {
            throw new IndexOutOfBoundsException(count + " x " + this + " (" + extent + " bytes each) from byte "
                    + byteOffset + " do not fit " + memory.byteSize() + " bytes");
        }
        if (byteOffset % alignment != 0) {
            throw new IllegalArgumentException("a " + this + " cannot begin at byte " + byteOffset
                    + ": offsets count bytes, and range() counts items");
        }
        return memory.asSlice(byteOffset, count * extent);
    }

    /** Types are equal if they were made by the same calls. */
    @Override
    @SuppressWarnings("exports") // A user need not have JSpecify.
    public boolean equals(@Nullable Object other) {
        return other instanceof Datatype type && name.equals(type.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** The calls that made it, such as {@code DOUBLE.vector(4, 1, 6)}. */
    @Override
    public String toString() {
        return name;
    }
}
