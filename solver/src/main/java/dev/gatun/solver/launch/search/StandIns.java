package dev.gatun.solver.launch.search;

import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Head;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.launch.Channel;
import dev.gatun.solver.launch.Roles;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.ShownLine;
import dev.gatun.solver.launch.log.IndexedIssue;
import dev.gatun.solver.launch.log.KnownIssues;
import dev.gatun.solver.launch.log.LogReader;
import dev.gatun.solver.launch.standin.Imports;
import dev.gatun.solver.launch.standin.Message;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.solver.rank.probe.ProgramFile;
import dev.gatun.solver.rank.probe.Secrets;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;

/** The real cluster: starts the user's line with our ranks in the program's place. */
final class StandIns implements Cluster {

    private static final Duration FOR_EVER = Duration.ofDays(365);

    private final JobOptions options;
    private final Optional<Path> library;
    private final Secrets secrets;
    private final Duration watchdog;
    private final long began = System.nanoTime();
    private final String key = Channel.newKey();
    private final StandInLine standIns;
    private final List<IndexedIssue> issues;

    /** {@code library} is the MPI that the user says the program loads. */
    StandIns(LaunchLine line, boolean permitted, JobOptions options, Optional<Path> library) {
        standIns = new StandInLine(permitted);
        this.options = options;
        this.library = library;
        secrets = ShownLine.secrets(line, environment(), Roles::text);
        watchdog = watchdog(options);
        // They take a while to load, and the faults themselves know what MPI's stand-ins can print.
        issues = ProgramFile.find(line.program().name())
                        .filter(ProgramFile::callsOnlyMpi)
                        .isPresent()
                ? List.of()
                : KnownIssues.load().stream().filter(IndexedIssue::counts).toList();
    }

    static Duration watchdog(JobOptions options) {
        int seconds = options.watchdog().seconds();
        return seconds == 0 ? FOR_EVER : Duration.ofSeconds(seconds);
    }

    String shown(LaunchLine line) {
        return ShownLine.running(standIns.prepared(Plan.of(line, environment()), arguments()));
    }

    @Override
    public Map<String, String> environment() {
        return System.getenv();
    }

    @Override
    public Head head(Plan plan, List<RankFacts> ranks) {
        return HeadProbe.observe(plan, ranks);
    }

    @Override
    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    private List<String> arguments(String... more) {
        int seconds = options.watchdog().seconds();
        List<String> arguments = new ArrayList<>(List.of(
                "--key=" + key,
                "--device=" + Text.name(options.device()),
                "--patience=" + (seconds == 0 ? 0 : Math.min(2L * seconds + 20, Integer.MAX_VALUE))));
        library.ifPresent(file -> arguments.add("--libmpi=" + file.toAbsolutePath()));
        Collections.addAll(arguments, more);
        return arguments;
    }

    private <T> T launch(Plan plan, Duration until, Function<Hearing, T> listener, String... more) {
        try (Engines engines = new Engines();
                RunningLine job = new RunningLine(
                        standIns.process(plan.with(engines.labelled(plan.line())), arguments(more)),
                        new Channel<>(key, Message.class),
                        secrets,
                        new LogReader(secrets::hide, issues),
                        options.common().verbose())) {
            return listener.apply(new Hearing(job, watchdog, () -> until.minus(elapsed())));
        } finally {
            // A job that was ended could not remove it.
            SystemFiles.children(Path.of(".")).stream()
                    .filter(name -> name.contains(Imports.scratch(key)))
                    .forEach(name -> FileUtils.deleteQuietly(new File(name)));
        }
    }

    @Override
    public Surveyed survey(Plan plan, Duration until) {
        return launch(
                plan,
                until,
                job -> {
                    job.awaitSurvey();
                    if (!job.surveyed().ranks().isEmpty()) {
                        job.awaitEnd(Duration.ofSeconds(2));
                    }
                    return job.surveyed();
                },
                "--survey");
    }

    /** One launch does for both, unless a rank's failure cuts the survey short. */
    @Override
    public First first(Plan plan, Duration until) {
        record Heard(Optional<Surveyed> surveyed, Optional<Outcome> trial) {}
        Heard heard = launch(
                plan,
                until,
                job -> {
                    job.awaitSurvey();
                    Surveyed surveyed = job.surveyed();
                    if (surveyed.ranks().isEmpty()) {
                        return new Heard(Optional.of(surveyed), Optional.of(surveyed.outcome()));
                    }
                    boolean tries = surveyed.programs().stream()
                            .allMatch(program -> program.canStart() && program.communicates());
                    boolean whole = job.hasWholeSurvey();
                    if (tries && (whole || job.hasEnded())) {
                        job.awaitEnd(watchdog);
                    }
                    // If the launcher keeps its input from the first task, it is only the survey that hangs.
                    boolean tried = tries && (whole || job.hasEnded() || job.lacksTasks());
                    return new Heard(
                            whole || job.outcome().runs() ? Optional.of(surveyed) : Optional.empty(),
                            tried ? Optional.of(job.outcome()) : Optional.empty());
                },
                "--with-survey");
        return new First(heard.surveyed().orElseGet(() -> survey(plan, until)), heard.trial());
    }

    @Override
    public Outcome run(Plan plan, Duration until) {
        return launch(plan, until, job -> {
            job.awaitTrial();
            return job.outcome();
        });
    }
}
