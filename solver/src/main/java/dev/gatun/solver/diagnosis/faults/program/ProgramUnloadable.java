package dev.gatun.solver.diagnosis.faults.program;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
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
import java.util.Optional;

/** The program cannot be started on some node: it, or a library that it needs, is not there. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        The program, or a library that it needs, is missing on a node or is another version: `error while loading
        shared libraries`, `symbol lookup error`. Load the modules that it was built with.
        """)
@Examples("""
        failed; program; program.missing=['libhdf5.so.310'] -> error | finds no libhdf5.so.310 | ldd
        program -> quiet
        """)
public final class ProgramUnloadable extends Fault {

    private static final String PATH = "LD_LIBRARY_PATH";
    private static final Fix LOAD =
            Fix.manual("ldd ./program", "on the node, or in the image; then load the modules that it was built with");

    public ProgramUnloadable() {
        super("program-unloadable", Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.ranks().stream().filter(ProgramUnloadable::cannotStart).findFirst().ifPresent(rank -> {
            Linking program = rank.program().orElseThrow();
            String why = program.obstacle()
                    .orElseGet(() -> program.missing().isEmpty()
                            ? "it gets other libraries than it was built with: "
                                    + program.complaints().getFirst()
                            : "the dynamic linker finds no " + String.join(", ", program.missing()));
            found.addOnHosts(
                    ERROR,
                    job.hosts(ProgramUnloadable::cannotStart),
                    program.name() + " cannot start on " + rank.host() + ": " + why,
                    program.obstacle().isEmpty()
                            ? LOAD
                            : Fix.manual(
                                    "ls -l " + Shell.word(program.name()),
                                    "it must be executable, and on a file system that every node and the container see"));
        });
    }

    private static boolean cannotStart(RankFacts rank) {
        return !rank.program().map(Linking::canStart).orElse(true);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "a shared library is not on the library path there",
                        LOAD,
                        "error while loading shared libraries"),
                Symptom.error(
                        "a library is another version than the program was built with",
                        LOAD,
                        "symbol lookup error",
                        "version `*' not found"),
                Symptom.error(
                        "the program is not there on that node, or cannot be run",
                        Fix.manual("ls -l ./program", "it must be executable, and on a shared file system"),
                        "execve(): *No such file or directory",
                        "execve(): *Permission denied",
                        "execvp error on file",
                        // What mpiexec itself starts is its launcher; only a proxy starts the program.
                        "![mpiexec@",
                        "!execvp error on file srun ",
                        "!execvp error on file ssh ",
                        "!execvp error on file /usr/bin/ssh ",
                        "was unable to find the specified executable file",
                        "was unable to launch the specified application as it could not",
                        "Exec format error"),
                Symptom.error(
                        "the program was compiled for a newer processor than this node has",
                        Fix.manual(
                                "gcc -march=OLDEST ...",
                                "that of the oldest node, such as x86-64-v3 or armv8.2-a; or build it on the node"),
                        "Illegal instruction"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.ranks().stream().noneMatch(ProgramUnloadable::cannotStart)) {
            return List.of();
        }
        String cause = own.getFirst().evidence();
        Optional<Conditions.Setting> path = job.setting(PATH);
        List<Remedy> remedies = new ArrayList<>();
        job.ranks().stream()
                .flatMap(rank -> rank.program().stream())
                .filter(program ->
                        program.obstacle().isPresent() && !program.name().contains("/"))
                .limit(1)
                .forEach(program -> remedies.add(Remedy.of(cause, new Change.Rename("./" + program.name()))));
        for (String folder : job.head().orElseThrow().libraryFolders()) {
            remedies.add(Remedy.of(
                    cause,
                    Change.set(
                            PATH, folder + path.map(rest -> ":" + rest.value()).orElse("")),
                    Want.FOLDER.ask(folder)));
        }
        path.ifPresent(
                setting -> remedies.add(Remedy.of(cause + "; " + setting.quote() + " is why", Change.unset(PATH))));
        return remedies;
    }
}
