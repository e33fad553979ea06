package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.base.text.Ulimit;
import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.LastWords.Thrown;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Optional;

/** A rank took more memory than it, its job or its node could have. */
@AutoService(Fault.class)
@About(topic = About.Topic.PROGRAM, isOutside = true, tested = "real hardware", text = """
        A rank met its `ulimit -v`, or was killed as its cgroup or node ran out. It gives the rank's growth and the
        limit.
        """)
@Examples("""
        died 1; activity.lives.0.signal=9; activity.memory={'host': 'n0', 'what': 'its cgroup', 'limit': 4e9, 'room': 1e7, 'kills': 1} \
            -> error | grown from 100 MB to 3 GB | --mem=6G
        died 1; activity.lives.0.ended_at=; activity.memory={'host': 'n0', 'what': 'its cgroup', 'limit': 4e9, 'room': 1e7, 'kills': 0}; \
            log = PID 7 RUNNING AT n0~= EXIT CODE: 9 -> error | rank 1 on n0 was killed as memory ran out | --mem=6G
        died 1; activity.lives.0.signal=11; activity.lives.0.mapped_limit=3100000000 -> error | (ulimit -v) is 3.1 GB | ulimit -v
        log terminate called after throwing an instance of 'std::bad_alloc' -> error | std::bad_alloc | more nodes
        activity={'was_cancelled': false, 'memory': {'host': 'n0', 'what': 'its cgroup', 'limit': 4e9, 'room': 1e7, 'kills': 0}} -> quiet
        """)
public final class OutOfMemory extends Fault {

    /** Memory is looked at only now and then, so the last look falls short of the end. */
    private static final double NEARLY = 0.75;

    private static final String SPREAD = "or spread the job over more nodes; if it grows all the time, look for a leak";

    public OutOfMemory() {
        super("out-of-memory", Need.AGENT);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.LOG);
    }

    @Override
    public void check(Evidence job, Findings found) {
        FirstDeath.of(job).ifPresent(death -> {
            String growth = death.life()
                    .map(life -> "; it had grown from " + Text.bytes((double) life.firstResident()) + " to "
                            + Text.bytes((double) life.resident()))
                    .orElse("");
            Optional<Long> mapped = death.life()
                    .flatMap(life -> life.mappedLimit()
                            .filter(limit -> life.mapped() > NEARLY * limit || death.threw(Thrown.Kind.NO_MEMORY)));
            Optional<Activity.Memory> full =
                    job.activity().flatMap(Activity::memory).filter(Activity.Memory::isFull);
            if (death.is(Signal.KILL) && full.isPresent()) {
                Activity.Memory memory = full.get();
                death.report(
                        found,
                        (memory.kills() > 0
                                        ? " was killed when memory ran out"
                                        : " was killed as memory ran out, most likely for that")
                                + growth + ". On " + memory.host() + ", " + memory.what() + " has "
                                + Text.bytes(memory.limit()),
                        Fix.of(Want.MEMORY_PER_NODE.ask((long) Math.ceil(1.5 * memory.limit() / (1 << 30)) + "G"))
                                .noting(SPREAD));
            } else if (!death.is(Signal.KILL) && mapped.isPresent()) {
                death.report(
                        found,
                        " failed" + death.where() + " as its memory ran out" + growth + ". The limit on "
                                + Ulimit.AS.describe(mapped.get()),
                        Fix.of(new Change.Limit("as", Long.MAX_VALUE, true)).noting(SPREAD));
            } else if (death.threw(Thrown.Kind.NO_MEMORY)) {
                death.report(
                        found,
                        " was refused memory" + death.where() + ": "
                                + death.words().thrown().orElseThrow().text() + growth,
                        Fix.of().noting("check the size that it asks for, " + SPREAD));
            }
        });
    }

    @Override
    public Blame blame(Evidence job) {
        return Blame.LIKELY;
    }
}
