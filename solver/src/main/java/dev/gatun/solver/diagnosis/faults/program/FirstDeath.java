package dev.gatun.solver.diagnosis.faults.program;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.FirstError;
import dev.gatun.solver.diagnosis.evidence.LastWords;
import dev.gatun.solver.diagnosis.evidence.LastWords.Death;
import dev.gatun.solver.diagnosis.evidence.LastWords.Thrown;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.evidence.Speaker;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.node.ShmSmall;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rank whose end brought the job down. The others died of it.
 *
 * @param signal 0 if it ended by itself
 * @param printed what the launcher or the rank said, if either did
 */
record FirstDeath(
        Evidence job, Optional<Integer> rank, String host, int signal, Optional<Death> printed, LastWords words) {
    private static final int SIGKILL = Signal.KILL.number;

    /** Empty if the job ended well, or for a reason that an error text gives. */
    static Optional<FirstDeath> of(Evidence job) {
        if (job.isOfRanksAlone()) {
            return Optional.empty();
        }
        LastWords words = job.log().map(Log::lastWords).orElse(LastWords.NONE);
        List<Activity.Life> lives = job.activity().map(Activity::lives).orElse(List.of());
        Optional<Death> printed = words.deaths().stream()
                .filter(death -> death.how() != Death.How.LISTED || death.number() != SIGKILL)
                .findFirst();
        // A launcher may tell of an exit before it has passed on the rank's last words.
        long line = Math.min(
                printed.filter(death -> death.how() != Death.How.EXIT)
                        .map(Death::line)
                        .orElse(Long.MAX_VALUE),
                words.thrown().map(Thrown::line).orElse(Long.MAX_VALUE));
        if (job.endedWell()
                || (job.isStalled() && JobStalled.timedOut(job))
                || isExplained(job, line)
                || words.thrown()
                        .filter(thrown -> thrown.kind() == Thrown.Kind.LIBRARY && thrown.line() == line)
                        .isPresent()) {
            return Optional.empty();
        }
        Optional<FirstDeath> first = printed.map(death -> named(job, death, words, lives))
                .or(() ->
                        firstToEnd(job, lives, words).filter(_ -> job.fails()).map(life -> earliest(job, life, words)));
        boolean cancelled = words.wasCancelled()
                || job.activity().filter(Activity::wasCancelled).isPresent();
        // A cancel kills ranks too, but it crashes none.
        return first.filter(death -> !cancelled
                        || death.hasCrashed()
                        || printed.filter(own -> own.how() == Death.How.ABORT).isPresent())
                // A job that ran on until it was cancelled has caught its exception.
                .or(() -> words.thrown()
                        .filter(_ -> !cancelled || job.isStalled())
                        .map(_ -> new FirstDeath(job, Optional.empty(), "", 0, Optional.empty(), words)));
    }

    /** By an error before this line, other than a death's own words or the kernel's for want of memory. */
    private static boolean isExplained(Evidence job, long line) {
        // An exception's text may go on for some lines, and a misuse of MPI is the program's though MPI says it.
        boolean misuse = job.log()
                .flatMap(log -> log.lastWords().thrown())
                .filter(thrown -> thrown.kind() == Thrown.Kind.MISUSE_OF_MPI)
                .isPresent();
        long end = line == Long.MAX_VALUE ? line : line + 4;
        // MPICH gives the reason at the foot of its error stack, but an agent knows the line.
        long foot = misuse && job.activity().isEmpty() ? end + 8 : end;
        if (job.firstError()
                .filter(error -> !error.isEcho()
                        && !(misuse && error.number() >= line - 4)
                        && error.speaker().isBeneathTheProgram()
                        && !job.log().orElseThrow().lastWords().explain(error.text())
                        && error.number() <= end
                        && job.activity().isEmpty())
                .isPresent()) {
            return true;
        }
        return job.log().stream()
                .flatMap(log -> log.sightings().stream())
                .filter(job::heeds)
                .anyMatch(sighting -> {
                    Fault fault = Faults.of(sighting.symptom());
                    return sighting.symptom().severity() == ERROR
                            && (sighting.symptom().finding().isEmpty() || sighting.isFatalCause())
                            && (sighting.symptom().finding().isPresent()
                                    || !(fault instanceof JobFailed || fault instanceof JobKilled))
                            && (sighting.number()
                                            <= (sighting.symptom().finding().isPresent() ? foot : line)
                                    || sighting.symptom().scope() == Symptom.Scope.CUDA_IN_USE
                                    || (fault instanceof ShmSmall && sighting.isFatalCause()));
                });
    }

    private static FirstDeath named(Evidence job, Death death, LastWords words, List<Activity.Life> lives) {
        Optional<Integer> rank = death.rank()
                .or(() -> lives.stream()
                        .filter(life -> life.pid() == death.pid() && life.host().startsWith(death.host()))
                        .map(Activity.Life::rank)
                        .findFirst())
                .or(() -> words.deaths().stream()
                        .filter(later -> later.number() == death.number())
                        .flatMap(later -> later.rank().stream())
                        .findFirst())
                .or(() -> firstToEnd(job, lives, words).map(Activity.Life::rank));
        // A wrapper's shell gives a signal as an exit code.
        int signal = switch (death.how()) {
            case HANDLER, SIGNAL, LISTED -> death.number();
            case EXIT -> Set.of(132, 134, 135, 136, 137, 139).contains(death.number()) ? death.number() - 128 : 0;
            case ABORT -> 0;
        };
        return new FirstDeath(
                job,
                rank,
                rank.flatMap(number -> job.ranksNumbered(number).stream().findFirst())
                        .map(RankFacts::host)
                        .orElse(death.host()),
                signal,
                Optional.of(death),
                words);
    }

    /** A launcher that only gives a rank's own exit code has killed the others itself. */
    private static boolean endedByItself(Evidence job, LastWords words) {
        int code = job.activity().flatMap(Activity::exitCode).orElse(0);
        return words.deaths().isEmpty() && code > 0 && code < 128 && code != SIGKILL;
    }

    /** A rank that Hydra kills may overtake the one that died. On that node, Intel MPI lists all that were killed, and MPICH most often the latter. */
    private static Optional<Activity.Life> firstToEnd(Evidence job, List<Activity.Life> lives, LastWords words) {
        boolean byItself = endedByItself(job, words);
        List<Activity.Life> ended = lives.stream()
                .filter(life -> life.endedAt().isPresent())
                .sorted(Comparator.comparingLong(life -> life.endedAt().orElseThrow()))
                .toList();
        List<Death> listed = words.deaths().stream()
                .filter(death -> death.how() == Death.How.LISTED)
                .toList();
        Set<Long> pids = listed.stream().map(Death::pid).collect(Collectors.toSet());
        boolean listsKilled = listed.stream()
                .anyMatch(death -> death.rank().isPresent()
                        || (death.number() == SIGKILL && words.deaths().size() > listed.size()));
        List<Activity.Life> near = ended.stream()
                .filter(life -> life.host().equals(ended.getFirst().host()))
                .toList();
        return near.stream()
                .filter(life -> life.lastCall().isPresent() && (byItself || !listed.isEmpty()))
                .findFirst()
                .or(() -> near.stream()
                        .filter(life -> !listed.isEmpty() && pids.contains(life.pid()) != listsKilled)
                        .findFirst())
                .or(() -> ended.stream().findFirst())
                // An agent leaves when memory runs short, and the kernel then kills the largest.
                .or(() -> lives.stream()
                        .filter(life -> pids.contains(life.pid())
                                && job.activity()
                                        .flatMap(Activity::memory)
                                        .filter(Activity.Memory::isFull)
                                        .isPresent())
                        .max(Comparator.comparingLong(Activity.Life::resident)));
    }

    /** Hydra kills the rest, and may not say which it did not. */
    private static FirstDeath earliest(Evidence job, Activity.Life life, LastWords words) {
        boolean listed = words.deaths().stream()
                .anyMatch(death -> death.pid() == life.pid() || death.rank().equals(Optional.of(life.rank())));
        int code = job.activity().flatMap(Activity::exitCode).orElse(0);
        boolean byItself = endedByItself(job, words);
        int byCode = job.world() == 1 && code > 128 && code < 160 ? code - 128 : 0;
        return new FirstDeath(
                job,
                Optional.of(life.rank()),
                life.host(),
                life.signal()
                        .filter(own -> own != SIGKILL || !byItself)
                        .orElse(
                                life.lastCall().isEmpty()
                                                && (listed
                                                        || (code == SIGKILL
                                                                && !words.deaths()
                                                                        .isEmpty()))
                                        ? SIGKILL
                                        : byCode),
                Optional.empty(),
                words);
    }

    boolean hasCrashed() {
        return Signal.of(signal).filter(Signal::isCrash).isPresent();
    }

    /** The program's own error, if it then called abort. */
    Optional<String> abortedAfter() {
        return job.firstError()
                .filter(error -> is(Signal.ABRT)
                        && words.thrown().isEmpty()
                        && error.speaker() == Speaker.PROGRAM
                        && !error.isEcho()
                        && printed.stream().allMatch(death -> error.number() < death.line() - 1))
                .map(FirstError::text);
    }

    boolean abortedItself() {
        return (is(Signal.ABRT) && threw(Thrown.Kind.OWN)) || abortedAfter().isPresent();
    }

    boolean is(Signal which) {
        return signal == which.number;
    }

    boolean threw(Thrown.Kind... kinds) {
        return words.thrown()
                .filter(thrown -> List.of(kinds).contains(thrown.kind()))
                .isPresent();
    }

    Optional<Activity.Life> life() {
        return rank.flatMap(number -> job.activity().flatMap(seen -> seen.lifeOf(number)));
    }

    private boolean isKnownByOrder() {
        return life().filter(life -> life.endedAt().isPresent()
                        && (printed.isEmpty()
                                || words.deaths().stream()
                                        .noneMatch(death -> death.pid() == life.pid()
                                                || death.rank().equals(rank))))
                .isPresent();
    }

    /** As in "rank 3 on node2". */
    String who() {
        return rank.map(number -> "rank " + number).orElse("a rank")
                + (host.isEmpty() ? "" : " on " + host)
                + (isKnownByOrder() && job.world() > 1 && words.thrown().isEmpty() && signal != 0
                        ? ", the first that was seen to end,"
                        : "");
    }

    String signalName() {
        return Signal.of(signal).map(Signal::describe).orElse("signal " + signal);
    }

    /** The program's innermost frame: one with a line, if any has. */
    Optional<Stack.Frame> place() {
        List<Stack.Frame> own = words.frames().stream()
                .filter(frame -> frame.isOwn() && !frame.frame().function().isEmpty())
                .map(LastWords.Printed::frame)
                .toList();
        return own.stream()
                .limit(8)
                .filter(frame -> frame.line().isPresent())
                .findFirst()
                .or(() -> life().flatMap(Activity.Life::lastCall).flatMap(Stack::place))
                .or(() -> words.frames().stream()
                        .filter(frame -> frame.isOwn() && frame.frame().line().isPresent())
                        .findFirst()
                        .map(frame -> new Stack.Frame(
                                "its code", frame.frame().file(), frame.frame().line())))
                .or(() -> own.stream().findFirst());
    }

    String where() {
        return place().map(frame -> ", in " + frame).orElse("");
    }

    /** Says where to look, or how to find that out. */
    Fix lookAtTheCode(String otherwise) {
        return Fix.of()
                .noting(place().flatMap(Stack.Frame::source)
                        .map(source -> "look at " + source)
                        .orElse(otherwise));
    }

    void report(Findings found, String evidence, Fix fix) {
        found.addOnRanks(
                ERROR, rank.stream().toList(), host.isEmpty() ? List.of() : List.of(host), who() + evidence, fix);
    }
}
