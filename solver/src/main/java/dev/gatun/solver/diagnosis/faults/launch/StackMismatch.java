package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Collectives;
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
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Not all ranks run one software stack. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, tested = "real hardware (settings)", text = """
        Ranks differ in MPI, UCX, driver, jar or `UCX_*` settings (`UCX_NET_DEVICES` may differ); or the launcher or
        `OPAL_PREFIX` belongs to another install than the library; or one process has loaded two MPIs. Typical texts
        are `symbol lookup error` and `Sorry! You were supposed to get help about`. Load one set of modules
        everywhere.
        """)
@Examples("""
        facts.2.mpi.ucx.version='1.9.0' -> warning | UCX is 1.9.0 here, but 1.15.0 on rank 0 | module
        nccl IB; transports.2.collectives.version='2.18.1' -> warning | NCCL is 2.18.1 here, but 2.28.9 on rank 0 | module
        facts.2.start.jar='0.1.0 2' -> warning | the jar | sbcast
        start.launcher_program='/usr/bin/orted' -> warning | different installs | /opt/mpi/bin/mpiexec
        env.OPAL_PREFIX='/old' -> warning | OPAL_PREFIX=/old | export OPAL_PREFIX=/opt/mpi
        failed; program; log Attempting to use an MPI routine (internal_Comm_size) before initializing or after finalizing MPICH -> error | two MPIs | ldd
        start.launcher_program='/opt/mpi/bin/.bin/mpirun' -> quiet
        start.launcher_program='/opt/PRRTE/bin/prted' -> quiet
        start.launcher_program='/opt/mpi/bin/orted'; env.OPAL_PREFIX='/opt/mpi' -> quiet
        """)
public final class StackMismatch extends Fault {

    private static final Pattern FROM_LAST_LIB = Pattern.compile("/lib(64)?/(?!(.*/)?lib(64)?/).*");
    private static final Pattern FROM_BIN = Pattern.compile("/bin/(\\.bin/)?[^/]*$");
    private static final Fix SAME_MODULES =
            Fix.manual("module purge && module load ...", "the same modules, or one image, on every node");
    private static final Fix SAME_DRIVER = Fix.of(Want.NODE_FEATURE.ask("...")).noting("keep to nodes with one driver");
    private static final Fix SAME_JAR =
            Fix.manual("sbcast --force solver.jar ...", "or keep one copy, on a shared file system");

    private static final Symptom NO_HELP = Symptom.sequel(
            "Open MPI cannot find its own files: it was moved, or OPAL_PREFIX names another install",
            Fix.unset("OPAL_PREFIX").noting("or, if it was moved, set that to its new folder"),
            "Sorry!  You were supposed to get help about");

    public StackMismatch() {
        super("stack-mismatch", Need.PEERS);
    }

    @Override
    public List<String> variables() {
        return List.of("OPAL_PREFIX", "GATUN_LIBMPI");
    }

    @Override
    public void check(Evidence job, Findings found) {
        differs(job, found, "MPI", rank -> rank.mpi().map(RankFacts.Mpi::version), SAME_MODULES);
        differs(job, found, "UCX", rank -> rank.ucx().map(RankFacts.Ucx::version), SAME_MODULES);
        differs(job, found, "NCCL", rank -> job.collectivesOf(rank).flatMap(Collectives::version), SAME_MODULES);
        differs(job, found, "the CUDA driver", rank -> rank.cuda().driver(), SAME_DRIVER);
        differs(job, found, "the jar", rank -> Optional.of(rank.start().jar()), SAME_JAR);
        Set<String> names = new LinkedHashSet<>();
        job.ranks().forEach(rank -> names.addAll(rank.start().environment().keySet()));
        for (String name : names) {
            // A card for each rank is good practice.
            if (name.startsWith("UCX_") && !name.equals(DeviceList.VARIABLE) && !name.equals("UCX_LOG_FILE")) {
                Fix forward = Fix.of(Want.FORWARD.ask(name)).noting("set it once, for all ranks");
                differs(
                        job,
                        found,
                        name,
                        rank -> Optional.of(rank.variable(name).orElse("unset")),
                        forward);
            }
        }
        job.ranks().forEach(rank -> rank.mpi().ifPresent(mpi -> mixedInstalls(found, rank, mpi)));
        if (hasTwoMpis(job)) {
            found.add(
                    ERROR,
                    "two MPIs are in one process: the program has "
                            + job.program().flatMap(Linking::mpi).orElse("one")
                            + ", but another one, which was never started, refused a call",
                    Fix.manual(
                            "ldd LIBRARY | grep libmpi",
                            "for each library or module that it loads; build the odd one with the program's MPI"));
        }
        Optional<String> prefix = job.setting("OPAL_PREFIX").map(Conditions.Setting::quote);
        if (job.logged(NO_HELP) && prefix.isPresent()) {
            found.add(ERROR, "Open MPI cannot find its own files under " + prefix.get(), Fix.unset("OPAL_PREFIX"));
        }
    }

