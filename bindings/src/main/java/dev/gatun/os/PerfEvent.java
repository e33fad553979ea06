package dev.gatun.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.libc.LibcH;
import dev.gatun.generated.libc.perf_event_attr;
import dev.gatun.generated.libc.perf_event_mmap_page;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** An event of the kernel's on one thread, on x86-64. Its samples copy the thread's registers and stack, with no stop and no signal. */
final class PerfEvent implements AutoCloseable {
    static final LibcH.syscall SYSCALL =
            LibcH.syscall.makeInvoker(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    /** Bit fields that jextract leaves out. They follow read_format. */
    private static final long DISABLED = 1;

    private static final long EXCLUDE_KERNEL = 1 << 5;
    private static final long EXCLUDE_HYPERVISOR = 1 << 6;

    /** AX to IP, and R8 to R15, in asm/perf_regs.h. */
    private static final long REGISTERS = 0x1ff | 0xff << 16;

    /** For each of DWARF's numbers, its place among those. */
    private static final int[] WORDS = {0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 8};

    /** The ring's own state takes one. */
    private static final int PAGE = 4096;

    /** A sample's bytes besides its stack, and some to spare. */
    private static final int SAMPLE_HEAD = 256;

    private final int descriptor;
    private final MemorySegment ring;

    private PerfEvent(int descriptor, MemorySegment ring) {
        this.descriptor = descriptor;
        this.ring = ring;
    }

    /**
     * It starts disabled. Empty where perf_event_paranoid, or a container, forbids it.
     *
     * @param samples how many it holds until they are taken: 0, or like {@code sampleBytes} a power of two
     * @param leader of its group: it counts only while that does
     */
    static Optional<PerfEvent> open(
            int thread,
            boolean userOnly,
            int samples,
            int sampleBytes,
            Optional<PerfEvent> leader,
            Consumer<MemorySegment> kind) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment event = perf_event_attr.allocate(arena);
            perf_event_attr.size(event, (int) event.byteSize());
            kind.accept(event);
            event.set(
                    JAVA_LONG,
                    perf_event_attr.read_format$offset() + Long.BYTES,
                    DISABLED | EXCLUDE_HYPERVISOR | (userOnly ? EXCLUDE_KERNEL : 0));
            perf_event_attr.read_format(event, LibcH.PERF_FORMAT_TOTAL_TIME_ENABLED());
            if (samples > 0) {
                perf_event_attr.sample_type(
                        event,
                        LibcH.PERF_SAMPLE_READ() | LibcH.PERF_SAMPLE_REGS_USER() | LibcH.PERF_SAMPLE_STACK_USER());
                perf_event_attr.sample_regs_user(event, REGISTERS);
                perf_event_attr.sample_stack_user(event, sampleBytes - SAMPLE_HEAD);
            }
            int opened = (int) SYSCALL.apply(
                    LibcH.SYS_perf_event_open(),
                    event.address(),
                    (long) thread,
                    -1L,
                    (long) leader.map(own -> own.descriptor).orElse(-1),
                    LibcH.PERF_FLAG_FD_CLOEXEC());
            if (opened < 0) {
                return Optional.empty();
            }
            if (samples == 0) {
                return Optional.of(new PerfEvent(opened, MemorySegment.NULL));
            }
            long bytes = PAGE + (long) samples * sampleBytes;
            long start = LibcH.mmap(
                            MemorySegment.NULL,
                            bytes,
                            LibcH.PROT_READ() | LibcH.PROT_WRITE(),
                            LibcH.MAP_SHARED(),
                            opened,
                            0)
                    .address();
            if (start == LibcH.MAP_FAILED().address()) {
                Child.close(opened);
                return Optional.empty();
            }
            return Optional.of(new PerfEvent(opened, Libc.view(start, bytes)));
        }
    }

    /** Enables it until it has fired so many times. */
    PerfEvent until(int times) {
        control(LibcH.PERF_EVENT_IOC_REFRESH(), times);
        return this;
    }

    void control(long request, long argument) {
        var _ = Libc.Control.CALL.apply(descriptor, request, argument);
    }

    /** -1 if it cannot tell. */
    long count() {
        return read(0);
    }

    /** How long the thread has run while it was enabled. */
    long nanos() {
        return read(1);
    }

    private long read(int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment both = arena.allocate(JAVA_LONG, 2);
            return LibcH.read(descriptor, both, both.byteSize()) == both.byteSize()
                    ? both.getAtIndex(JAVA_LONG, index)
                    : -1;
        }
    }

    List<Tracer.Snapshot> take() {
        return take((_, copy) -> copy);
    }

    /** Those since the last call, oldest first, each with its {@link #nanos}. They outlive the thread. */
    <T> List<T> take(BiFunction<Long, Tracer.Snapshot, T> timed) {
        List<T> samples = new ArrayList<>();
        long head = ring.get(JAVA_LONG, perf_event_mmap_page.data_head$offset());
        VarHandle.acquireFence();
        for (long at = ring.get(JAVA_LONG, perf_event_mmap_page.data_tail$offset()); at < head; ) {
            // A header has the type in its low half, and the size at its top. Then come the count, the time, and
            // whether there are registers.
            long header = word(at);
            if ((int) header == LibcH.PERF_RECORD_SAMPLE() && word(at + 3 * Long.BYTES) != 0) {
                samples.add(timed.apply(word(at + 2 * Long.BYTES), sample(at + 4 * Long.BYTES)));
            }
            at += header >>> 48;
        }
        VarHandle.fullFence();
        ring.set(JAVA_LONG, perf_event_mmap_page.data_tail$offset(), head);
        return samples;
    }

    private long offset(long place) {
        return PAGE + place % (ring.byteSize() - PAGE);
    }

    private long word(long place) {
        return ring.get(JAVA_LONG, offset(place));
    }

    /** The registers are followed by the stack, between the room that it has and its size. */
    private Tracer.Snapshot sample(long place) {
        long[] registers = new long[WORDS.length];
        for (int at = 0; at < WORDS.length; at++) {
            registers[at] = word(place + (long) WORDS[at] * Long.BYTES);
        }
        long start = place + (WORDS.length + 1L) * Long.BYTES;
        long room = word(start - Long.BYTES);
        byte[] stack = new byte[room == 0 ? 0 : (int) word(start + room)];
        int unwrapped = (int) Math.min(stack.length, ring.byteSize() - offset(start));
        MemorySegment.copy(ring, JAVA_BYTE, offset(start), stack, 0, unwrapped);
        MemorySegment.copy(ring, JAVA_BYTE, PAGE, stack, unwrapped, stack.length - unwrapped);
        return new Tracer.Snapshot(registers, 0, registers[Tracer.STACK_POINTER], stack);
    }

    @Override
    public void close() {
        var _ = ring.address() == 0 ? 0 : LibcH.munmap(ring, ring.byteSize());
        Child.close(descriptor);
    }
}
