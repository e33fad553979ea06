package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.Ulimit;
import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.LastWords.Death;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A rank needed more stack than its limit allows, as for a large local array. */
@AutoService(Fault.class)
@About(topic = About.Topic.PROGRAM, isOutside = true, tested = "real hardware", text = """
        A rank reached past the end of its stack, as for a large local array. Raise `ulimit -s`, or `OMP_STACKSIZE`
        for OpenMP's threads.
        """)
@Examples("""
        log [n0:7:0:7] Caught signal 11 (Segmentation fault: address not mapped to object at address 0x7ffc1b7ff0a8) -> error | overflowed its stack | ulimit -s unlimited
        died 1; activity.lives.0.handles_faults=true; activity.lives.0.signal=11 -> error | (ulimit -s) is 8.39 MB | ulimit -s unlimited
        died 1; activity.lives.0.handles_faults=true; line srun ./a; log srun: error: n0: task 1: Segmentation fault -> error | printed nothing | ulimit -s unlimited
        log [n0:7:0:7] Caught signal 11 (Segmentation fault: address not mapped to object at address 0xffffd37ff0a8) -> error | overflowed its stack | ulimit -s unlimited
        healthy; log [n0:7] Failing at address: 0x7ffc1b7ff0a8 -> quiet
        """)
public final class StackOverflow extends Fault {

    /** Linux starts the first thread's stack above {@code lowest}, and maps all else below that by more than the stack's limit. */
    private record Stacks(long lowest, long top) {
        static final Stacks X86_64 = new Stacks(0x7ffcL << 32, 1L << 47);
        static final Stacks AARCH64 = new Stacks(0xffffcL << 28, 1L << 48);
    }

    private static final String THREAD_STACK = "OMP_STACKSIZE";
    private static final long GUARD_BYTES = 1 << 20;
    /** What a trial gives, in place of no limit. */
    private static final long AMPLE_BYTES = 1L << 30;

    public StackOverflow() {
        super("stack-overflow", Need.AGENT);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.LOG);
    }

    @Override
    public void check(Evidence job, Findings found) {
        FirstDeath.of(job)
                .filter(death -> death.is(Signal.SEGV))
                .ifPresent(
                        death -> sign(job, death)
                                .ifPresent(
                                        sign -> death.report(
                                                found,
                                                " overflowed its stack" + death.where() + ": " + sign
                                                        + death.life()
                                                                .flatMap(Activity.Life::stackLimit)
                                                                .map(limit -> ". The limit on "
                                                                        + Ulimit.STACK.describe(limit))
                                                                .orElse(""),
                                                Fix.of(Change.Limit.ENDLESS_STACK)
                                                        .noting(
                                                                "where the ranks start; for OpenMP's threads, set OMP_STACKSIZE. If it then fills the memory, a recursion has no end"))));
    }

    private static Optional<String> sign(Evidence job, FirstDeath death) {
        Optional<Activity.Life> life = death.life();
        if (life.isPresent() && life.get().stackLimit().isEmpty()) {
            return Optional.empty();
        }
        if (death.words().address().isPresent()) {
            long address = death.words().address().get();
            Stacks stacks = address < Stacks.X86_64.top ? Stacks.X86_64 : Stacks.AARCH64;
            long limit = life.flatMap(Activity.Life::stackLimit).orElse(0L);
            long end = life.map(own -> own.stackTop() - limit + GUARD_BYTES).orElse(stacks.top);
            long start = life.isPresent() && stacks.equals(Stacks.X86_64) ? end - (1L << 32) : stacks.lowest - limit;
            return address < end && address > start ? Optional.of("it reached past the stack's end") : Optional.empty();
        }
        // Open MPI always has a handler, which needs room on the stack.
        boolean handles = life.map(Activity.Life::handlesFaults)
                .orElse(job.activity().isPresent() && job.launcher() == Launch.Launcher.OPEN_MPI);
        boolean silent = death.words().deaths().stream().noneMatch(other -> other.how() == Death.How.HANDLER)
                && death.words().frames().isEmpty();
        // When srun ends the other tasks at once, it may drop what the first has printed.
        boolean mayBeLost = job.launcher() == Launch.Launcher.SLURM
                && death.words().deaths().stream().anyMatch(other -> other.number() == Signal.TERM.number);
        return handles && silent && !mayBeLost
                ? Optional.of(
                        "it died of SIGSEGV, and its handler for that printed nothing, as when no stack is left to run on")
                : Optional.empty();
    }

    @Override
    public Blame blame(Evidence job) {
        return Blame.SURE;
    }

    /** They are worth a trial after any crash, since an overflow does not always show as one. */
    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.activity().isEmpty()
                || FirstDeath.of(job)
                        .filter(death -> death.is(Signal.SEGV) || death.is(Signal.BUS))
                        .isEmpty()) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>();
        Optional<Conditions.Limit> least = job.conditions().stream()
                .flatMap(seen -> seen.limits().stream())
                .filter(limit -> limit.name().equals("stack") && limit.soft() < Math.min(limit.hard(), AMPLE_BYTES))
                .min(Comparator.comparingLong(Conditions.Limit::soft));
        least.ifPresent(limit -> {
            long bytes = Math.min(limit.hard(), AMPLE_BYTES);
            String cause = own.isEmpty()
                    ? "a rank overflows its stack. The limit on " + Ulimit.STACK.describe(limit.soft())
                    : own.getFirst().evidence();
            remedies.add(Remedy.of(cause, new Change.Limit("stack", bytes, false)));
            // Not every launcher passes limits on.
            remedies.add(Remedy.of(cause, new Change.Wrapper(List.of("prlimit", "--stack=" + bytes + ":"), false)));
        });
        if (job.program().map(Linking::openMp).orElse(true)) {
            List<Change> changes = new ArrayList<>(
                    remedies.isEmpty() ? List.of() : remedies.getFirst().changes());
            changes.add(Change.set(THREAD_STACK, "512M"));
            remedies.add(Remedy.of("an OpenMP thread overflows its stack", changes));
        }
        return remedies;
    }

    @Override
    public List<String> variables() {
        return List.of(THREAD_STACK);
    }
}
