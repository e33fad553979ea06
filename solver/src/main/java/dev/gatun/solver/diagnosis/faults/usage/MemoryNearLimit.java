package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.program.OutOfMemory;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.Comparator;
import java.util.List;

/** The job came close to running out of memory. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "written facts only", text = """
        Under a tenth of a cgroup's or a node's memory was left, and the job's ranks had most of it.
        """)
@Examples("""
        timed; usage.*.peak_resident_bytes=1900000000; profile.memory={'host': 'n0', 'what': 'its cgroup', 'limit': 4e9, 'room': 1e8, 'kills': 0} \
        -> warning | only 100 MB was left of the 4 GB | --mem=5G
        timed; profile.memory={'host': 'n0', 'what': 'the node', 'limit': 4e11, 'room': 1e9, 'kills': 0} -> quiet
        timed; usage.*.peak_resident_bytes=1000000000; profile.memory={'host': 'n0', 'what': 'its cgroup', 'limit': 4e9, 'room': 2e9, 'kills': 0} -> quiet
        """)
public final class MemoryNearLimit extends Fault {
    private static final double NEAR = 0.1;

    public MemoryNearLimit() {
        super("memory-near-limit", Need.USAGE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.profile()
                .memory()
                .filter(memory -> memory.room() < NEAR * memory.limit() && !found.has(OutOfMemory.class))
                .ifPresent(memory -> {
                    List<Usage> there = job.usageOn(memory.host()).stream()
                            .sorted(Comparator.comparingLong(Usage::peakResidentBytes)
                                    .reversed())
                            .toList();
                    // Otherwise it is others who have filled the node.
                    if (there.stream().mapToLong(Usage::peakResidentBytes).sum() > memory.limit() / 2) {
                        found.addOnHosts(
                                WARNING,
                                List.of(memory.host()),
                                "on " + memory.host() + ", only " + Text.bytes(memory.room()) + " was left of the "
                                        + Text.bytes(memory.limit()) + " that " + memory.what() + " has; rank "
                                        + there.getFirst().rank() + " took most, "
                                        + Text.bytes((double) there.getFirst().peakResidentBytes()),
                                Fix.of(Want.MEMORY_PER_NODE.ask(
                                                (long) Math.ceil(1.25 * memory.limit() / (1 << 30)) + "G"))
                                        .noting(
                                                "or spread the job over more nodes: a slightly larger case would be killed"));
                    }
                });
    }
}
