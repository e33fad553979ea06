package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A kernel's parameters, as its PTX declares them. The driver itself takes any bytes for them. */
record Signature(String kernel, List<Parameter> parameters) {
    /** {@code kind} is PTX's letter: u or s for an integer or a pointer, f for a real, and b for any bits. */
    record Parameter(char kind, long bytes, boolean isStruct) {
        @Override
        public String toString() {
            return isStruct ? "a struct of " + bytes + " bytes" : "." + kind + Byte.SIZE * bytes;
        }
    }

    private static final Pattern COMMENT = Pattern.compile("//[^\\n]*+|/\\*(?s:.*?)\\*/");
    private static final Pattern ENTRY = Pattern.compile("\\.entry\\s++([\\w$%]++)\\s*+(?:\\(([^)]*+)\\))?");
    private static final Pattern PARAMETER =
            Pattern.compile("\\.([usfb])(8|16|32|64|128)\\b[^\\[]*+(?:\\[\\s*+(\\d{1,9})\\s*+])?");

    /** Those of all kernels in a module, by name. */
    static Map<String, Signature> allIn(String ptx) {
        Map<String, Signature> all = new LinkedHashMap<>();
        for (Matcher entry = ENTRY.matcher(COMMENT.matcher(ptx).replaceAll(" ")); entry.find(); ) {
            List<Parameter> parameters = new ArrayList<>();
            for (String text : entry.group(2) == null || entry.group(2).isBlank()
                    ? new String[0]
                    : entry.group(2).split(",", -1)) {
                Matcher type = PARAMETER.matcher(text);
                // Textures and surfaces are passed as 64-bit handles.
                parameters.add(
                        type.find()
                                ? new Parameter(
                                        type.group(1).charAt(0),
                                        Long.parseLong(type.group(2))
                                                / Byte.SIZE
                                                * (type.group(3) == null ? 1 : Long.parseLong(type.group(3))),
                                        type.group(3) != null)
                                : new Parameter('u', Long.BYTES, false));
            }
            all.put(entry.group(1), new Signature(entry.group(1), List.copyOf(parameters)));
        }
        return all;
    }

    /** Checks the arguments, and lays them out as the driver takes them: a pointer to each. */
    MemorySegment pack(Object[] arguments) {
        if (arguments.length != parameters.size()) {
            throw new IllegalArgumentException(kernel + " takes " + parameters.size() + " argument(s), " + parameters
                    + ", not " + arguments.length);
        }
        Arena arena = Arena.ofAuto();
        MemorySegment table = arena.allocate(JAVA_LONG, arguments.length);
        for (int i = 0; i < arguments.length; i++) {
            MemorySegment value = bytesOf(arguments[i], i, arena);
            Parameter parameter = parameters.get(i);
            boolean isReal = arguments[i] instanceof Float || arguments[i] instanceof Double;
            if (value.byteSize() != parameter.bytes()
                    || parameter.isStruct() != (arguments[i] instanceof MemorySegment)
                    || (parameter.kind() != 'b' && (parameter.kind() == 'f') != isReal)) {
                throw refusal(
                        i,
                        "not "
                                + (arguments[i] instanceof MemorySegment
                                        ? "a segment of " + value.byteSize() + " bytes"
                                        : "a " + nameOf(arguments[i])));
            }
            table.setAtIndex(JAVA_LONG, i, value.address());
        }
        return table;
    }

    private static String nameOf(Object argument) {
        return argument instanceof Buffer || argument instanceof Slice
                ? "pointer"
                : argument.getClass().getSimpleName();
    }

    private MemorySegment bytesOf(Object argument, int index, Arena arena) {
        return switch (argument instanceof Buffer buffer ? buffer.whole() : argument) {
            case Boolean value -> arena.allocateFrom(JAVA_BYTE, (byte) (value ? 1 : 0));
            case Byte value -> arena.allocateFrom(JAVA_BYTE, value);
            case Short value -> arena.allocateFrom(JAVA_SHORT, value);
            case Integer value -> arena.allocateFrom(JAVA_INT, value);
            case Long value -> arena.allocateFrom(JAVA_LONG, value);
            case Float value -> arena.allocateFrom(JAVA_FLOAT, value);
            case Double value -> arena.allocateFrom(JAVA_DOUBLE, value);
            case MemorySegment struct
            when struct.byteSize() == parameters.get(index).bytes() ->
                arena.allocate(struct.byteSize(), 16).copyFrom(struct);
            case MemorySegment struct -> throw refusal(index, "not a segment of " + struct.byteSize() + " bytes");
            case Slice slice
            when slice.buffer().isOnDevice() || slice.buffer() instanceof PinnedBuffer ->
                arena.allocateFrom(JAVA_LONG, slice.address());
            case Slice _ -> throw refusal(index, "and a GPU cannot reach host memory that is not pinned");
            default -> throw refusal(index, "and no kernel takes a " + nameOf(argument));
        };
    }

    private IllegalArgumentException refusal(int index, String why) {
        return new IllegalArgumentException(
                "argument " + index + " of " + kernel + " is " + parameters.get(index) + ", " + why);
    }
}
