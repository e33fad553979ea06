package dev.gatun.solver.launch.log;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.launch.line.JobScript;
import dev.gatun.solver.launch.line.ScriptText;
import dev.gatun.solver.launch.line.ScriptVerdicts;
import dev.gatun.solver.launch.scheduler.PastJob;
import dev.gatun.solver.rank.job.FindingOptions;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.ReportOptions;
import dev.gatun.solver.rank.job.ReportTarget;
import dev.gatun.solver.rank.job.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Names the causes in a log, or the faults in a script. */
public final class ExplainCommand implements Subcommand {
    @Parameters(
            paramLabel = "FILE",
            description = "A log, which may end in .gz; a script; or a folder of one job's logs. - is standard input.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--job",
            paramLabel = "JOBID",
            description = "Fetch this job's script, logs and state from Slurm, and judge them together.")
    private Optional<String> job = Optional.empty();

    @Option(
            names = "--finding",
            paramLabel = "ID",
            completionCandidates = FindingIds.class,
            description = "Print the page of a finding or a known issue.")
    private Optional<String> finding = Optional.empty();

    @Option(
            names = "--known-issues",
            paramLabel = "FILE",
            description = "Your own, besides those in $$" + KnownIssues.VARIABLE + " and the jar. Repeatable.")
    private List<Path> issueFiles = new ArrayList<>();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Mixin
    private FindingOptions options = new FindingOptions();

