package dev.gatun.solver.diagnosis.faults.program;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Accounting;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.Optional;

/** The scheduler, the kernel or somebody else ended the job or one of its ranks. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware (the first)", text = """
        A rank was killed from outside, or the job met its time or memory limit, or lost a node.
        """)
@Examples("""
        log slurmstepd: error: *** JOB 7 ON node1 CANCELLED AT 2026-01-05T10:00:00 DUE TO TIME LIMIT *** -> error | time limit | --time
        died 1; activity.lives.0.signal=9 -> error | rank 1 on n0, the first that was seen to end, was killed from outside, by SIGKILL | dmesg
        accounting={'state': 'out-of-memory', 'exit_code': 0, 'signal': 9, 'seconds': 9, 'memory_bytes': 4000000000, 'nodes': 'n0'} -> error | it had 4 GB a node | --mem=8G
        accounting={'state': 'completed', 'exit_code': 0, 'signal': 0, 'seconds': 9, 'nodes': 'n0'} -> quiet
        log TimeLimit=01:00:00 TimeMin=N/A -> quiet
        """)
public final class JobKilled extends Fault {

    public JobKilled() {
        super("job-killed", Need.LINE);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.LOG);
    }

    @Override
    public void check(Evidence job, Findings found) {
        boolean told = job.log().stream()
                .flatMap(log -> log.sightings().stream())
                .anyMatch(sighting -> symptoms().contains(sighting.symptom()));
        Optional<Cause> recorded = job.accounting().flatMap(JobKilled::byState);
        if (recorded.isPresent()) {
            found.add(ERROR, recorded.get().evidence(), recorded.get().fix());
            return;
        }
        FirstDeath.of(job)
                .filter(death -> death.signal() != 0 && !death.hasCrashed() && !told && !found.has(OutOfMemory.class))
                .ifPresent(death -> death.report(
                        found,
                        " was killed from outside, by " + death.signalName()
                                + (death.life().isPresent()
                                        ? "; its memory was not seen to run out"
                                        : death.is(Signal.KILL)
                                                ? ", which most often comes from the kernel when memory runs out"
                                                : ""),
                        Fix.manual(
                                "dmesg | grep -i 'killed process'",
                                "on that node; if it has nothing, ask who else may end your processes")));
    }

    private static Optional<Cause> byState(Accounting job) {
        return switch (job.state()) {
            case TIMEOUT ->
                Optional.of(new Cause(
                        "the job reached its time limit"
                                + job.limitSeconds()
                                        .map(limit -> " of " + Text.duration(limit))
                                        .orElse("") + ", which a hang does too",
                        Fix.manual(
                                "sbatch --time=... ...", "if its output had stopped long before, run it under watch")));
            case OUT_OF_MEMORY ->
                Optional.of(new Cause(
                        "the job used more memory than it was given" + job.memory(),
                        Fix.manual(
                                "sbatch --mem="
                                        + job.memoryBytes()
                                                .map(bytes -> Math.ceilDiv(2 * bytes, 1L << 30) + "G")
                                                .orElse("...")
                                        + " ...",
                                "or spread it over more nodes")));
            case NODE_FAIL ->
                Optional.of(
                        new Cause("one of its nodes failed: " + job.nodes(), Fix.manual("sbatch --requeue ...", "")));
            case PREEMPTED ->
                Optional.of(new Cause(
                        "the job was preempted",
                        Fix.manual("sbatch --requeue ...", "or use a partition or a QOS that is not preempted")));
            case CANCELLED ->
                Optional.of(new Cause(
                        "the job was cancelled after " + Text.duration(job.seconds()),
                        Fix.manual("sacct -o State%30 -j JOBID", "gives the id of the user who did that")));
            case UNFINISHED, COMPLETED, FAILED -> Optional.empty();
        };
    }

    @Override
    public boolean hasOwnReason() {
        return true;
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                                "the job used more memory than it was given",
                                Fix.manual("sbatch --mem=... ...", "sacct -o MaxRSS shows what it took"),
                                "oom-kill event",
                                "oom_kill event",
                                "Out Of Memory",
                                "Exceeded job memory limit",
                                "exceeded memory limit",
                                "!at some point")
                        .onlyWhere(Symptom.Scope.MEMORY_UNSEEN),
                Symptom.error(
                                "the job reached its time limit, which a hang does too",
                                Fix.manual(
                                        "sbatch --time=... ...",
                                        "if its output had stopped long before, run it under watch"),
                                "DUE TO TIME LIMIT")
                        .onlyWhere(Symptom.Scope.NOT_STALLED),
                Symptom.error(
                        "a node failed, or the job was preempted",
                        Fix.manual("sbatch --requeue ...", ""),
                        "DUE TO NODE FAILURE",
                        "DUE TO PREEMPTION",
                        "Node failure on"));
    }
}
