package dev.gatun.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.libc.LibcH;
import dev.gatun.generated.libc.perf_event_attr;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Has the kernel copy a thread each time that it has run for a period. The thread is not stopped, so no call of its is cut short. */
public final class Profiler implements AutoCloseable {
    /** Any more than these are lost, unless they are taken in time. */
    public static final int HELD_SAMPLES = 16;

    private static final int SAMPLE_BYTES = 16 << 10;

    private final PerfEvent event;
    private final boolean seesKernel;

    private Profiler(PerfEvent event, boolean seesKernel) {
        this.event = event;
        this.seesKernel = seesKernel;
    }

    /** Empty if perf_event_paranoid is over 2. */
    public static Optional<Profiler> every(Duration period, int thread) {
        Optional<Profiler> profiler = open(period, thread, HELD_SAMPLES, SAMPLE_BYTES);
        profiler.ifPresent(own -> own.event.control(LibcH.PERF_EVENT_IOC_ENABLE(), 0));
        return profiler;
    }

    /** For one sample, with twice as much of the stack. */
    public static Optional<Profiler> once(Duration period, int thread) {
        Optional<Profiler> profiler = open(period, thread, 1, 2 * SAMPLE_BYTES);
        profiler.ifPresent(own -> own.event.until(1));
        return profiler;
    }

    private static Optional<Profiler> open(Duration period, int thread, int samples, int bytes) {
        for (boolean userOnly : new boolean[] {false, true}) {
            Optional<PerfEvent> event = PerfEvent.open(thread, userOnly, samples, bytes, Optional.empty(), kind -> {
                perf_event_attr.type(kind, LibcH.PERF_TYPE_SOFTWARE());
                perf_event_attr.config(kind, LibcH.PERF_COUNT_SW_TASK_CLOCK());
                perf_event_attr.sample_period(kind, period.toNanos());
            });
            if (event.isPresent()) {
                return Optional.of(new Profiler(event.get(), !userOnly));
            }
        }
        return Optional.empty();
    }

    /** Whether time in the kernel gives samples too, of the call that led there. Without privilege that takes a perf_event_paranoid under 2. */
    public boolean seesKernel() {
        return seesKernel;
    }

    /** The present period starts again. */
    public void setPeriod(Duration period) {
        try (Arena arena = Arena.ofConfined()) {
            event.control(
                    LibcH.PERF_EVENT_IOC_PERIOD(),
                    arena.allocateFrom(JAVA_LONG, period.toNanos()).address());
        }
    }

    /** Those since the last call. */
    public List<Tracer.Snapshot> take() {
        return event.take();
    }

    @Override
    public void close() {
        event.close();
    }
}