    /** For the shell's completion. */
    static final class FindingIds implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Faults.ids().iterator();
        }
    }

    private final List<Row> read = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();

    @Override
    public Help help() {
        return new Help(
                "Names the cause behind the error texts in a job's log, or the faults in a batch script or a container's definition file.",
                "It needs no cluster, and runs nothing that it reads.",
                """
                Examples:
                  gatun explain slurm-1234.out job.sh
                  gatun explain --job 1234
                  gatun explain --finding gpu-isolated

                Exit code 3 means that it found an error.
                """);
    }

    @Override
    public void validate() {
        if (finding.isPresent() == (job.isPresent() || !files.isEmpty())) {
            throw Failure.badInput(
                    finding.isPresent()
                            ? "--finding takes no file and no job"
                            : "name a log, a script or a folder, or give --job or --finding");
        }
        if (!job.orElse("0").matches("\\d{1,10}([_+]\\d{1,10})?")) {
            throw Failure.badInput(
                    Text.quoted(job.orElseThrow()) + " is no job's id, such as 1234 or 1234_7; sacct lists yours");
        }
        requireKept(files);
        requireKept(issueFiles);
    }

    /** The report must not replace any of these. */
    private void requireKept(List<Path> inputs) {
        FileNames.requireDistinct(
                report.target().files(),
                inputs.stream()
                        .map(file -> file.toString().equals("-") ? Path.of("/dev/stdin") : file)
                        .toList());
    }

    @Override
    public ExitCode run(Launch launch) {
        return Job.runOnce(launch, console -> {
            List<IndexedIssue> ownIssues = KnownIssues.own(issueFiles);
            if (finding.isPresent()) {
                console.result(FindingPage.of(finding.get(), KnownIssues.withShipped(ownIssues)));
                return ExitCode.DONE;
            }
            ReportTarget target = report.target();
            target.checkWritable();
            if (job.isPresent()) {
                explainJob(job.get(), ownIssues);
            } else {
                files.forEach(file -> explain(List.of(file), ownIssues, Evidence.NONE));
            }
            Verdict verdict = joined();
            Report found = Report.of(Evidence.NONE, Report.Halo.NONE, verdict);
            target.deliver(
                    console,
                    found,
                    List.of(new PlainText(read), PlainText.ofSections(Section.of(found))),
                    new Section("What was read", read));
            return options.exitCode(verdict.findings());
        });
    }

    /** Launch lines and logs may be of different jobs, so only one job's fixes are combined. */
    private Verdict joined() {
        Set<String> said = new HashSet<>();
        List<Verdict> faulty = verdicts.stream()
                .filter(verdict -> verdict.findings().stream().anyMatch(Finding::counts))
                .toList();
        return new Verdict(
                verdicts.stream()
                        .flatMap(verdict -> verdict.findings().stream())
                        .sorted(Comparator.comparing(Finding::severity))
                        // A job's script is judged alone, and again with its log.
                        .filter(finding -> job.isEmpty() || said.add(finding.id() + finding.evidence()))
                        .toList(),
                faulty.size() == 1 ? faulty.getFirst().combinedFix() : Optional.empty(),
                verdicts.stream()
                        .flatMap(verdict -> verdict.notExamined().stream())
                        .distinct()
                        .toList(),
                verdicts.stream().flatMap(verdict -> verdict.summary().stream()).findFirst());
    }

    /** Any files that the user has named are that job's too. */
    private void explainJob(String id, List<IndexedIssue> ownIssues) {
        PastJob past = PastJob.of(id);
        past.accounting().ifPresent(state -> read.add(Row.of("job", id + ": " + state.describe())));
        Optional<JobScript.Step> last = past.script()
                .map(text -> readScript("job " + id + "'s script", text).getLast());
        Evidence known = past.accounting().map(Evidence.NONE::with).orElse(Evidence.NONE);
        List<Path> all = new ArrayList<>(past.logs());
        files.stream().filter(file -> FileNames.areDistinct(file, past.logs())).forEach(all::add);
        requireKept(all);
        explain(all, ownIssues, last.map(step -> known.with(step.request())).orElse(known));
        verdicts.add(new Verdict(List.of(), Optional.empty(), past.lacking()));
    }

    /** The files are of one job, of which so much is {@code known} already. */
    private void explain(List<Path> paths, List<IndexedIssue> ownIssues, Evidence known) {
        JobFiles own = new JobFiles(() -> KnownIssues.withShipped(ownIssues), this::requireKept, this::readScript);
        own.read(paths);
        Optional<Log> log = own.log();
        if (log.isPresent()) {
            read.add(Row.of("log", own.describe()));
        }
        if (log.isPresent() || known.accounting().isPresent()) {
            Verdict ofLog = new Diagnosis(log.map(known::with).orElse(known))
                    .verdict(
                            options.ignored(),
                            (found, finding) -> finding.quoting(found.sighting()
                                    .map(seen -> own.placeOf(seen.number()) + ": " + seen.line()
                                            + (seen.count() > 1
                                                    ? " (and " + (seen.count() - 1) + " more like it)"
                                                    : ""))));
            verdicts.add(own.earlier.addedTo(ofLog, options.ignored(), own::placeOf));
        }
        if (log.isPresent()
                && known.accounting().isEmpty()
                && verdicts.getLast().findings().stream().noneMatch(Finding::counts)) {
            verdicts.add(new Verdict(List.of(), Optional.empty(), List.of(own.openQuestion())));
        }
        if (!own.skipped.isEmpty()) {
            verdicts.add(new Verdict(
                    List.of(),
                    Optional.empty(),
                    List.of(Text.count(own.skipped.size(), "file") + ", such as " + own.skipped.getFirst()
                            + ": binary, damaged or not readable")));
        }
    }

    /** Decoding drops a byte-order mark, but sbatch would see it. */
    private static boolean startsWithMark(String name) {
        Path file = Path.of(name);
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (var bytes = Files.newInputStream(file)) {
            return bytes.read() >= 0xEF;
        } catch (IOException e) {
            throw Failure.badInput(name + ": " + Failure.reason(e));
        }
    }

    private List<JobScript.Step> readScript(String name, String text) {
        ScriptText script = new ScriptText(startsWithMark(name) ? "\uFEFF" + text : text);
        List<JobScript.Step> steps = JobScript.read(script);
        read.add(Row.of(
                "script",
                name + ": "
                        + Text.count(
                                steps.stream()
                                        .filter(step -> step.line().number() > 0)
                                        .count(),
                                "launch line")));
        verdicts.addAll(ScriptVerdicts.of(name, script, steps, options.ignored()));
        return steps;
    }
}
