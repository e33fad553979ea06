package dev.gatun.solver.launch.agent;

import dev.gatun.os.Modules;
import dev.gatun.os.Unwinder;
import dev.gatun.solver.diagnosis.evidence.Stack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Whose code an address is in, and its names. All of a node's ranks share it, so each file is read once. */
final class Symbols {
    enum Owner {
        PROGRAM,
        MESSAGING,
        GPU,
        /** OpenMP's run-time library. */
        THREADS,
        SYSTEM
    }

    /** Either name may be empty. */
    record Site(Owner owner, String function, String file) {
        String name() {
            return function.isEmpty() ? "code in " + (file.isEmpty() ? "no file" : file) : function;
        }
    }

    /** An MPI that is linked into the program has PMPI_ names, which the program's own functions do not. */
    static final Pattern MESSAGING_CALL = Pattern.compile("PMPI_[A-Z][a-z_]+|(c10d|gloo)::.*|nccl[A-Z]\\w+");

    private static final Pattern MESSAGING = Pattern.compile(
            "(lib(mpi\\w*|open-(pal|rte)|uc[mpstc]\\w*|fabric|psm\\w*|pmi\\w*|[nr]ccl|gloo|hcoll)[.-]|mca_).*");
    private static final Pattern GPU = Pattern.compile("lib(cuda|cudart|amdhip64|hsa-runtime64)[.-].*");
    private static final Pattern GPU_CALL = Pattern.compile("(cuda|hip)[A-Z]\\w+");
    private static final Pattern THREADS = Pattern.compile("lib(gomp|omp|iomp5|nvomp)[.-].*");
    private static final Pattern SYSTEM =
            Pattern.compile("|(lib(c|m|pthread|rt|stdc\\+\\+|gcc_s|gfortran|event\\w*)[.-]|ld-).*");
    private static final int MOST_KEPT = 20_000;

    /** Reading debug information can take long, so for usage it gets this much, and a thousandth of the time that passes. */
    private static final double DEBUG_NANOS = 2e8;

    private final Modules modules;
    private final Map<String, OptionalLong> places = new HashMap<>();
    private final Map<String, OptionalLong> functions = new HashMap<>();
    private final Map<Long, Site> sites = new HashMap<>();
    private final Map<Long, List<Stack.Frame>> sources = new HashMap<>();
    private final long began = System.nanoTime();
    private long debugNanos;

    Symbols(Modules modules) {
        this.modules = modules;
    }

    AddressSpace spaceOf(Proc process) {
        return new AddressSpace(process, modules, places);
    }

    /** Where a process has this function of the C library's. */
    OptionalLong inLibc(String name, AddressSpace space) {
        return space.libc().stream()
                .flatMap(libc -> functions.computeIfAbsent(name + libc, _ -> modules.addressOf(libc, name)).stream())
                .map(space::toTheirs)
                .findFirst();
    }

    String functionAt(long address) {
        return modules.symbolAt(address);
    }

    Site of(Unwinder.Level level, AddressSpace space) {
        Site known = sites.get(level.stretch());
        if (known != null) {
            return known;
        }
        if (sites.size() == MOST_KEPT) {
            sites.clear();
        }
        String file = space.fileAt(level.instruction());
        String function = modules.symbolAt(level.instruction());
        Site site = new Site(owner(file, function), function, file);
        sites.put(level.stretch(), site);
        return site;
    }

    static boolean isProgram(String file) {
        return owner(file, "") == Owner.PROGRAM;
    }

    private static Owner owner(String file, String function) {
        if (MESSAGING.matcher(file).matches()
                || MESSAGING_CALL.matcher(function).matches()) {
            return Owner.MESSAGING;
        }
        if (GPU.matcher(file).matches() || GPU_CALL.matcher(function).matches()) {
            return Owner.GPU;
        }
        return THREADS.matcher(file).matches()
                ? Owner.THREADS
                : SYSTEM.matcher(file).matches() ? Owner.SYSTEM : Owner.PROGRAM;
    }

    /** Outermost first, with the functions that were inlined. Unless it {@code mayWait}, a level may get only its symbol. */
    List<Stack.Frame> frames(List<Unwinder.Level> levels, AddressSpace space, boolean mayWait) {
        List<Stack.Frame> frames = new ArrayList<>();
        for (Unwinder.Level level : levels.reversed()) {
            Site site = of(level, space);
            List<Stack.Frame> known = sources.get(level.instruction());
            if (known == null
                    && site.owner() == Owner.PROGRAM
                    && (mayWait || debugNanos < DEBUG_NANOS + (System.nanoTime() - began) / 1e3)) {
                known = read(level.instruction(), site);
            }
            frames.addAll(known == null ? List.of(Stack.Frame.of(site.name(), "", 0)) : known);
        }
        return frames;
    }

    private List<Stack.Frame> read(long address, Site site) {
        long start = System.nanoTime();
        List<Stack.Frame> frames = new ArrayList<>();
        for (Modules.Source source : modules.sourceAt(address)) {
            frames.add(Stack.Frame.of(
                    source.function().isEmpty() ? site.name() : source.function(),
                    source.file(),
                    source.isOfAHeader() ? 0 : source.line()));
        }
        if (sources.size() == MOST_KEPT) {
            sources.clear();
        }
        sources.put(address, frames);
        debugNanos += System.nanoTime() - start;
        return frames;
    }
}
