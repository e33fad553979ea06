package dev.gatun.solver.diagnosis.faults.launch;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Head;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.ArrayList;
import java.util.List;

/** The launcher cannot start its daemon on another node, or the daemon cannot call back. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        `mpirun` cannot start its daemon on a node (ssh, `PATH`, the host file), or the daemon cannot call back.
        """)
@Examples("""
        log bash: line 1: orted: command not found -> error | not on the other node's PATH | command -v mpirun
        log Warning: Permanently added 'node2' (ED25519) to the list of known hosts. -> quiet
        """)
public final class DaemonUnreachable extends Fault {

    private static final String CALL_BACK =
            "the launcher's daemons cannot reach it by the name or the interface that it gave them";
    private static final Fix NAME_ONE =
            Fix.byDoctor("finds the interface that joins the nodes, for OMPI_MCA_oob_tcp_if_include or -iface");

    static final Symptom HYDRA_UNREACHED =
            Symptom.error(CALL_BACK, NAME_ONE, "unable to connect from", "unable to connect to server");
    static final Symptom HOST_FILE_UNREADABLE = Symptom.error(
            "the host file names a host twice, or has a line that the launcher cannot read; Open MPI cuts names at their first dot",
            Fix.set("OMPI_MCA_orte_keep_fqdn_hostnames", "1")
                    .noting("if they differ only after it; else give each host one line"),
            "A hostfile was provided that contains multiple definitions",
            "detected a parse error in the hostfile",
            "error parsing hostfile");
    static final Symptom HOST_FILE_MISSING = Symptom.error(
            "the launcher cannot open the host file",
            Fix.manual("ls -l HOSTFILE", "from the folder where the line is run"),
            "was unable to open the hostfile",
            "unable to open host file");

    public DaemonUnreachable() {
        super("daemon-unreachable", Need.MPI, Need.LINE, Need.NODES);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "the launcher's daemon is not on the other node's PATH: ssh reads no module that you loaded here",
                        Fix.manual("\"$(command -v mpirun)\" ...", "by its full path, which implies --prefix"),
                        "orted: command not found",
                        "prted: command not found",
                        "orted: not found",
                        "prted: not found",
                        "hydra_pmi_proxy: not found"),
                Symptom.error(
                        "a node has no MPI at the path where the launcher is installed",
                        Fix.manual(
                                "ssh NODE ls \"$(command -v mpirun)\"",
                                "install or mount the same MPI at that path there, or leave the node out"),
                        "orted: No such file",
                        "prted: No such file",
                        "hydra_pmi_proxy: No such file",
                        "hydra_bstrap_proxy: No such file"),
                Symptom.error(
                        "the launcher cannot find the command by which it starts its daemons",
                        Fix.manual(
                                "command -v srun ssh",
                                "it must be on the PATH; in a container, start the launcher outside"),
                        "execvp error on file srun ",
                        "execvp error on file ssh ",
                        "execvp error on file /usr/bin/ssh ",
                        "[mpiexec@*execvp error on file",
                        "The value of the MCA parameter \"plm_*_agent\" was set to a path"),
                Symptom.error(
                        "ssh to the other node fails, or asks a question",
                        Fix.manual("ssh -o BatchMode=yes NODE true", "must work; in a Slurm job, use srun"),
                        "Host key verification failed",
                        "Permission denied (publickey",
                        "ssh: connect to host",
                        "Access denied by pam_slurm_adopt"),
                Symptom.error(
                        CALL_BACK,
                        NAME_ONE,
                        "A process or daemon was unable to complete a TCP connection",
                        "No network interfaces were found for out-of-band communications",
                        "None of the TCP networks specified to be included for out-of-band"),
                Symptom.sequel(
                        "the launcher could not start its daemon on another node, or lost it",
                        Fix.manual("ssh NODE 'command -v orted prted'", "the same MPI must be there"),
                        "unable to reliably start one or more daemons",
                        "daemon has unexpectedly failed after launch",
                        "has lost communication with a remote daemon",
                        "to run bstrap_proxy on"),
                HYDRA_UNREACHED,
                HOST_FILE_UNREADABLE,
                HOST_FILE_MISSING);
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.platforms().launchDirectly() || !job.ranks().isEmpty()) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>(Remedies.eachDaemonInterface(job, CALL_BACK));
        boolean local = !Remedies.namesHosts(job) && !job.isAllocated();
        if (MpiLayer.mayBeOpenMpi(job) && !local) {
            remedies.add(Remedy.of(
                    "Open MPI cuts the hosts' names at their first dot, and they need the rest",
                    Change.set("OMPI_MCA_orte_keep_fqdn_hostnames", "1"),
                    Change.set("PRTE_MCA_prte_keep_fqdn_hostnames", "1")));
            job.head()
                    .flatMap(Head::launcher)
                    .ifPresent(path -> remedies.add(Remedy.of(
                            "the launcher's daemon is not on the other nodes' PATH",
                            Want.INSTALL_PREFIX.ask(path.replaceFirst("/bin/[^/]*$", "")))));
            remedies.add(Remedy.of(
                    "the nodes cannot ssh to each other",
                    Change.set("OMPI_MCA_plm_rsh_no_tree_spawn", "1"),
                    Change.set("OMPI_MCA_routed", "direct")));
        } else if (MpiLayer.mayBeOpenMpi(job)) {
            remedies.add(Remedy.of(
                    "the launcher wants ssh, which is not installed, even for one node",
                    Change.set("OMPI_MCA_plm", "isolated")));
        } else if (local || job.isAllocated()) {
            remedies.add(Remedy.of(
                    "Hydra cannot start its daemons the way that it chose",
                    Want.DAEMON_STARTER.ask(local ? "fork" : "slurm")));
        }
        return remedies;
    }
}
