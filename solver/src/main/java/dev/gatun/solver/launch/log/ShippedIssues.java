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
    /** The lists of an issue that follow its id, texts and conditions. */
    private static final int DETAILS = 12;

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

    static List<IndexedIssue> all() {
        List<IndexedIssue> issues = new ArrayList<>();
        for (var in = new PackedTexts(ShippedIssues.class); in.hasMore(); in.skip(DETAILS)) {
            String id = in.text();
            List<String> texts = in.list();
            List<String> with = in.list();
            PackedTexts details = in.copy();
            issues.add(new IndexedIssue(id, texts, with, () -> read(id, texts, with, details.copy())));
        }
        return issues;
    }

    private static Stream<Collection<String>> parts(KnownIssue issue) {
        return Stream.of(
                List.of(issue.id()),
                issue.texts(),
                issue.with(),
                List.of(issue.layer()),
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

    private static KnownIssue read(String id, List<String> texts, List<String> with, PackedTexts in) {
        return new KnownIssue(
                id,
                in.text(),
                texts,
                with,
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
