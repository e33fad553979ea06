package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.FirstError;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The one sentence on what ended or bound a job. */
final class Lead {
    private Lead() {}

    /** Empty where no usage was seen, or a stall or an early failure is the news. */
    static Optional<String> of(Evidence job, List<Found> all) {
        if (!job.checked().isEmpty()) {
            return Optional.of(Soundness.sentence(job, all));
        }
        Optional<FirstError> first = job.firstError().filter(error -> !error.isEcho() && !job.isStalled());
        if (first.isPresent()) {
            return Optional.of("T" + first.get().describe().substring(1) + ": "
                    + first.get().text());
        }
        if (job.activity().isEmpty() && job.firstError().isPresent()) {
            return Optional.of(
                    "The first sign of failure is: " + job.firstError().get().text());
        }
        Optional<Loss> largest = all.stream()
                .filter(Found::counts)
                .flatMap(found -> found.loss().stream())
                .max(Comparator.comparingDouble(Loss::share));
        if (largest.isPresent()) {
            return Optional.of("The job was bound by " + largest.get().cause() + ".");
        }
        if (JobTime.toJudge(job).isPresent()) {
            return Optional.of(byShares(JobTime.of(job.usage()), job.profile()));
        }
        if (job.usage().isEmpty() || job.fails()) {
            return Optional.empty();
        }
        return Optional.of(
                new JobTime(job.usage()).seconds() < JobTime.LEAST_SECONDS
                        ? "The run was too short to judge where its time went: its ranks must run for "
                                + Text.duration(JobTime.LEAST_SECONDS) + "."
                        : "There were too few samples to judge where the run's time went.");
    }

    private static String byShares(JobTime time, Profile profile) {
        Usage.Kind most = Collections.max(List.of(Usage.Kind.values()), Comparator.comparingDouble(time::share));
        double gpuUse = profile.gpus().stream()
                .filter(gpu -> !gpu.ranks().isEmpty())
                .mapToDouble(Profile.Gpu::use)
                .average()
                .orElse(0);
        // The host may well be busy too, launching kernels.
        if (gpuUse > 0.8) {
            return "The job was bound by its GPUs, which were busy for " + Text.percent(gpuUse) + " of the time.";
        }
        if (time.share(most) < 0.5) {
            return "No one thing bound the job. The largest share, " + Text.percent(time.share(most)) + ", is "
                    + most.words + time.mostly(most) + ".";
        }
        String lead = switch (most) {
            case COMPUTE -> "The job was bound by its own computation";
            case GPU_WAIT -> "The job's ranks mostly waited for their GPUs";
            case COMMUNICATION -> "The job's ranks mostly communicated";
            case IO -> "The job's ranks mostly read and wrote files";
            case IDLE -> "The job's ranks were mostly idle";
        };
        return lead + ": " + Text.percent(time.share(most)) + " of the time" + time.mostly(most) + ".";
    }
}
