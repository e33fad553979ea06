package dev.gatun.solver.rank.check;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Device;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import dev.gatun.os.Nvml;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.evidence.Reading.Kind;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Keeps a GPU's tensor cores busy with products whose sums are exact, and solves a known answer between them. */
record GpuLoad(KnownAnswer.Source answers) {
    private static final Figure TENSOR = new Figure("gpu-tensor", "TFLOP/s", Kind.SPEED);
    private static final Figure WRONG_SUMS = new Figure("gpu-wrong-sums", "", Kind.WRONG_ANSWERS);
    private static final Figure WRONG = new Figure("gpu-wrong-answers", "", Kind.WRONG_ANSWERS);

    /** With factors up to 7, the sums stay under 2^23. */
    static final int ROUNDS = 8192;

    private static final int SIDE = 16;
    private static final int CELLS = SIDE * SIDE;
    private static final int MATRICES = 4;
    private static final Duration BETWEEN_SAMPLES = Duration.ofMillis(250);
    private static final int SAMPLES_A_SOLVE = 4;

    /** Of a multiprocessor in a cycle, by compute capability. Hopper does twice that only with instructions of its own. */
    private static final Map<Integer, Integer> FLOPS = Map.of(70, 1024, 80, 2048, 90, 2048);

    private static final int LEAST_FLOPS = 512;

    List<Reading> measure(Card card, Duration time) {
        Device device = card.context().device();
        long threads = (long) device.multiprocessors()
                * card.gpu.kernel("check", "check_products").residentBlocks(Card.THREADS)
                * Card.THREADS;
        List<Double> rates = new ArrayList<>();
        List<Nvml.Reading> samples = new ArrayList<>();
        List<Reading> health = new ArrayList<>();
        AtomicInteger wrongSolves = new AtomicInteger();
        long wrong;
        try (KnownAnswer problem = answers.onGpu(card.gpu);
                PinnedBuffer matrices = matrices(card.context());
                Buffer onGpu = card.context().allocate(matrices.byteSize())) {
            card.space.copy(matrices, onGpu);
            Slice expected = onGpu.slice(MATRICES * CELLS * Short.BYTES, MATRICES * CELLS * Float.BYTES);
            long end = System.nanoTime() + time.toNanos();
            wrong = card.count(counter -> {
                Runnable products = () -> card.launch("check_products", threads, onGpu, expected, ROUNDS, counter);
                // Its clock and its link are read while it works.
                Runnable keepBusy = () -> IntStream.range(0, 5).forEach(_ -> products.run());
                do {
                    for (int sample = 0; sample < SAMPLES_A_SOLVE; sample++) {
                        rates.add(card.rate(BETWEEN_SAMPLES, products));
                        keepBusy.run();
                        card.managed.ifPresent(managed -> samples.add(managed.read()));
                    }
                    card.space.await();
                    wrongSolves.addAndGet(problem.solve().isRight() ? 0 : 1);
                } while (end - System.nanoTime() > BETWEEN_SAMPLES.toNanos());
                keepBusy.run();
                health.addAll(card.managed
                        .map(managed -> GpuHealth.of(card.part, managed, samples))
                        .orElseGet(() -> GpuHealth.unknown(card.part)));
            });
        }
        Collections.sort(rates);
        double flops = threads / 32.0 * ROUNDS * MATRICES * 2 * CELLS * SIDE * rates.get(rates.size() / 2);
        Optional<Double> least = card.managed
                .flatMap(managed -> managed.design().megahertz())
                .map(megahertz -> Profile.Throttle.leastClock(List.of(Profile.Throttle.POWER_CAP), false)
                        * megahertz
                        * device.multiprocessors()
                        * FLOPS.getOrDefault(device.computeCapability(), LEAST_FLOPS)
                        / 1e6);
        List<Reading> readings = new ArrayList<>(List.of(
                TENSOR.of(card.part, flops / 1e12, card.standard(least)),
                WRONG_SUMS.count(card.part, (double) wrong, "its tensor cores added whole numbers wrongly"),
                WRONG.count(card.part, wrongSolves.get(), "a solve gave other bits than on every sound device")));
        readings.addAll(health);
        return readings;
    }

    /** The factors in half precision, and then the sums that they must give. */
    static PinnedBuffer matrices(Context context) {
        int[] cells = new Random(1).ints(MATRICES * CELLS, -7, 8).toArray();
        PinnedBuffer buffer = context.allocatePinned(MATRICES * CELLS * (Short.BYTES + Float.BYTES));
        MemorySegment sums = buffer.segment().asSlice(MATRICES * CELLS * Short.BYTES);
        for (int at = 0; at < cells.length; at++) {
            int row = at / CELLS / 2 * CELLS + at % CELLS / SIDE * SIDE;
            int column = (2 + at / CELLS % 2) * CELLS + at % SIDE;
            int product = IntStream.range(0, SIDE)
                    .map(k -> cells[row + k] * cells[column + k * SIDE])
                    .sum();
            buffer.segment().setAtIndex(ValueLayout.JAVA_SHORT, at, Float.floatToFloat16((float) cells[at]));
            sums.setAtIndex(ValueLayout.JAVA_FLOAT, at, (float) (ROUNDS * product));
        }
        return buffer;
    }
}
