package dev.gatun.solver.rank.measure;

import dev.gatun.solver.base.files.AtomicFile;
import dev.gatun.solver.base.picture.MatrixPicture;
import dev.gatun.solver.base.picture.PictureSupport;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.links.Edge;
import dev.gatun.solver.diagnosis.links.Edges;
import dev.gatun.solver.diagnosis.links.LinkMatrix;
import dev.gatun.solver.diagnosis.report.CheckRows;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.JunitFile;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The files that {@code doctor} and {@code check} write besides their report. */
public final class DoctorOutputs {
    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Write the links' figures as .csv, or draw them as .png. Repeatable.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--junit", paramLabel = "FILE", description = "Write the findings as JUnit XML, for a CI system.")
    private Optional<Path> junit = Optional.empty();

    private static boolean has(Path file, String ending) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(ending);
    }

    public void validate() {
        for (Path file : files) {
            if (!has(file, ".csv") && !has(file, ".png")) {
                throw Failure.badInput("--output " + file + ": the name must end in .csv or .png");
            }
        }
    }

    public List<Path> names() {
        List<Path> names = new ArrayList<>(files);
        junit.ifPresent(names::add);
        return names;
    }

    void checkWritable() {
        files.stream().filter(file -> has(file, ".png")).forEach(PictureSupport::require);
        names().forEach(file -> new AtomicFile(file).checkWritable());
    }

    void write(Console console, Report report) {
        if (!console.speaks()) {
            return;
        }
        junit.ifPresent(file -> new AtomicFile(file)
                .write(text -> JunitFile.write(
                        text,
                        report.nodes().isEmpty() ? "gatun.doctor" : "gatun.check",
                        Stream.concat(
                                        CheckRows.cases(report.nodes()).stream(),
                                        Faults.all().stream().map(fault -> testCase(fault, report)))
                                .toList())));
        List<Edge> edges = files.isEmpty() ? List.of() : Edges.of(report.evidence());
        for (Path file : files) {
            if (edges.isEmpty()) {
                console.warn(file + " was not written: no link was measured");
            } else if (has(file, ".csv")) {
                new AtomicFile(file).write(text -> LinkTable.write(text, report.evidence(), edges));
            } else {
                new AtomicFile(file)
                        .writeBytes(channel -> new MatrixPicture(LinkMatrix.of(report.facts(), edges))
                                .writePng(Channels.newOutputStream(channel)));
            }
        }
    }

    /** A warning fails too, as a CI system has no other way to show one. */
    private static JunitFile.Case testCase(Fault fault, Report report) {
        String id = fault.id();
        List<Finding> found = report.findings().stream()
                .filter(finding -> finding.id().equals(id))
                .toList();
        Optional<String> unchecked = found.isEmpty() ? fault.whyUnchecked(report) : Optional.empty();
        return new JunitFile.Case(
                "no " + id,
                found.stream().filter(Finding::counts).map(Finding::evidence).findFirst(),
                unchecked.isPresent() || found.stream().anyMatch(Finding::ignored),
                unchecked.orElseGet(() -> PlainText.of(found.stream()
                        .filter(finding -> !finding.ignored())
                        .flatMap(finding -> FindingRows.of(finding).stream())
                        .toList())));
    }
}
