package dev.gatun.solver.launch.log;

import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import java.util.List;
import java.util.function.Supplier;

/** As much of a known issue as it takes to look for it. A log shows few, so the rest is read when it is asked for. */
public record IndexedIssue(String id, List<String> texts, List<String> with, Supplier<KnownIssue> reader) {
    /** A site's texts may have been pasted with hard spaces, which a log's lines lose too. */
    static IndexedIssue of(KnownIssue issue) {
        return new IndexedIssue(issue.id(), plain(issue.texts()), plain(issue.with()), () -> issue);
    }

    private static List<String> plain(List<String> texts) {
        return texts.stream().map(text -> text.replace('\u00A0', ' ')).toList();
    }

    KnownIssue whole() {
        return reader.get();
    }

    public boolean counts() {
        return whole().counts();
    }
}
