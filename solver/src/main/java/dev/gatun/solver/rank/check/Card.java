package dev.gatun.solver.rank.check;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Cuda;
import dev.gatun.cuda.Event;
import dev.gatun.mpi.Buffer;
import dev.gatun.os.Nvml;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Reading.Standard;
import dev.gatun.solver.rank.grid.DeviceResults;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.GpuDevice;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** A GPU under test. All but its name is for the thread that made it. */
final class Card implements AutoCloseable {
    /** What the driver's management library shows of it. */
    record Managed(Nvml library, Nvml.Gpu gpu) {
        Nvml.Reading read() {
            return library.read(gpu);
        }

        Nvml.Design design() {
            return library.design(gpu);
        }

        Nvml.Health health() {
            return library.health(gpu);
        }
    }

    static final String NO_NVML = "NVML does not show the GPU, as under MIG or with no libnvidia-ml.so.1";
    static final String UNTOLD = "the GPU does not tell";
    static final int THREADS = 256;

    /** GPUs of one model differ by a few percent. */
    private static final double SHARE_OF_LIKE = 0.85;

    final String part;
    final GpuDevice gpu;
    final DeviceSpace space;
    final Optional<Managed> managed;

    /** How many of the job's processes have it open. */
    final int users;

    Card(RankFacts.Gpu facts, int users) {
        this.users = users;
        part = partOf(facts);
        gpu = new GpuDevice(Cuda.load().devices().stream()
                .filter(device -> device.uuid().toString().equals(facts.uuid()))
                .findFirst()
                .orElseThrow()
                .open());
        space = new DeviceSpace(gpu);
        managed = find(facts.uuid());
    }

    static String partOf(RankFacts.Gpu facts) {
        return "GPU " + facts.pci();
    }

    static Optional<Managed> find(String uuid) {
        try {
            Nvml library = Nvml.load();
            return library.gpus().stream()
                    .filter(one -> one.uuid().endsWith(uuid))
                    .findFirst()
                    .map(one -> new Managed(library, one));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    Context context() {
        return gpu.context();
    }

    /** Against the job's other GPUs of its model, and against {@code least}. */
    Standard standard(Optional<Double> least) {
        return Standard.like(context().device().name(), 0, SHARE_OF_LIKE).andAtLeast(least);
    }

    /** Queues a kernel of check.cu, whose threads fill whole blocks. */
    void launch(String kernel, long threads, Object... arguments) {
        space.call(gpu.kernel("check", kernel), threads, THREADS, arguments).run();
    }

    /** How many times a second the GPU does what {@code work} queues, over about so long. */
    double rate(Duration time, Runnable work) {
        work.run();
        try (Event start = context().newTimedEvent();
                Event end = context().newTimedEvent()) {
            long count = 0;
            double seconds = 0;
            for (int batch = 1;
                    seconds < time.toNanos() / 1e9;
                    batch = Math.clamp((long) (0.05 * count / seconds), 1, 500)) {
                space.stream().record(start);
                for (int at = 0; at < batch; at++) {
                    work.run();
                }
                space.stream().record(end);
                end.await();
                seconds += end.since(start).toNanos() / 1e9;
                count += batch;
            }
            return count / seconds;
        }
    }

    /** What the kernels that {@code work} queues add to the counter that it is given. */
    long count(Consumer<Buffer> work) {
        DeviceResults counter = new DeviceResults(space, 1);
        return counter.of(() -> work.accept(counter.onDevice())).await()[0];
    }

    @Override
    public void close() {
        context().close();
    }
}
