package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.Layers;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.util.ArrayList;
import java.util.List;

/** /dev/shm has too little room for the ranks of a node. */
@AutoService(Fault.class)
@About(topic = About.Topic.CONTAINER, tested = "real hardware (with a small tmpfs)", text = """
        `/dev/shm` has 32 MiB a rank or less, as in Docker's default of 64 MB: `Bus error`, SIGBUS. Use `--shm-size`.
        From outside, also other shared memory that cannot be had, such as a full System V table.
        """)
@Examples("""
        node.shm_free_bytes=67108864 -> warning | 67.1 MB | --shm-size
        node.shm_free_bytes=100000 -> error | SIGBUS | --shm-size
        node.host='n$R'; node.shm_free_bytes=100000 -> quiet
        """)
public final class ShmSmall extends Fault {

    /** About what Open MPI or UCX maps for each rank at start-up, and so the least that can work. */
    private static final long LEAST_BYTES = 4L << 20;

    private static final long AMPLE_BYTES = 32L << 20;

    public ShmSmall() {
        super("shm-small", Need.NEIGHBOURS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (List<RankFacts> node : job.nodes()) {
            long ranks = job.localRanks(node.getFirst());
            long free = node.getFirst().node().shmFreeBytes().orElse(Long.MAX_VALUE);
            if (ranks > 1 && free <= ranks * AMPLE_BYTES) {
                found.add(
                        free < ranks * LEAST_BYTES ? ERROR : WARNING,
                        node,
                        "/dev/shm has " + Text.bytes((double) free) + " free for " + ranks
                                + " ranks; when it fills, they die of SIGBUS",
                        Fix.of(Want.SHARED_MEMORY.ask(Math.ceilDiv(ranks, 4) + "g"))
                                .noting("or --ipc=host; with no container, mount -o remount,size=50% /dev/shm"));
            }
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "MPI cannot make its shared memory: /dev/shm is full, small or read-only",
                Fix.manual(
                        "df -h /dev/shm", "on the node; docker run --shm-size=1g, or apptainer exec with no --contain"),
                "Not enough memory to write total of",
                "It appears as if there is not enough space for",
                "Bus error: nonexistent physical address",
                "Signal code: Non-existant physical address",
                "A system call failed during shared memory initialization",
                "shm_open(*failed",
                "shmget(*failed"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (!job.sharesNodes()) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>(
                Remedies.withoutContainerOptions(job, "gives each rank a /dev/shm of its own", "contain", "ipc"));
        String cause = job.library() + " cannot keep its shared memory in /dev/shm"
                + job.ranks().stream()
                        .flatMap(rank -> rank.node().shmFreeBytes().stream())
                        .min(Long::compare)
                        .map(free -> ", which has " + Text.bytes(free.doubleValue()) + " free")
                        .orElse("");
        remedies.add(Remedy.of(cause, Want.SHARED_MEMORY.ask("1g")));
        remedies.add(Remedy.of(cause, Layers.each(job, layer -> layer.sharedMemoryIn(job, "/tmp"))));
        if (UcxLayer.mayBeUsed(job) && job.setting(TransportList.VARIABLE).isEmpty()) {
            remedies.add(Remedy.of(cause, Change.set(TransportList.VARIABLE, "^posix")));
            remedies.add(Remedy.of(
                    "System V shared memory is refused here, as by a low kernel.shmmax or shmmni",
                    Change.set(TransportList.VARIABLE, "^sysv")));
        }
        return remedies;
    }
}
