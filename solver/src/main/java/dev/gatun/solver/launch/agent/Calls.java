package dev.gatun.solver.launch.agent;

import dev.gatun.os.Tracer;
import dev.gatun.os.Unwinder;
import dev.gatun.solver.diagnosis.evidence.Stack;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells the call that a thread is in from the program's own code, and names it. */
final class Calls {
    /**
     * Both lists are innermost first.
     *
     * @param inside the levels of the call that it waits in
     * @param own those outside it; none for a library's own thread, or if the walk ended early
     */
    record Split(Stack.Doing doing, List<Unwinder.Level> inside, List<Unwinder.Level> own) {}

    private static final Pattern FORTRAN_CALL = Pattern.compile("(?i)(?:o|p)?mpi_([a-z_]+?)(?:_c|_f|_f08|_f08ts)?_*");

    /** The C, C++ and Fortran libraries' ways into a file. Formatting is part of what they cost. */
    private static final Pattern INPUT_OUTPUT = Pattern.compile(
            "_*(GI_+|libc_|IO_|isoc\\d+_)*(new_)?(p?(read|write)v?(64)?|f?open(at)?(64)?|f?close|f(data)?sync|(ftruncate|(posix_)?fallocate)(64)?|f?stat(at)?(64)?|unlink|rename|f(read|write|flush|gets|puts|putc|getc|seeko?)(_unlocked)?"
                    + "|puts|v?f?(printf|scanf)(_chk)?|getline|getdelim|gfortran_(st_|transfer_)\\w+)|.*std::(basic_)?(i|o|io|if|of|f)stream.*|std::basic_filebuf.*");

    private static final int MOST_NAMES = 5000;

    private final Symbols symbols;
    private final Tracer tracer;
    private final Map<List<Long>, String> names = new HashMap<>();
    private final Map<Long, Optional<String>> fileCalls = new HashMap<>();

    Calls(Symbols symbols, Tracer tracer) {
        this.symbols = symbols;
        this.tracer = tracer;
    }

    /** {@code otherwise} is what it does if it is in no call of MPI's or a GPU's. */
    Split split(List<Unwinder.Level> levels, AddressSpace space, Stack.Doing otherwise) {
        Symbols.Owner[] owners = new Symbols.Owner[levels.size()];
        Stack.Doing doing = otherwise;
        int inside = 0;
        for (int at = 0; at < owners.length; at++) {
            owners[at] = symbols.of(levels.get(at), space).owner();
            if (owners[at] == Symbols.Owner.MESSAGING || owners[at] == Symbols.Owner.GPU) {
                doing = owners[at] == Symbols.Owner.GPU ? Stack.Doing.GPU_WAIT : Stack.Doing.COMMUNICATION;
                inside = at + 1;
            }
        }
        if (inside == 0) {
            int system = 0;
            for (; system < owners.length && owners[system] != Symbols.Owner.PROGRAM; system++) {
                // OpenMP's threads spin while they wait.
                doing = doing == Stack.Doing.OWN_CODE && owners[system] == Symbols.Owner.THREADS
                        ? Stack.Doing.WAITING
                        : doing;
            }
            inside = doing == Stack.Doing.OWN_CODE ? 0 : system;
        }
        // The C library's own start says nothing, nor does the program's _start, which calls it.
        int end = owners.length > inside + 2 && owners[owners.length - 2] == Symbols.Owner.SYSTEM
                ? owners.length - 1
                : owners.length;
        while (end > inside && owners[end - 1] == Symbols.Owner.SYSTEM) {
            end--;
        }
        return new Split(doing, levels.subList(0, inside), levels.subList(inside, end));
    }

    /** By its name in C, whichever language's binding it came through. Empty in the program's own code. */
    String name(Split split, Proc thread, AddressSpace space) {
        if (split.inside().isEmpty()) {
            return "";
        }
        if (names.size() == MOST_NAMES) {
            names.clear();
        }
        return names.computeIfAbsent(
                List.of(
                        split.own().isEmpty() ? 0 : split.own().getFirst().address(),
                        split.inside().getLast().stretch()),
                _ -> {
                    List<String> inwards = new ArrayList<>();
                    if (split.doing() == Stack.Doing.COMMUNICATION
                            && !split.own().isEmpty()) {
                        callee(thread, space, split.own().getFirst().address())
                                .ifPresent(address -> inwards.add(symbols.functionAt(address)));
                    }
                    split.inside()
                            .reversed()
                            .forEach(level ->
                                    inwards.add(symbols.of(level, space).function()));
                    inwards.removeIf(String::isEmpty);
                    return split.doing() == Stack.Doing.COMMUNICATION
                            ? messaging(inwards)
                            : plain(inwards.stream().findFirst().orElse("a library"));
                });
    }

