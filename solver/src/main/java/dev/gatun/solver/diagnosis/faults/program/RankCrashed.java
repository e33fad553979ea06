package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.LastWords.Thrown;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** A rank died of a signal that its own code brought on. */
@AutoService(Fault.class)
@About(topic = About.Topic.PROGRAM, isOutside = true, tested = "real hardware", text = """
        A rank died of SIGSEGV, SIGBUS, SIGFPE, SIGILL or a damaged heap.
        """)
@Examples("""
        died 1; activity.lives.0.handles_faults=true; line srun ./a; log srun: error: n0: task 1: Segmentation fault~srun: error: n0: task 0: Terminated -> error | SIGSEGV | -g
        log prterun noticed that process rank 1 with PID 7 on node n0 exited on signal 8 (Floating point exception). -> error | rank 1 on n0 died of SIGFPE | -g
        log [n0:7] Signal: Segmentation fault (11)~[n0:7] [ 1] ./app(relax+0x1f)[0x55b0] -> error | in relax | -g
        log = PID 7 RUNNING AT n0~= EXIT CODE: 9~YOUR APPLICATION TERMINATED WITH THE EXIT STRING: Segmentation fault (signal 11) -> error | a rank died of SIGSEGV | -g
        log srun: error: n0: task 1: Segmentation fault~[n0:7] Signal: Segmentation fault (11)~[n0:7] [ 1] ./app(relax+0x1f)[0x55b0] -> error | in relax | -g
        log mpirun noticed that process rank 1 with PID 7 on node n0 exited on signal 7 (Bus error). -> error | SIGBUS | df -h /dev/shm
        healthy; log srun: error: n0: task 1: Segmentation fault -> quiet
        """)
public final class RankCrashed extends Fault {

    private static final Fix BUS_ERROR = Fix.manual(
            "df -h /dev/shm",
            "on that node: a bus error most often means that shared memory is full, or that a mapped file, such as the program, was changed");

    public RankCrashed() {
        super("rank-crashed", Need.AGENT);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.LOG);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (found.has(StackOverflow.class) || found.has(OutOfMemory.class)) {
            return;
        }
        FirstDeath.of(job)
                .filter(death -> death.hasCrashed() && !death.abortedItself())
                .ifPresent(death -> {
                    String address = death.words()
                            .address()
                            .filter(_ -> death.is(Signal.SEGV))
                            .map(at -> " at address 0x" + Long.toHexString(at)
                                    + (at >= 0 && at < 1 << 16 ? ", as through a null pointer" : ""))
                            .orElse("");
                    String heap = death.threw(Thrown.Kind.HEAP_DAMAGED)
                            ? "; its heap was damaged before that: "
                                    + death.words().thrown().orElseThrow().text()
                            : "";
                    death.report(
                            found,
                            " died of " + death.signalName() + address + death.where() + heap,
                            death.is(Signal.BUS)
                                    ? BUS_ERROR.and(death.lookAtTheCode(""))
                                    : death.lookAtTheCode((job.activity().isPresent()
                                                    ? "for the line, build with -g"
                                                    : "for the line, build with -g and put " + Invocation.COMMAND
                                                            + " watch -- before the launch line")
                                            + "; -fsanitize=address or -fcheck=all stops at the first bad access"));
                });
    }

    @Override
    public Blame blame(Evidence job) {
        boolean inMpi = job.log().stream()
                .flatMap(log -> log.lastWords().frames().stream())
                .anyMatch(frame -> frame.frame().function().matches("P?MPI_.*")
                        || frame.module().matches(".*/libmpi(ch)?\\.so.*"));
        return inMpi
                ? Blame.NONE
                : FirstDeath.of(job).flatMap(FirstDeath::place).isPresent() ? Blame.SURE : Blame.LIKELY;
    }
}
