package dev.gatun.solver.diagnosis.platform;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Those that are known to start one job, the launcher first. */
public record Platforms(List<Platform> own) {
    /** A fix that none of the job's own can spell takes the first of these that can. */
    public static final List<Platform> ALL = List.of(
            new Slurm(),
            new OpenMpi(),
            new Hydra(),
            new Apptainer(),
            new Docker("docker", "docker|nerdctl"),
            new Pbs(),
            new Lsf(),
            new Flux(),
            new GridEngine(),
            new Pals(),
            new Alps(),
            new Jsrun(),
            new SiteLauncher(),
            new Pyxis(),
            new Docker("podman", "podman(-hpc)?"),
            new Shifter(),
            new Charliecloud(),
            new Uenv());

    /** On a launch line, one of these with its script counts as the program. */
    public static final List<WorkerLauncher> WORKERS = List.of(new TorchElastic(), new Accelerate(), new DeepSpeed());

    private static final Pattern ANY_COMMAND =
            Pattern.compile(ALL.stream().map(Platform::commands).collect(Collectors.joining("|")));

    /** A line's readers ask many times of each word. */
    private static final Map<String, List<Platform>> CALLED = new ConcurrentHashMap<>();

    /** Made at their first use, which a log seldom comes to. */
    private static final class Tables {
        static final Map<Platform.Hazard, Pattern> HAZARDS = new EnumMap<>(Platform.Hazard.class);
        static final Map<Platform.Meaning, List<String>> VARIABLES = new EnumMap<>(Platform.Meaning.class);

        static {
            for (Platform.Hazard hazard : Platform.Hazard.values()) {
                Stream<String> patterns = ALL.stream().map(one -> one.hazards.getOrDefault(hazard, "(?!)"));
                HAZARDS.put(hazard, Pattern.compile(patterns.collect(Collectors.joining("|"))));
            }
            for (Platform.Meaning meaning : Platform.Meaning.values()) {
                VARIABLES.put(
                        meaning, ALL.stream().flatMap(one -> one.names(meaning)).toList());
            }
        }
    }

    /** By the launcher's family, the {@code commands} of the launch line and its script, and a rank's variables. */
    public static Platforms of(Launch.Launcher family, List<String> commands, Map<String, String> environment) {
        boolean told = family != Launch.Launcher.OTHER && family != Launch.Launcher.NONE;
        Set<Platform> named = new HashSet<>();
        commands.forEach(command -> named.addAll(called(command)));
        Set<Platform> own = new LinkedHashSet<>(those(one -> told && one.family() == family));
        // Of the launchers that share a name, the ranks' variables may show one.
        own.addAll(those(one -> !told && !one.isContainer() && named.contains(one) && one.encloses(environment)));
        own.addAll(those(one -> (!told || one.isContainer()) && named.contains(one)));
        own.addAll(those(one -> one.encloses(environment)
                || one.batch()
                        .filter(batch -> commands.contains(batch.command()))
                        .isPresent()));
        WORKERS.stream().filter(one -> commands.contains(one.command())).forEach(own::add);
        return new Platforms(List.copyOf(own));
    }

    private static List<Platform> those(Predicate<Platform> wanted) {
        List<Platform> those = new ArrayList<>();
        for (Platform one : ALL) {
            if (wanted.test(one)) {
                those.add(one);
            }
        }
        return List.copyOf(those);
    }

    public static Stream<Platform.Batch> batches() {
        return ALL.stream().flatMap(one -> one.batch().stream());
    }

    /** Several, where the name does not say whose it is. */
    public static List<Platform> called(String command) {
        return CALLED.computeIfAbsent(
                command,
                _ -> ANY_COMMAND.matcher(Platform.nameOf(command)).matches()
                        ? those(one -> one.isCalled(command))
                        : List.of());
    }

    /** Whether any platform's table has this variable. */
    public static boolean has(Platform.Hazard hazard, String variable) {
        return !variable.isEmpty()
                && Character.isUpperCase(variable.charAt(0))
                && Objects.requireNonNull(Tables.HAZARDS.get(hazard))
                        .matcher(variable)
                        .matches();
    }

    public static boolean isReported(String variable) {
        return Tables.VARIABLES.values().stream().anyMatch(names -> names.contains(variable));
    }

    /** Whether a scheduler gives it another value in every job. */
    public static boolean differsByJob(String variable) {
        return ALL.stream()
                .filter(one -> one.batch().isPresent())
                .flatMap(one -> Stream.of(Platform.Meaning.INSIDE, Platform.Meaning.GPU_LIST)
                        .flatMap(one::names))
                .anyMatch(variable::equals);
    }

    public static Stream<String> values(Platform.Meaning meaning, Map<String, String> environment) {
        return Tables.VARIABLES.getOrDefault(meaning, List.of()).stream()
                .filter(environment::containsKey)
                .map(environment::get);
    }

    /** Whether a scheduler has given the nodes. */
    public static boolean isInJob(Map<String, String> environment) {
        return ALL.stream().anyMatch(one -> one.batch().isPresent() && one.encloses(environment));
    }

    public static boolean isInContainer(Map<String, String> environment) {
        return ALL.stream().anyMatch(one -> one.isContainer() && one.encloses(environment));
    }

    /** Whether the scheduler's own launcher starts the ranks, with no daemons of MPI's. */
    public boolean launchDirectly() {
        return !own.isEmpty()
                && own.getFirst().batch().isPresent()
                && own.getFirst().startsPrograms();
    }

    /** Whether the job's line has this scheduler's launcher, for all that is known. */
    boolean mayLaunchBy(Platform scheduler) {
        return scheduler.startsPrograms()
                && (own.isEmpty()
                        || own.getFirst().isContainer()
                        || own.getFirst().equals(scheduler));
    }

    public boolean anyCan(Want want) {
        return own.stream().anyMatch(one -> one.can(want));
    }

    /** Whether the launcher itself can. */
    public boolean launcherCan(Want want) {
        return !own.isEmpty() && own.getFirst().can(want);
    }

    /** The job's own that can, or else all that could: then the job's is not known, or another is needed. */
    List<Platform> able(Want want) {
        List<Platform> able = own.stream().filter(one -> one.can(want)).limit(1).toList();
        return able.isEmpty()
                ? Stream.concat(ALL.stream(), WORKERS.stream().limit(1))
                        .filter(one -> one.can(want))
                        .toList()
                : able;
    }
}
