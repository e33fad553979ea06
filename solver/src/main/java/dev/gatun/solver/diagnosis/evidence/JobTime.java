package dev.gatun.solver.diagnosis.evidence;

import dev.gatun.solver.base.text.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The usage of the ranks whose shares are known, taken together. */
public record JobTime(List<Usage> ranks) {
    /** Less is mostly start-up, and gives too few samples. */
    public static final double LEAST_SECONDS = 3;

    /** A job that dies sooner may never have got past its set-up. */
    private static final double LEAST_SECONDS_BEFORE_FAILURE = 60;

    private static final int LEAST_SAMPLES = 60;

    public static JobTime of(List<Usage> all) {
        return new JobTime(
                all.stream().filter(rank -> rank.shares().isPresent()).toList());
    }

    /** Empty if there is too little to judge by, or the job spent its time stalled. */
    public static Optional<JobTime> toJudge(Evidence job) {
        if (job.usage().isEmpty()) {
            return Optional.empty();
        }
        JobTime time = of(job.usage());
        boolean died =
                job.fails() && job.activity().filter(Activity::wasCancelled).isEmpty();
        double least = died ? LEAST_SECONDS_BEFORE_FAILURE : LEAST_SECONDS;
        return time.seconds() < least || time.samples() < LEAST_SAMPLES || job.isStalled()
                ? Optional.empty()
                : Optional.of(time);
    }

    public double seconds() {
        return ranks.stream().mapToDouble(Usage::seconds).max().orElse(0);
    }

    public long samples() {
        return ranks.stream().mapToLong(Usage::samples).sum();
    }

    private double rankSeconds() {
        return Math.max(
                Double.MIN_NORMAL, ranks.stream().mapToDouble(Usage::seconds).sum());
    }

    /** Each rank counts by how long it was seen. */
    public double mean(ToDoubleFunction<Usage> figure) {
        return ranks.stream()
                        .mapToDouble(rank -> rank.seconds() * figure.applyAsDouble(rank))
                        .sum()
                / rankSeconds();
    }

    public double share(Usage.Kind kind) {
        return mean(rank -> rank.share(kind));
    }

    public JobTime only(Predicate<Usage> wanted) {
        return new JobTime(ranks.stream().filter(wanted).toList());
    }

    public List<Integer> numbers() {
        return ranks.stream().map(Usage::rank).toList();
    }

    public List<String> hosts() {
        return ranks.stream().map(Usage::host).distinct().toList();
    }

    /** With their mean shares, largest first. */
    public List<Usage.Spot> spots(Predicate<Usage.Spot> wanted) {
        Map<Usage.Spot, Double> shares = new LinkedHashMap<>();
        double all = rankSeconds();
        ranks.forEach(rank -> rank.spots().stream()
                .filter(wanted)
                .forEach(spot -> shares.merge(spot.taking(0), spot.share() * rank.seconds() / all, Double::sum)));
        return shares.entrySet().stream()
                .map(spot -> spot.getKey().taking(spot.getValue()))
                .sorted(Comparator.comparingDouble(spot -> -spot.share()))
                .toList();
    }

    /** As in ", most of it in MPI_Wait from main (a.c:9)". */
    public String mostly(Usage.Kind kind) {
        return spots(spot -> spot.kind() == kind).stream()
                .findFirst()
                .map(spot ->
                        (spot.share() > share(kind) / 2 ? ", most of it in " : ", the largest part in ") + spot.place())
                .orElse("");
    }

    /** As in "45% of the job's time, 9 s of 20 s". */
    public String cost(double share) {
        return Text.percent(share) + " of the job's time, " + Text.duration(share * seconds()) + " of "
                + Text.duration(seconds());
    }
}
