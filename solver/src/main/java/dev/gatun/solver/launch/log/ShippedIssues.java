package dev.gatun.solver.launch.log;

import dev.gatun.solver.base.text.PackedTexts;
import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The known issues in the jar. The build checks and packs them. */
public final class ShippedIssues {
    private ShippedIssues() {}

    /** For the build, from the JSON files in this folder. */
    public static List<Collection<String>> toPack(Path folder) throws IOException {
        return ofSources(folder).stream().flatMap(ShippedIssues::parts).toList();
    }

    static List<KnownIssue> ofSources(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .flatMap(file -> KnownIssues.read(file).stream())
                    .toList();
        }
    }

    static List<KnownIssue> all() {
        List<KnownIssue> issues = new ArrayList<>();
        for (var in = new PackedTexts(ShippedIssues.class); in.hasMore(); ) {
            issues.add(read(in));
        }
        return issues;
    }

    private static Stream<Collection<String>> parts(KnownIssue issue) {
        return Stream.of(
                List.of(issue.id()),
                List.of(issue.layer()),
                issue.texts(),
                issue.with(),
                List.of(issue.cause()),
                List.of(issue.advice()),
                issue.set().keySet(),
                issue.set().values(),
                issue.unset(),
                issue.severity().map(Enum::name).stream().toList(),
                issue.weight().map(Enum::name).stream().toList(),
                issue.finding().stream().toList(),
                List.of(issue.versions()),
                List.of(issue.source()),
                issue.example().stream().toList());
    }

    private static KnownIssue read(PackedTexts in) {
        return new KnownIssue(
                in.text(),
                in.text(),
                in.list(),
                in.list(),
                in.text(),
                in.text(),
                map(in.list(), in.list()),
                in.list(),
                in.optional().map(Severity::valueOf),
                in.optional().map(Symptom.Weight::valueOf),
                in.optional(),
                in.text(),
                in.text(),
                in.optional());
    }

    private static Map<String, String> map(List<String> keys, List<String> values) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            map.put(keys.get(i), values.get(i));
        }
        return map;
    }
}
