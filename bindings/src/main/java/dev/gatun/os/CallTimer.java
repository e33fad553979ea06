package dev.gatun.os;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Times the calls that a thread makes from one place, by how long it runs in them. It takes two of the four {@link Breakpoint}s. One on the data of the
 * return address would do, but the processor then copies memory at half its speed.
 */
public final class CallTimer implements AutoCloseable {
    /** From the start of the timing, in the time that the thread ran. {@code caller} is the thread there, with a little of its stack. */
    public record Call(long from, long to, Tracer.Snapshot caller) {}

    private record Passage(long nanos, Tracer.Snapshot copy) {}

    /** Each costs the thread two traps, so the timing ends after so many. */
    public static final int MOST_CALLS = 127;

    private static final int COPIED_BYTES = 1024;

    private final PerfEvent entries;
    private final PerfEvent returns;

    private CallTimer(PerfEvent entries, PerfEvent returns) {
        this.entries = entries;
        this.returns = returns;
    }

    /** The addresses are of the call's instruction and of the next. Empty if two breakpoints are not to be had. */
    public static Optional<CallTimer> start(int thread, long call, long returnsTo) {
        // As a group they start and end together, and so keep one time.
        Optional<PerfEvent> leader =
                PerfEvent.open(thread, true, MOST_CALLS + 1, COPIED_BYTES, Optional.empty(), Breakpoint.at(returnsTo));
        Optional<CallTimer> timer = leader.flatMap(
                        _ -> PerfEvent.open(thread, true, MOST_CALLS + 1, COPIED_BYTES, leader, Breakpoint.at(call)))
                .map(entries -> new CallTimer(
                        entries.until(MOST_CALLS), leader.orElseThrow().until(MOST_CALLS)));
        if (timer.isEmpty()) {
            leader.ifPresent(PerfEvent::close);
        }
        return timer;
    }

    public boolean hasCounted() {
        return entries.count() > 0 || returns.count() > 0;
    }

    /** How long the thread has run while it was timed. */
    public long nanos() {
        return returns.nanos();
    }

    /** They are given once. Unless a call {@code mayHaveBegun} earlier, a first return with no entry was a jump to the same place. */
    public List<Call> take(boolean mayHaveBegun) {
        long nanos = nanos();
        List<Passage> ends = returns.take(Passage::new);
        List<Passage> begun = new ArrayList<>(entries.take(Passage::new));
        if (mayHaveBegun
                && !ends.isEmpty()
                && (begun.isEmpty()
                        || ends.getFirst().nanos() < begun.getFirst().nanos())) {
            Tracer.Snapshot copy = ends.getFirst().copy();
            // The next instruction may be of another line.
            copy.registers()[Tracer.PROGRAM_COUNTER]--;
            begun.addFirst(new Passage(0, copy));
        }
        List<Call> calls = new ArrayList<>();
        int end = 0;
        for (Passage entry : begun) {
            while (end < ends.size() && ends.get(end).nanos() < entry.nanos()) {
                end++;
            }
            calls.add(new Call(
                    entry.nanos(),
                    end < ends.size() ? ends.get(end).nanos() : Math.max(nanos, entry.nanos()),
                    entry.copy()));
        }
        return calls;
    }

    @Override
    public void close() {
        entries.close();
        returns.close();
    }
}