    /** Each family has its own words for a call that comes before its start. */
    public static boolean hasTwoMpis(Evidence job) {
        String others = MpiLayer.mayBeOpenMpi(job)
                ? "Attempting to use an MPI routine.*before.*"
                : "The MPI_\\w+\\(\\) function was called before.*";
        return job.fails()
                && MpiLayer.mayBeOpenMpi(job) != MpiLayer.mayBeMpich(job)
                && job.program().isPresent()
                && job.log()
                        .flatMap(log -> log.lastWords().thrown())
                        .filter(thrown -> thrown.text().matches(others))
                        .isPresent();
    }

    /** Blames the ranks that differ from the first. */
    private static void differs(
            Evidence job, Findings found, String what, Function<RankFacts, Optional<String>> value, Fix fix) {
        List<RankFacts> known = job.ranks().stream()
                .filter(rank -> value.apply(rank).isPresent())
                .toList();
        for (RankFacts rank : known) {
            String own = value.apply(rank).orElseThrow();
            String usual = value.apply(known.getFirst()).orElseThrow();
            if (!own.equals(usual)) {
                int first = known.getFirst().rank();
                found.add(WARNING, rank, what + " is " + own + " here, but " + usual + " on rank " + first, fix);
            }
        }
    }

    private static void mixedInstalls(Findings found, RankFacts rank, RankFacts.Mpi mpi) {
        String prefix = FROM_LAST_LIB.matcher(mpi.path()).replaceFirst("");
        rank.start()
                .launcherProgram()
                // Open MPI 5's launcher, PRRTE, is often installed apart, and Cray's always is.
                .filter(program -> !mpi.isCray()
                        && (!program.contains("/prte")
                                || rank.variable("GATUN_LIBMPI").isPresent()))
                // Distributions keep the library deeper in /usr/lib, and HPC-X keeps its launcher in bin/.bin.
                .filter(program ->
                        !mpi.path().startsWith(FROM_BIN.matcher(program).replaceFirst("/")))
                .ifPresent(program -> found.add(
                        // The host's launcher with the image's library is how containers are meant to be run.
                        Platforms.isInContainer(rank.start().environment()) ? NOTE : WARNING,
                        rank,
                        "the launcher, " + program + ", and the library, " + mpi.path()
                                + ", come from different installs",
                        Fix.manual(Shell.word(prefix + "/bin/mpiexec") + " ...", "or unset GATUN_LIBMPI")));
        rank.variable("OPAL_PREFIX")
                .filter(opal -> mpi.isOpenMpi() && !mpi.path().startsWith(opal))
                .ifPresent(opal -> found.add(
                        WARNING,
                        rank,
                        "OPAL_PREFIX=" + opal + " gives " + mpi.path() + " another install's plugins",
                        Fix.set("OPAL_PREFIX", prefix)));
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                NO_HELP,
                Symptom.error(
                        "the nodes run different versions of MPI or UCX",
                        SAME_MODULES,
                        "detected a mismatch in versions between two processes",
                        "UCP API version is incompatible",
                        "Data unpack would read past end of buffer",
                        // Open MPI 4.1 garbles a rank's own error message so, between equal versions.
                        "!show_help.c"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.fails()) {
            return Stream.of("OPAL_PREFIX", "OPAL_LIBDIR", "PMIX_INSTALL_PREFIX")
                    .filter(job.request().orElseThrow().variables()::containsKey)
                    .map(name -> Remedy.of(
                            job.setting(name).map(Conditions.Setting::quote).orElse(name)
                                    + " names another install than the one that runs",
                            Change.unset(name)))
                    .toList();
        }
        return job.platforms().launchDirectly() || !job.mayUseMpi()
                ? List.of()
                : Remedies.eachLauncher(job, "the launcher and the program's MPI come from different installs");
    }
}
