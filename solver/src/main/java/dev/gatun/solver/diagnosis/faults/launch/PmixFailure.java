package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Conditions.Defect;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.ArrayList;
import java.util.List;

/** The ranks' PMIx or PMI and the launcher's do not work together. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        The ranks cannot work with the launcher's process manager: `PMIX ERROR`, `MPIR_pmi_init`. Across PMIx
        versions, try `PMIX_MCA_gds=hash` and `PMIX_MCA_psec=native`; if a wrapper closes `PMI_FD`, Hydra's
        `-pmi-port`.
        """)
@Examples("""
        failed; defect pmi-socket-closed -> warning | pmi-socket-closed | close_fds
        defect pmi-socket-closed -> quiet
        """)
public final class PmixFailure extends Fault {

    private static final List<Symptom> CURABLE = List.of(
            Symptom.error(
                    "the ranks cannot use the shared-memory store of the launcher's PMIx: another version, or a container that hides its files",
                    Fix.set("PMIX_MCA_gds", "hash"),
                    "PMIX ERROR: *gds_ds",
                    "PMIX ERROR: *dstore",
                    "PMIX ERROR: *gds_shmem",
                    "Framework: gds"),
            Symptom.error(
                    "the ranks' PMIx and the launcher's do not agree on how to authenticate",
                    Fix.set("PMIX_MCA_psec", "native"),
                    "Framework: psec",
                    "PMIX ERROR: INVALID-CREDENTIAL",
                    "PMIX_ERR_INVALID_CRED"));

    public PmixFailure() {
        super("pmix-failure", Need.MPI, Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.fails()) {
            Fix keepOpen =
                    Fix.manual("exec \"$@\"", "a wrapper must leave descriptors open; in Python, close_fds=False");
            job.defect(Defect.Kind.PMI_SOCKET_CLOSED).ifPresent(defect -> found.add(WARNING, defect.text(), keepOpen));
            Fix show = Fix.of(Want.FOLDER.ask(
                    job.setting("TMPDIR").map(Conditions.Setting::value).orElse("/tmp")));
            job.defect(Defect.Kind.PMIX_FOLDER_HIDDEN).ifPresent(defect -> found.add(WARNING, defect.text(), show));
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                CURABLE.getFirst(),
                CURABLE.getLast(),
                Symptom.sequel(
                        "the ranks could not work with the launcher's process manager: another MPI's launcher, another PMIx version, or a rank that died first",
                        Fix.manual("srun --mpi=list", "and use the launcher or plug-in that this MPI was built for"),
                        "PMIX ERROR: ",
                        "PMIx_Init failed",
                        "OPAL ERROR: Unreachable in file",
                        "OPAL ERROR: Not initialized in file",
                        "PMI_Init returned",
                        "MPIR_pmi_init",
                        "write_line error",
                        "pmix_server_init failed"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>();
        job.defect(Defect.Kind.PMI_SOCKET_CLOSED)
                .ifPresent(defect -> remedies.add(Remedy.of(defect.text(), Want.PMI_BY_PORT.ask())));
        if (!job.ranks().isEmpty()
                && (MpiLayer.mayBeOpenMpi(job) || job.option("mpi").orElse("").startsWith("pmix"))) {
            CURABLE.forEach(symptom ->
                    remedies.add(Remedy.of(symptom.cause(), symptom.fix().changes())));
        }
        return remedies;
    }
}
