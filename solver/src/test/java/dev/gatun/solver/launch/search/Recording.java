package dev.gatun.solver.launch.search;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.diagnosis.evidence.Head;
import dev.gatun.solver.diagnosis.evidence.LastWords;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Reach;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.LineParser;
import dev.gatun.solver.launch.line.Role;
import dev.gatun.solver.launch.log.IndexedIssue;
import dev.gatun.solver.launch.log.KnownIssues;
import dev.gatun.solver.launch.log.LogReader;
import dev.gatun.solver.launch.standin.Milestone;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine;

/**
 * What a real cluster answered to one {@code doctor -- LINE}.
 *
 * @param fix the first finding's, which then cured the real job
 * @param log what the real program printed on that line, if that shows a cause
 */
public record Recording(
        List<String> line, Map<String, String> environment, List<Answer> answers, String fix, String log) {
    private static final Path FOLDER = Project.ROOT.resolve("solver/src/test/resources/trials");

    /** {@code question} is a method of {@link Cluster}, and how its plan differs from the line. */
    public record Answer(
            String question,
            double seconds,
            Optional<Head> head,
            List<RankFacts> ranks,
            List<Reach> reaches,
            Optional<Ended> ended) {}

    /** An {@link Outcome}, with its error texts as they were printed, so that today's symptoms read them. */
    public record Ended(
            Milestone reached,
            Optional<Integer> exitCode,
            int tasks,
            int world,
            int hosts,
            List<String> lines,
            Optional<String> firstWords,
            Optional<Report> report) {
        static Ended of(Outcome outcome) {
            return new Ended(
                    outcome.reached(),
                    outcome.exitCode().stream().boxed().findFirst(),
                    outcome.tasks(),
                    outcome.world(),
                    outcome.hosts(),
                    outcome.log().sightings().stream()
                            .sorted(Comparator.comparingLong(Log.Sighting::number))
                            .map(Log.Sighting::line)
                            .distinct()
                            .toList(),
                    outcome.firstWords(),
                    outcome.report());
        }

        Outcome outcome() {
            // PyTorch's stand-in prints what a user's program would.
            LogReader log = reached.isOfCollectives()
                    ? new LogReader(
                            text -> text,
                            KnownIssues.load().stream()
                                    .filter(IndexedIssue::counts)
                                    .toList())
                    : new LogReader(text -> text);
            lines.forEach(text -> log.read(text, log.lines() + 1));
            return new Outcome(
                    reached,
                    exitCode.stream().mapToInt(code -> code).findFirst(),
                    tasks,
                    world,
                    hosts,
                    log.log().with(LastWords.NONE),
                    firstWords,
                    report);
        }
    }

    static final class Options {
        @CommandLine.Mixin
        JobOptions job = new JobOptions();

        @CommandLine.Option(names = "--program")
        String program;
    }

    static Recording named(String name) throws IOException {
        return Json.read(Files.readString(FOLDER.resolve(name + ".json")), Recording.class);
    }

    /** Each case runs ./ring, some by Python. */
    static LaunchLine parse(List<String> words) {
        return LineParser.parse(
                words,
                Optional.of(words.contains("python") ? "python" : "./ring"),
                word -> word.equals("python") ? Role.INTERPRETER : Role.NONE);
    }

    static String question(String method, Plan plan, List<String> line) {
        return (method + " " + plan.commandsFrom(Plan.of(parse(line), plan.inherited()))).strip();
    }

    /** In place of the jar: a doctor that also writes its recording to {@code file}. */
    public static List<String> command(Path file) {
        return List.of(
                Project.JAVA,
                "-cp",
                Solver.JAR + ":" + System.getProperty("java.class.path"),
                Recording.class.getName(),
                file.toString());
    }

    public static void main(String[] args) throws IOException {
        List<String> words = List.of(args);
        List<String> line = words.subList(words.indexOf("--") + 1, words.size());
        JobOptions options = CommandLine.populateCommand(
                        new Options(), words.subList(2, words.indexOf("--")).toArray(String[]::new))
                .job;
        Recorder cluster =
                new Recorder(new StandIns(parse(line), true, options, Optional.empty()), line, new ArrayList<>());
        Report report = LineDoctor.diagnose(new Console(true), cluster, parse(line), options);
        // That is this command, with its whole class path.
        Map<String, String> environment = new TreeMap<>(cluster.environment());
        environment.put("GATUN", "");
        Files.writeString(
                Path.of(args[0]),
                Json.write(new Recording(
                        line,
                        environment,
                        cluster.answers(),
                        report.findings().getFirst().fix(),
                        "")));
        System.out.println(Json.write(report));
        System.exit(options.findings().exitCode(report.findings()).number());
    }

    /** Adds it to the tests' resources, with an answer a line, and with no folder of this machine's. */
    public static void keep(Path file, String name, String log, Path work) throws IOException {
        Recording made = Json.read(Files.readString(file), Recording.class);
        String text = Json.write(new Recording(made.line, made.environment, made.answers, made.fix, log))
                .replace("{\"question\"", "\n{\"question\"")
                .replace(work.toString(), "/case")
                .replace(Project.TOOLS.toRealPath().toString(), "/tools")
                .replace(Project.ROOT.toString(), "/gatun")
                .replace(System.getProperty("java.home"), "/jdk");
        Files.writeString(FOLDER.resolve(name + ".json"), text + "\n");
    }

    private record Recorder(Cluster real, List<String> line, List<Answer> answers) implements Cluster {
        private double since(Duration start) {
            return elapsed().minus(start).toMillis() / 1e3;
        }

        @Override
        public Map<String, String> environment() {
            return real.environment();
        }

        @Override
        public Head head(Plan plan, List<RankFacts> ranks) {
            Head head = real.head(plan, ranks);
            answers.add(new Answer(
                    question("head", plan, line), 0, Optional.of(head), List.of(), List.of(), Optional.empty()));
            return head;
        }

        @Override
        public Surveyed survey(Plan plan, Duration until) {
            Duration start = elapsed();
            Surveyed seen = real.survey(plan, until);
            answers.add(new Answer(
                    question("survey", plan, line),
                    since(start),
                    Optional.empty(),
                    seen.ranks(),
                    seen.reaches(),
                    Optional.of(Ended.of(seen.outcome()))));
            return seen;
        }

        @Override
        public Outcome run(Plan plan, Duration until) {
            Duration start = elapsed();
            Outcome outcome = real.run(plan, until);
            answers.add(new Answer(
                    question("run", plan, line),
                    since(start),
                    Optional.empty(),
                    List.of(),
                    List.of(),
                    Optional.of(Ended.of(outcome))));
            return outcome;
        }

        @Override
        public Duration elapsed() {
            return real.elapsed();
        }
    }
}
