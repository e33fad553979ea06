package dev.gatun.solver.launch.agent;

import dev.gatun.os.Tracer;
import dev.gatun.os.Unwinder;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one sample counts for in a rank's usage.
 *
 * @param function the one that computes, or the call that waits
 * @param caller of such a call
 * @param path for the flame graph, outermost first
 */
record Whereabouts(Usage.Kind kind, String function, Optional<Stack.Frame> caller, List<String> path) {
    private static final int MOST_FUNCTIONS = 64;

    /** For time that has no stack. */
    static Whereabouts of(Usage.Kind kind, String what) {
        return new Whereabouts(kind, what, Optional.empty(), List.of(what));
    }

    /** {@code asleep} is what it counts for, if the thread sleeps in no call of MPI's or a GPU's. */
    static Whereabouts of(RankCode code, List<Unwinder.Level> levels, Optional<Usage.Kind> asleep) {
        Symbols symbols = code.sampler.symbols;
        Calls.Split split = code.sampler.calls.split(
                levels, code.space(), asleep.isPresent() ? Stack.Doing.WAITING : Stack.Doing.OWN_CODE);
        if (split.doing() == Stack.Doing.OWN_CODE) {
            // It has no use for the functions that the system's libraries call in turn.
            split = code.sampler.calls.split(levels, code.space(), Stack.Doing.UNKNOWN);
        }
        String call = code.sampler.calls.name(split, code.main, code.space());
        Usage.Kind kind = switch (split.doing()) {
            case COMMUNICATION ->
                Calls.isOnAFile(call)
                        ? Usage.Kind.IO
                        : call.equals("MPI_Wtime") ? Usage.Kind.COMPUTE : Usage.Kind.COMMUNICATION;
            case GPU_WAIT -> Usage.Kind.GPU_WAIT;
            case WAITING -> asleep.orElse(Usage.Kind.IDLE);
            default -> Calls.isOnAFile(call) ? Usage.Kind.IO : Usage.Kind.COMPUTE;
        };
        if (!split.inside().isEmpty()) {
            Symbols.Site entered = symbols.of(split.inside().getLast(), code.space());
            call = entered.owner() == Symbols.Owner.THREADS
                    ? "a wait for OpenMP's threads"
                    : call.equals("a library") ? entered.name() : call;
        }
        return of(code, kind, call, split.own());
    }

    /** Of a thread at a call on a file. */
    static Whereabouts ofFileCall(RankCode code, String call, Tracer.Snapshot copy) {
        List<Unwinder.Level> levels = code.sampler.levels(code.space(), copy);
        return of(
                code,
                Usage.Kind.IO,
                call,
                code.sampler
                        .calls
                        .split(levels, code.space(), Stack.Doing.UNKNOWN)
                        .own());
    }

    private static Whereabouts of(RankCode code, Usage.Kind kind, String call, List<Unwinder.Level> own) {
        List<Stack.Frame> frames = code.sampler.symbols.frames(own, code.space(), false);
        List<String> path = new ArrayList<>();
        Stack.Frame caller = frames.isEmpty() ? null : frames.getLast();
        for (Stack.Frame frame : frames) {
            caller = frame.line().isPresent() ? frame : caller;
            // A recursion shows once.
            if (path.isEmpty() || !path.getLast().equals(frame.function())) {
                path.add(frame.function());
            }
        }
        if (!call.isEmpty() || path.isEmpty()) {
            path.add(call.isEmpty() ? "code in no file" : call);
        }
        if (path.size() > MOST_FUNCTIONS) {
            path.subList(MOST_FUNCTIONS / 2, path.size() - MOST_FUNCTIONS / 2).clear();
        }
        return new Whereabouts(
                kind,
                path.getLast(),
                kind == Usage.Kind.COMPUTE || code.isPython() ? Optional.empty() : Optional.ofNullable(caller),
                path);
    }
}
