package dev.gatun.solver.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One {@link PackedExchange}. A message has 96 bytes for each row; {@link HaloBenchmark} sends as many without packing. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class PackingBenchmark {
    @Param({"host", "ucx-host", "staged", "device", "ucx-device"})
    public String packedPath = "";

    @Param({"256", "2500", "20000"})
    public int rows;

    private final RankPair pair = Benchmarks.stage().pair();

    @Setup
    public void open() {
        if (rows <= 0) {
            throw new IllegalArgumentException("rows must be positive");
        }
        pair.openPacked(packedPath, rows);
    }

    @Benchmark
    @OperationsPerInvocation(RankPair.BATCH)
    public void exchange() {
        pair.exchangeBatch();
    }

    @TearDown
    public void close() {
        pair.checkAndClose();
    }
}
