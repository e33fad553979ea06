package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Loss;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.function.ToLongFunction;

/** The ranks spend much of their time reading and writing files. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "real hardware", text = """
        File I/O takes 15% of the time, or for a warning 35%. It says whether the writes are synchronous, and how
        small the calls are.
        """)
@Examples("""
        timed; time 0,1,2,3 0.3 0 0.7; usage.*.io.synchronous=true -> warning | wait for the disk | O_SYNC
        timed; time 0,1,2,3 0.3 0 0.7; usage.*.io.writes=1000000; usage.*.io.written_bytes=64000000 -> warning | 4000000 writes of 64 B | buffer
        timed; time 0,1,2,3 0.8 0 0.2; usage.*.io.reads=100; usage.*.io.read_bytes=9000000000 -> note | 400 reads of 90 MB | faster file system
        timed; time 0,1,2,3 0.9 0 0.1 -> quiet
        """)
public final class IoBound extends Fault {
    private static final double GRAVE = 0.35;
    private static final double NOTICEABLE = 0.15;
    private static final long SMALL_BYTES = 16 << 10;

    public IoBound() {
        super("io-bound", Need.USAGE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        // One rank that writes while the others wait is an imbalance.
        JobTime.toJudge(job)
                .filter(time -> time.share(Usage.Kind.IO) >= (found.has(LoadImbalance.class) ? GRAVE : NOTICEABLE))
                .ifPresent(time -> {
                    double share = time.share(Usage.Kind.IO);
                    JobTime busy = time.only(rank -> rank.share(Usage.Kind.IO) >= share / 2);
                    List<Usage.Io> all = busy.ranks().stream().map(Usage::io).toList();
                    boolean synchronous = all.stream().anyMatch(Usage.Io::synchronous);
                    boolean writes = synchronous || total(all, Usage.Io::writes) >= total(all, Usage.Io::reads);
                    long calls = total(all, writes ? Usage.Io::writes : Usage.Io::reads);
                    long each = total(all, writes ? Usage.Io::writtenBytes : Usage.Io::readBytes) / Math.max(1, calls);
                    String advice = synchronous
                            ? "open the files without O_SYNC, and call fsync only after a whole checkpoint"
                            : each < SMALL_BYTES
                                    ? "gather the data in a buffer, and move a megabyte or more at a time"
                                    : "move less data, or use a faster file system, such as the site's scratch or a node's own disk";
                    found.addLoss(
                            share >= GRAVE ? WARNING : NOTE,
                            busy.ranks(),
                            "file I/O takes " + Text.percent(share) + " of the time" + time.mostly(Usage.Kind.IO) + ": "
                                    + Text.count(calls, writes ? "write" : "read") + " of " + Text.bytes((double) each)
                                    + " on average"
                                    + (synchronous ? ", and ranks wait for the disk after writing" : ""),
                            Fix.of().noting(advice),
                            new Loss(share, time.cost(share), "file I/O" + time.mostly(Usage.Kind.IO)));
                });
    }

    private static long total(List<Usage.Io> all, ToLongFunction<Usage.Io> count) {
        return all.stream().mapToLong(count).sum();
    }
}
