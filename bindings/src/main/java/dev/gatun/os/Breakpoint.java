package dev.gatun.os;

import dev.gatun.generated.libc.LibcH;
import dev.gatun.generated.libc.perf_event_attr;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Notes the first time that a thread comes to an address. It is the processor's, so it changes no code, stops nothing and sends no signal. There is
 * none if perf_event_paranoid is over 2, or the thread's four are taken.
 */
public final class Breakpoint implements AutoCloseable {
    private static final int COPIED_BYTES = 32 << 10;

    private final PerfEvent event;

    private Breakpoint(PerfEvent event) {
        this.event = event.until(1);
    }

    public static Optional<Breakpoint> counting(int thread, long address) {
        return open(thread, address, 0);
    }

    /** The kernel also copies the thread's registers and stack, and the copy outlives the thread. */
    public static Optional<Breakpoint> copying(int thread, long address) {
        return open(thread, address, 1);
    }

    private static Optional<Breakpoint> open(int thread, long address, int samples) {
        return PerfEvent.open(thread, true, samples, COPIED_BYTES, Optional.empty(), at(address))
                .map(Breakpoint::new);
    }

    static Consumer<MemorySegment> at(long address) {
        return event -> {
            perf_event_attr.type(event, LibcH.PERF_TYPE_BREAKPOINT());
            perf_event_attr.sample_period(event, 1);
            perf_event_attr.bp_type(event, LibcH.HW_BREAKPOINT_X());
            perf_event_attr.bp_addr(event, address);
            perf_event_attr.bp_len(event, Long.BYTES);
        };
    }

    public boolean wasReached() {
        return event.count() != 0;
    }

    /** The thread as it came there. It is given once. */
    public Optional<Tracer.Snapshot> copy() {
        return event.take().stream().findFirst();
    }

    @Override
    public void close() {
        event.close();
    }
}
