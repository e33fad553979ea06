package dev.gatun.solver.diagnosis.faults.node;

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
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** MPI cannot keep its session's files and sockets in the temporary folder. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        `TMPDIR` is missing, read-only, full or too long, as in a container that does not mount it: `A call to mkdir
        was unable to create the desired directory`. Set `TMPDIR=/tmp`.
        """)
@Examples("""
        failed; defect temporary-folder -> warning | keeps its files in | TMPDIR=/tmp
        defect temporary-folder -> quiet
        """)
public final class TempFolderUnusable extends Fault {

    private static final Fix OWN_FOLDER = Fix.set("TMPDIR", "/tmp").noting("a folder of each node's own, with room");

    public TempFolderUnusable() {
        super("temp-folder-unusable", Need.MPI, Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.fails()) {
            job.defect(Defect.Kind.TEMPORARY_FOLDER)
                    .ifPresent(defect -> found.add(WARNING, "MPI keeps its files in " + defect.text(), OWN_FOLDER));
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "MPI cannot make its files in the temporary folder: it is missing, read-only, full, or has too long a name",
                        OWN_FOLDER,
                        "A call to mkdir was unable to create the desired directory",
                        "orte_session_dir failed",
                        "prte_session_dir failed",
                        "in file *session_dir.c",
                        "Unable to create TMPDIR"),
                Symptom.warning(
                        "MPI's shared memory is backed by a network file system",
                        OWN_FOLDER,
                        "will create a shared memory backing file in a"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        String now = job.setting("TMPDIR").map(Conditions.Setting::value).orElse("/tmp");
        String cause = job.defect(Defect.Kind.TEMPORARY_FOLDER)
                .map(defect -> "MPI keeps its files in " + defect.text())
                .orElse("MPI cannot keep its files and sockets in " + now);
        List<Remedy> remedies = new ArrayList<>();
        Stream.of("/tmp", "/dev/shm")
                .filter(folder -> !folder.equals(now))
                .forEach(folder -> remedies.add(Remedy.of(cause, Change.set("TMPDIR", folder))));
        remedies.add(Remedy.of(
                "the container hides the launcher's temporary folder",
                Want.FOLDER.ask(job.request().orElseThrow().variables().getOrDefault("TMPDIR", "/tmp"))));
        return remedies;
    }
}
