package dev.gatun.solver.diagnosis.faults.launch;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;

/** The container does not start. */
@AutoService(Fault.class)
@About(topic = About.Topic.CONTAINER, isOutside = true, tested = "real hardware (a bind)", text = """
        Apptainer cannot start: a missing image or bind, or no user namespaces.
        """)
@Examples("""
        log FATAL:   could not open image /work/a.sif: failed to retrieve path -> error | image is not there | ls -l
        log INFO:    Using cached SIF image -> quiet
        """)
public final class ContainerFailed extends Fault {

    public ContainerFailed() {
        super("container-failed", Need.LINE);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "a folder that is to be bound into the container does not exist on that node",
                        Fix.manual("apptainer exec --bind ...", "correct it, or APPTAINER_BIND"),
                        "mount source *doesn't exist"),
                Symptom.error(
                        "the image has no folder at which to bind, and one cannot be made there, as with --writable",
                        Fix.of().noting("make that folder in the image, or leave out --writable"),
                        "destination *doesn't exist in container"),
                Symptom.error(
                        "the image is not there on that node, or is no image for it",
                        Fix.manual("ls -l image.sif", "on a file system that every node sees"),
                        "could not open image",
                        "image format not recognized",
                        "the image's architecture"),
                Symptom.error(
                        "the node does not let you make the container's namespaces",
                        Fix.manual("sysctl user.max_user_namespaces", "for the site's administrators"),
                        "Failed to create user namespace",
                        "No setuid installation found",
                        "Failed to create mount namespace"),
                Symptom.error(
                        "the node has too few loop devices for a container a rank",
                        Fix.manual("apptainer exec --sharens ...", "from Apptainer 1.3"),
                        "no loop devices available"),
                Symptom.sequel(
                        "Apptainer could not start the container",
                        Fix.manual("apptainer --debug exec IMAGE true", "on that node"),
                        "FATAL:   ",
                        "ERROR  : Failed to"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return job.ranks().isEmpty()
                ? List.of(Remedy.of(
                        "the container cannot be started with the privileges that it asks for",
                        Want.USER_NAMESPACE.ask()))
                : List.of();
    }
}
