package dev.gatun.solver.launch.log;

import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The known issues in the jar. The build checks and packs them, since their JSON would take a fifth of explain's time. */
public final class ShippedIssues {
    /** Beside this class. Each part of an issue is a list of texts. */
    private static final String RESOURCE = "known-issues.bin";

    private ShippedIssues() {}

    /** It takes the folder of the JSON files, and that of the compiled classes. */
    public static void main(String[] args) throws IOException {
        List<KnownIssue> issues = ofSources(Path.of(args[0]));
        Path packed = Path.of(args[1], ShippedIssues.class.getPackageName().replace('.', '/'), RESOURCE);
        try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(packed)))) {
            for (KnownIssue issue : issues) {
                write(issue, out);
            }
        }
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
        try (InputStream packed = Objects.requireNonNull(ShippedIssues.class.getResourceAsStream(RESOURCE), RESOURCE)) {
            var in = new DataInputStream(new ByteArrayInputStream(packed.readAllBytes()));
            List<KnownIssue> issues = new ArrayList<>();
            while (in.available() > 0) {
                issues.add(read(in));
            }
            return issues;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(KnownIssue issue, DataOutputStream out) throws IOException {
        for (Collection<String> part : List.of(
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
                issue.example().stream().toList())) {
            out.writeShort(part.size());
            for (String text : part) {
                out.writeUTF(text);
            }
        }
    }

    private static KnownIssue read(DataInputStream in) throws IOException {
        return new KnownIssue(
                list(in).getFirst(),
                list(in).getFirst(),
                list(in),
                list(in),
                list(in).getFirst(),
                list(in).getFirst(),
                map(list(in), list(in)),
                list(in),
                optional(in).map(Severity::valueOf),
                optional(in).map(Symptom.Weight::valueOf),
                optional(in),
                list(in).getFirst(),
                list(in).getFirst(),
                optional(in));
    }

    private static List<String> list(DataInputStream in) throws IOException {
        String[] texts = new String[in.readUnsignedShort()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = in.readUTF();
        }
        return List.of(texts);
    }

    private static Optional<String> optional(DataInputStream in) throws IOException {
        List<String> texts = list(in);
        return texts.isEmpty() ? Optional.empty() : Optional.of(texts.getFirst());
    }

    private static Map<String, String> map(List<String> keys, List<String> values) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            map.put(keys.get(i), values.get(i));
        }
        return map;
    }
}
