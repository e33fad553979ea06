package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.NOTE;

import dev.gatun.solver.Text;
import dev.gatun.solver.report.Measurement;
import dev.gatun.solver.report.RankFacts;
import java.util.List;

/** What stands out among {@code doctor}'s measurements. */
final class MeasurementRules {
    private static final double SLOW = 0.6;

    private MeasurementRules() {}

    static void apply(Case job) {
        List<Measurement> all = job.seen.measurements();
        double[] rates =
                all.stream().mapToDouble(MeasurementRules::perThread).sorted().toArray();
        for (Measurement measured : all) {
            for (Measurement.Link link : measured.links()) {
                if (!link.intact()) {
                    job.find(
                            Fault.DAMAGED_TRANSFER,
                            ERROR,
                            ranks(job, measured.rank(), link.peer()),
                            "messages on the " + link.path() + " path did not arrive as they were sent",
                            "java -jar solver.jar --halo staged ...  # and send this report to the site's administrators");
                }
            }
            double typical = rates[rates.length / 2];
            // A brief measurement on a busy node is noisy, so this is only ever a note.
            if (perThread(measured) < SLOW * typical) {
                for (RankFacts rank : ranks(job, measured.rank(), measured.rank())) {
                    job.find(
                            Fault.SLOW_RANK,
                            NOTE,
                            rank,
                            "its sweep ran at " + Math.round(100 * perThread(measured) / typical)
                                    + "% of the median rank's, and at "
                                    + Text.figure(measured.sweepGlups() / measured.copyGlups())
                                    + " times its own copy rate; every rank waits for the slowest",
                            "srun --exclude=" + Shell.word(rank.node().host()) + " ...  # if it is slow again");
                }
            }
        }
    }

    private static double perThread(Measurement measured) {
        return measured.sweepGlups() / measured.threads();
    }

    private static List<RankFacts> ranks(Case job, int one, int other) {
        return job.ranks().stream()
                .filter(rank -> rank.rank() == one || rank.rank() == other)
                .toList();
    }
}
