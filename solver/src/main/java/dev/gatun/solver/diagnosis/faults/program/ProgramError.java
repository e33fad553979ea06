package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.LastWords.Death;
import dev.gatun.solver.diagnosis.evidence.LastWords.Thrown;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.launch.StackMismatch;
import dev.gatun.solver.diagnosis.faults.network.LayerUnavailable;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.Errno;
import java.util.List;
import java.util.Optional;

/** The program ended itself: by an abort, an exception, a failed check, or a call that MPI refused. */
@AutoService(Fault.class)
@About(topic = About.Topic.PROGRAM, isOutside = true, tested = "real hardware", text = """
        The program ended itself: by `MPI_Abort`, an early exit, an exception, a failed check, or a call that MPI
        refused.
        """)
@Examples("""
        log ERROR: no mesh~MPI_ABORT was invoked on rank 1 in communicator MPI_COMM_WORLD -> error | rank 1 called MPI_Abort, after: ERROR: no mesh | nothing points to the cluster
        log MPI_ABORT was invoked on rank 1 in communicator MPI_COMM_WORLD~with errorcode 7.~[n1:42] PMIX ERROR: UNREACHABLE in file server/pmix_server.c at line 2198~ERROR: no mesh \
            -> error | rank 1 called MPI_Abort, after: ERROR: no mesh | nothing points to the cluster
        log MPI_ABORT was invoked on rank 1 in communicator MPI_COMM_WORLD~[1,0]<stderr>:cannot go on~[1,1]<stderr>:cannot read the mesh \
            -> error | after: [1,1]<stderr>:cannot read the mesh | nothing points to the cluster
        log Traceback (most recent call last):~  File "train.py", line 4, in <module>~KeyError: 1 -> error | in <module> (train.py:4): KeyError: 1 | train.py:4
        log Abort(6) on node 2 (rank 2 in comm 0): Fatal error in internal_Send: Invalid rank, error stack: -> error | MPI_Send: Invalid rank | nothing points to the cluster
        died 2; activity.exit_code=1; activity.lives.0.last_call={'ranks': [2], 'doing': 'communication', 'frames': [{'function': 'f', 'file': 'a.c', 'line': 3}, {'function': 'MPI_Recv'}]} \
            -> error | an error in MPI_Recv, in f (a.c:3) | a.c:3
        log mpirun has exited due to process rank 0 with PID 156 on~node node1 exiting improperly. -> error | without calling MPI_Finalize | nothing points to the cluster
        log Abort(5) on node 0 (rank 0 in comm 0): Fatal error in PMPI_Comm_free: Invalid communicator, error stack: -> error | Invalid communicator | different MPIs
        died 2; activity.exit_code=1 -> error | rank 2 on n0 was the first | nothing points to the cluster
        log Traceback (most recent call last):~  File "a.py", line 4, in f~OSError: [Errno 28] No space left on device -> error | in f (a.py:4) | look at a.py:4; a disk
        healthy; log Traceback (most recent call last):~  File "a.py", line 4, in f~KeyError: 1 -> quiet
        """)
public final class ProgramError extends Fault {

    public ProgramError() {
        super("program-error", Need.AGENT);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.LOG);
    }

    @Override
    public void check(Evidence job, Findings found) {
        FirstDeath.of(job)
                .filter(death -> death.signal() == 0 || death.abortedItself())
                .filter(_ -> !found.has(OutOfMemory.class)
                        && !found.has(LayerUnavailable.class)
                        && !StackMismatch.hasTwoMpis(job))
                .map(death -> death.rank().isEmpty() ? amongStalled(job, death) : death)
                .ifPresent(death -> what(job, death).ifPresent(what -> death.report(found, what, fix(death, what))));
    }

    private static Fix fix(FirstDeath death, String what) {
        return Errno.meaningIn(what)
                .map(meaning -> death.lookAtTheCode("").and(Fix.of().noting(meaning)))
                .orElseGet(
                        () -> death.lookAtTheCode(
                                what.matches(
                                                "(?is).*(invalid (communicator|datatype|MPI_Op)|MPI_ERR_(COMM|TYPE|OP)\\b).*")
                                        ? "the handle was never set or was freed, or else parts of the program were built with different MPIs: ldd shows which they load"
                                        : "start from what the program said, and from its input: nothing points to the cluster"));
    }

    /** Python calls MPI_Finalize after an exception, and waits there for the others. */
    private static FirstDeath amongStalled(Evidence job, FirstDeath death) {
        return job.activity().stream()
                .flatMap(seen -> seen.stacks().stream())
                .filter(JobStalled::isFinalizing)
                .flatMap(stack -> job.ranksNumbered(stack.ranks().getFirst()).stream())
                .findFirst()
                .map(rank ->
                        new FirstDeath(job, Optional.of(rank.rank()), rank.host(), 0, death.printed(), death.words()))
                .orElse(death);
    }

    private static Optional<String> what(Evidence job, FirstDeath death) {
        if (death.threw(Thrown.Kind.OWN, Thrown.Kind.MISUSE_OF_MPI)) {
            return Optional.of(
                    (death.threw(Thrown.Kind.OWN) ? " failed" : " made a call that MPI refused") + death.where() + ": "
                            + death.words().thrown().orElseThrow().text());
        }
        if (death.abortedAfter().isPresent()) {
            return Optional.of(" aborted" + death.where() + ", after: "
                    + death.abortedAfter().get());
        }
        String after = death.words().complaint().map(line -> ", after: " + line).orElse("");
        // MPI's own message may be lost as the job ends.
        Optional<String> call = death.life()
                .flatMap(Activity.Life::lastCall)
                .filter(stack -> stack.doing() == Stack.Doing.COMMUNICATION)
                .map(Stack::call);
        if (call.filter(name -> name.matches("MPI_(?!Abort).*")).isPresent()) {
            return Optional.of(" was ended by an error in " + call.get() + death.where() + after);
        }
        if (death.printed().filter(own -> own.how() == Death.How.ABORT).isPresent()) {
            return Optional.of(" called MPI_Abort" + death.where() + after);
        }
        if (call.isPresent()) {
            return Optional.of(" was ended by MPI_Abort or an error in MPI" + death.where() + after);
        }
        if (death.printed()
                .filter(own -> own.how() == Death.How.EXIT && own.number() == 0)
                .isPresent()) {
            return Optional.of(" ended without calling MPI_Finalize" + death.where() + after);
        }
        // An exit code alone may be anyone's, unless MPI was seen to work.
        int code = death.printed()
                .map(Death::number)
                .or(() -> job.activity().flatMap(Activity::exitCode).filter(launchers -> launchers < 128))
                .orElse(0);
        return job.activity().isPresent() && job.ranMpi()
                ? Optional.of((death.printed().isPresent() ? " ended first" : " was the first that was seen to end")
                        + (code == 0 ? "" : ", with exit code " + code)
                        + death.where()
                        + after)
                : Optional.empty();
    }

    @Override
    public Blame blame(Evidence job) {
        return Blame.LIKELY;
    }
}
