package dev.gatun.solver.diagnosis.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.samskivert.mustache.Mustache;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** docs/findings.md is made from the rules. With {@code -Dgatun.record} this writes it anew. */
class FindingsReferenceTest {
    @Test
    void theReferenceIsWhatTheRulesSay() throws IOException {
        Map<String, String> sections = Faults.all().stream()
                .sorted(Comparator.comparing(Fault::id))
                .collect(Collectors.groupingBy(
                        fault -> fault.about().topic().name(),
                        Collectors.mapping(FindingsReferenceTest::entry, Collectors.joining("\n\n"))));
        String made = Mustache.compiler()
                .escapeHTML(false)
                .compile(Files.readString(Project.ROOT.resolve("solver/src/test/resources/findings.md.mustache")))
                .execute(sections);
        Path page = Project.ROOT.resolve("docs/findings.md");
        if (System.getProperty("gatun.record") != null) {
            Files.writeString(page, made);
        }

        assertThat(page)
                .as("renew it with -Dtest=FindingsReferenceTest -Dgatun.record")
                .hasContent(made);
        assertThat(made.lines())
                .containsAll(Faults.ids().stream().map(id -> "### " + id).toList());
    }

    private static String entry(Fault fault) {
        About about = fault.about();
        return "### " + fault.id() + "\n\n" + about.text()
                + Example.FIRING.stream()
                        .filter(example -> example.fault().equals(fault))
                        .findFirst()
                        .map(example -> shown(example.job().findings().getFirst()))
                        .orElse("")
                + "\n*Tested on: " + about.tested() + "."
                + (about.isOutside() ? " Found by doctor, watch, attach or explain, and not by a workload." : "") + "*";
    }

    private static String shown(Finding finding) {
        return "\n    %-8s %s\n    fix      %s\n"
                .formatted(
                        Text.name(finding.severity()),
                        Text.printable(finding.evidence()),
                        Text.printable(finding.fix()));
    }
}
