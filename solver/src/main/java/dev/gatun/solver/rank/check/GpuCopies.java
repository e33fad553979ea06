package dev.gatun.solver.rank.check;

import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.os.Nvml;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.evidence.Reading.Kind;
import dev.gatun.solver.diagnosis.evidence.Reading.Standard;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Copies between a GPU and pinned memory of the host. */
final class GpuCopies {
    private static final Figure IN = new Figure("host-to-gpu", "GB/s", Kind.SPEED);
    private static final Figure OUT = new Figure("gpu-to-host", "GB/s", Kind.SPEED);
    private static final long BYTES = 64 << 20;

    /** By PCIe's generation, from the first. */
    private static final List<Double> LANE_GIGABYTES = List.of(0.25, 0.5, 0.985, 1.97, 3.94, 7.56);

    /** A sound link gives about 0.8. One that has dropped a generation gives half of that. */
    private static final double SHARE_OF_LINK = 0.45;

    private GpuCopies() {}

    static List<Reading> measure(Card card, Duration time) {
        try (Buffer device = card.context().allocate(BYTES);
                PinnedBuffer host = card.context().allocatePinned(BYTES)) {
            double in = card.rate(time.dividedBy(2), () -> card.space.copy(host, device));
            double out = card.rate(time.dividedBy(2), () -> card.space.copy(device, host));
            Optional<Double> least = card.managed
                    .map(Card.Managed::design)
                    .flatMap(GpuCopies::linkGigabytes)
                    .map(link -> SHARE_OF_LINK * link);
            // A rank may be far from its GPU.
            Standard standard =
                    Standard.like(card.context().device().name(), 0, 0.6).andAtLeast(least);
            return List.of(
                    IN.of(card.part, BYTES * in / 1e9, standard), OUT.of(card.part, BYTES * out / 1e9, standard));
        }
    }

    private static Optional<Double> linkGigabytes(Nvml.Design design) {
        return design.pcieGeneration()
                .filter(generation -> generation >= 1 && generation <= LANE_GIGABYTES.size())
                .flatMap(generation ->
                        design.pcieLanes().map(lanes -> lanes * LANE_GIGABYTES.get(generation.intValue() - 1)));
    }
}
