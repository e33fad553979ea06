package dev.gatun.solver.launch.log;

import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.files.TextFile;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import dev.gatun.solver.diagnosis.faults.Faults;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Loads the known issues: a site's own, and then those in the jar. */
public final class KnownIssues {
    private record Listing(List<KnownIssue> issues) {}

    /** Read at their first use, which a script does not come to. */
    private static final class Shipped {
        static final List<IndexedIssue> ALL = ShippedIssues.all();
    }

    static final String VARIABLE = "GATUN_KNOWN_ISSUES";

    private static final int MAX_BYTES = 16 << 20;

    private KnownIssues() {}

    /** With those of the files that the variable names. */
    public static List<IndexedIssue> load() {
        return withShipped(own(List.of()));
    }

    /** Those of these files, and of the files that the variable names. */
    static List<IndexedIssue> own(List<Path> files) {
        List<Path> all = new ArrayList<>(files);
        for (String name : System.getenv().getOrDefault(VARIABLE, "").split(":", -1)) {
            if (!name.isEmpty()) {
                all.add(FileNames.parse(name));
            }
        }
        List<IndexedIssue> own = new ArrayList<>();
        for (Path file : all) {
            read(file).forEach(issue -> own.add(IndexedIssue.of(issue)));
        }
        return own;
    }

    /** An issue replaces any later one with its id. */
    static List<IndexedIssue> withShipped(List<IndexedIssue> own) {
        Map<String, IndexedIssue> byId = new LinkedHashMap<>();
        own.forEach(issue -> byId.putIfAbsent(issue.id(), issue));
        Shipped.ALL.forEach(issue -> byId.putIfAbsent(issue.id(), issue));
        return List.copyOf(byId.values());
    }

    static List<KnownIssue> read(Path file) {
        try {
            List<KnownIssue> issues =
                    Json.read(TextFile.read(file, MAX_BYTES), Listing.class).issues();
            if (issues.isEmpty()) {
                throw new IllegalArgumentException("it has no list of \"issues\"");
            }
            issues.forEach(KnownIssues::check);
            return issues;
        } catch (IllegalArgumentException e) {
            throw Failure.badInput(file + ": not a file of known issues: " + e.getMessage());
        }
    }

    private static void check(KnownIssue issue) {
        String where = "in " + Text.quoted(issue.id()) + ", ";
        if (issue.texts().stream().allMatch(text -> text.startsWith("!"))) {
            throw new IllegalArgumentException(where + "there are no \"texts\"");
        }
        for (String text :
                Stream.concat(issue.texts().stream(), issue.with().stream()).toList()) {
            if (!text.startsWith("!") && text.split("\\*", -1)[0].length() < TextIndex.SHORTEST) {
                throw new IllegalArgumentException(
                        where + Text.quoted(text) + " must start with four characters other than *");
            }
        }
        if (!Faults.ids().contains(issue.finding().orElse(KnownIssue.FINDING))) {
            throw new IllegalArgumentException(
                    where + "there is no finding " + Text.quoted(issue.finding().orElseThrow()));
        }
    }
}
