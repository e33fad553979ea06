package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Reach;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The nodes send larger frames than the network between them carries. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, isOutside = true, tested = "real hardware", text = """
        Small messages pass and large ones hang, with no error text: the nodes' MTU is larger than the switch's. An
        administrator must change one.
        """)
@Examples("""
        failed; reach large-message-lost -> error | its MTU is 9000 | ip link set dev eth0 mtu
        failed; reach works -> quiet
        """)
public final class MtuMismatch extends Fault {

    public MtuMismatch() {
        super("mtu-mismatch", Need.LINE, Need.NODES);
    }

    @Override
    public void check(Evidence job, Findings found) {
        List<Reach> lossy = job.reaches().stream()
                .filter(reach -> reach.result() == Reach.Result.LARGE_MESSAGE_LOST)
                .toList();
        lossy.stream()
                .min(Comparator.comparing(reach -> reach.largestFrame().orElse(0)))
                .ifPresent(reach -> found.addOnHosts(
                        job.fails() ? ERROR : NOTE,
                        Stream.concat(Stream.of(reach.from()), lossy.stream().map(Reach::to))
                                .distinct()
                                .sorted()
                                .toList(),
                        "small messages pass between " + reach.from() + " and " + reach.to() + " on " + reach.name()
                                + ", but large ones are lost: its MTU is " + reach.mtu()
                                + reach.largestFrame()
                                        .map(size -> ", and the largest frame that got through had " + size + " bytes")
                                        .orElse(""),
                        Fix.manual(
                                "ip link set dev " + Shell.word(reach.name()) + " mtu "
                                        + reach.largestFrame().orElse(1280),
                                "on every node, by the site's administrators; or they raise the switch's MTU")));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return own.isEmpty()
                ? List.of()
                : Remedies.eachInterface(job, own.getFirst().evidence());
    }
}
