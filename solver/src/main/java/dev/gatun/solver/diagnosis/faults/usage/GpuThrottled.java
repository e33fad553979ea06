package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Loss;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Shortfalls;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Something holds a busy GPU's clock well down. A sound card at its usual power limit loses a little too, and is not named. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "a stand-in for NVML only", text = """
        A busy GPU is held under 85% of its highest clock, by heat, its hardware, a lowered power limit or a set
        clock. At its usual power limit a sound card slows too, so there it takes 55%. [check](check.md) names it too.
        """)
@Examples("""
        timed; gpus 0.95 0.4; profile.gpus.*.limit_watts=200 -> warning | its power limit is lowered from 700 W to 200 W | administrators
        timed; gpus 0.95 1; profile.gpus.3.clock=0.5; profile.gpus.3.throttled=1; profile.gpus.3.reasons=['heat'] -> warning | too hot | --exclude=n1
        checked gpu-clock least 9 9 9 2 -> warning | on n3 | --exclude=n3
        timed; gpus 0.95 0.75 -> quiet
        """)
public final class GpuThrottled extends Fault {
    public GpuThrottled() {
        super("gpu-throttled", Need.USAGE_OR_CHECK);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.GPU_CLOCK, WARNING);
        JobTime.toJudge(job).ifPresent(time -> {
            List<Profile.Gpu> used = job.profile().gpus().stream()
                    .filter(gpu -> !gpu.ranks().isEmpty())
                    .toList();
            List<Profile.Gpu> slow = used.stream()
                    .filter(GpuThrottled::isSlow)
                    .sorted(Comparator.comparingDouble(gpu -> gpu.clock().orElseThrow()))
                    .toList();
            if (slow.isEmpty()) {
                return;
            }
            Profile.Gpu worst = slow.getFirst();
            Set<Integer> ranks =
                    slow.stream().flatMap(gpu -> gpu.ranks().stream()).collect(Collectors.toSet());
            String hosts =
                    slow.stream().map(Profile.Gpu::host).distinct().sorted().collect(Collectors.joining(","));
            double loss = worst.use() * (1 - worst.clock().orElseThrow());
            found.addLoss(
                    WARNING,
                    time.only(rank -> ranks.contains(rank.rank())).ranks(),
                    (slow.size() == 1 ? "the " : "the slowest of " + slow.size() + " throttled GPUs, an ")
                            + worst.name() + " on " + worst.host() + (slow.size() == 1 ? "" : ",") + " ran at "
                            + Text.percent(worst.clock().orElseThrow()) + " of its highest clock: "
                            + worst.reasons().stream()
                                    .map(reason -> why(worst, reason))
                                    .collect(Collectors.joining(", and ")),
                    slow.size() == used.size()
                            ? Fix.of().noting("ask the site's administrators whether that is meant")
                            : Fix.withoutNode(hosts, "and tell the site's administrators"),
                    new Loss(loss, "up to " + time.cost(loss), "a GPU whose clock is held down"));
        });
    }

    private static boolean isLowered(Profile.Gpu gpu) {
        return gpu.limitWatts().orElse(0.0) < 0.95 * gpu.defaultLimitWatts().orElse(0.0)
                && gpu.limitWatts().isPresent();
    }

    private static boolean isSlow(Profile.Gpu gpu) {
        return gpu.use() > 0.2
                && gpu.throttled() > 0.3
                && gpu.clock().orElse(1.0) < Profile.Throttle.leastClock(gpu.reasons(), isLowered(gpu));
    }

    private static String why(Profile.Gpu gpu, Profile.Throttle reason) {
        return reason == Profile.Throttle.POWER_CAP && isLowered(gpu)
                ? "its power limit is lowered from "
                        + Text.figure(gpu.defaultLimitWatts().orElseThrow()) + " W to "
                        + Text.figure(gpu.limitWatts().orElseThrow()) + " W"
                : reason.words();
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
