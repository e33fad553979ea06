package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Conditions.Defect;
import dev.gatun.solver.diagnosis.evidence.Evidence;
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
import java.util.List;
import java.util.Optional;

/** A node's own name does not lead to it. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        A node's own name does not resolve, resolves slowly, or is a loopback address that the launcher hands to other
        nodes. Set `HYDRA_IFACE`, or have `/etc/hosts` corrected.
        """)
@Examples("""
        defect name-slow -> warning | name-slow | /etc/hosts
        failed; defect name-is-loopback -> quiet
        """)
public final class HostNameUnusable extends Fault {

    private static final String UNRESOLVED = "a host's name does not resolve there";
    private static final Fix LOOK_UP =
            Fix.manual("getent hosts NODE", "must work on each node; or mpiexec -iface eth0, which uses addresses");
    private static final Symptom HYDRA_UNRESOLVED =
            Symptom.error(UNRESOLVED, LOOK_UP, "unable to get host address for");
    private static final Fix ETC_HOSTS = Fix.manual(
            "echo \"$(hostname -I | cut -d' ' -f1) $(hostname)\" >>/etc/hosts",
            "on that node, in place of any 127. line for it, by its administrators");

    public HostNameUnusable() {
        super("host-name-unusable", Need.MPI, Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        boolean unreached = job.logged(DaemonUnreachable.HYDRA_UNREACHED);
        // Many a healthy node's name is its loopback address, which matters only when it is handed to others.
        Optional<Defect> defect = job.defect(
                        Defect.Kind.NAME_SLOW, Defect.Kind.NAME_UNKNOWN, Defect.Kind.NAME_IS_LOOPBACK)
                .filter(name -> name.kind() == Defect.Kind.NAME_SLOW
                        || (job.fails() && (name.kind() == Defect.Kind.NAME_UNKNOWN || unreached)));
        if (defect.isPresent() && (unreached || job.logged(HYDRA_UNRESOLVED))) {
            found.add(
                    ERROR,
                    defect.get().text() + ", and the launcher gives its daemons that name",
                    Remedies.workingInterfaces(job).stream()
                            .findFirst()
                            .map(name -> Fix.of(Change.set("HYDRA_IFACE", name), Change.set("I_MPI_HYDRA_IFACE", name))
                                    .noting("or the site's administrators correct /etc/hosts"))
                            .orElse(ETC_HOSTS));
        } else if (defect.isPresent()) {
            found.add(WARNING, defect.get().text(), ETC_HOSTS);
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                HYDRA_UNRESOLVED,
                Symptom.error(
                        UNRESOLVED,
                        LOOK_UP,
                        "Could not resolve hostname",
                        "gethostbyname failed",
                        "getaddrinfo failed"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return job.fails() && !own.isEmpty()
                ? Remedies.eachDaemonInterface(job, own.getFirst().evidence())
                : List.of();
    }
}