    private static String plain(String function) {
        return function.replaceFirst("^_+(GI_+|libc_)?(IO_(new_)?)?", "");
    }

    static boolean isOnAFile(String call) {
        return call.startsWith("MPI_File_") || INPUT_OUTPUT.matcher(call).matches();
    }

    /** The call's name, if this word of the process's is where the program goes on after a call on a file. */
    Optional<String> onAFile(Proc thread, AddressSpace space, long word) {
        long address = space.toOurs(word);
        if (address == 0) {
            return Optional.empty();
        }
        if (fileCalls.size() == MOST_NAMES) {
            fileCalls.clear();
        }
        return fileCalls.computeIfAbsent(
                address,
                _ -> Symbols.isProgram(space.fileAt(address))
                        ? callee(thread, space, address).stream()
                                .mapToObj(symbols::functionAt)
                                .map(name -> name.matches("(?i)(o|p)?mpi_.*") ? messaging(List.of(name)) : plain(name))
                                .filter(Calls::isOnAFile)
                                .findFirst()
                        : Optional.empty());
    }

    private static String messaging(List<String> inwards) {
        for (String name : inwards) {
            Matcher mpi = FORTRAN_CALL.matcher(name);
            if (name.matches("ompi_mpi_(init|finalize)")) {
                return name.endsWith("init") ? "MPI_Init" : "MPI_Finalize";
            }
            if (mpi.matches() && (!name.startsWith("ompi_") || name.endsWith("_f"))) {
                return "MPI_" + mpi.group(1).substring(0, 1).toUpperCase(Locale.ROOT)
                        + mpi.group(1).substring(1).toLowerCase(Locale.ROOT);
            }
        }
        return inwards.stream()
                .filter(Symbols.MESSAGING_CALL.asMatchPredicate())
                .findFirst()
                .orElse("an MPI call");
    }

    /** Where the call begins that returns to this address of the process's. */
    long callBefore(Proc thread, long returnsTo) {
        return returnsTo - (isThroughGot(code(thread, returnsTo - 6, 6)) ? 6 : 5);
    }

    /** call *offset(%rip), as -fno-plt has it. */
    private static boolean isThroughGot(ByteBuffer call) {
        return call.limit() == 6 && call.getShort(0) == 0x15ff;
    }

    /** The function that a frame called through its PLT or GOT. That may have jumped on to another, and so left no frame of its own. */
    private OptionalLong callee(Proc thread, AddressSpace space, long goesOnAt) {
        long returnsTo = space.toTheirs(goesOnAt);
        ByteBuffer call = code(thread, returnsTo - 6, 6);
        if (isThroughGot(call)) {
            return pointedAt(thread, space, returnsTo + call.getInt(2));
        }
        if (call.limit() < 6 || call.get(1) != (byte) 0xe8) {
            return OptionalLong.empty();
        }
        long stub = returnsTo + call.getInt(2);
        ByteBuffer jump = code(thread, stub, 11);
        // jmp *offset(%rip), perhaps after endbr64 and bnd.
        return IntStream.rangeClosed(0, jump.limit() - 6)
                .filter(at -> jump.getShort(at) == 0x25ff)
                .limit(1)
                .mapToObj(at -> pointedAt(thread, space, stub + at + 6 + jump.getInt(at + 2)))
                .findFirst()
                .orElse(OptionalLong.empty());
    }

    private OptionalLong pointedAt(Proc thread, AddressSpace space, long address) {
        ByteBuffer slot = code(thread, address, Long.BYTES);
        return slot.limit() == Long.BYTES ? OptionalLong.of(space.toOurs(slot.getLong())) : OptionalLong.empty();
    }

    private ByteBuffer code(Proc thread, long address, int count) {
        return ByteBuffer.wrap(tracer.read(thread.id(), address, count)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
