package dev.gatun.solver.diagnosis.report;

import java.util.List;

/**
 * One line of a report, before any renderer has laid it out.
 *
 * @param label empty if it goes on from the row above
 * @param cells the text, after any that stand in columns
 */
public record Row(Kind kind, String label, List<String> cells, Tone tone) {
    public enum Kind {
        MAIN,
        /** It belongs to the main row above. */
        DETAIL,
        /** It stands alone, with no label. */
        SENTENCE
    }

    /** What a renderer may set off. */
    public enum Tone {
        PLAIN,
        ERROR,
        WARNING,
        NOTE,
        /** It is meant to be pasted into a shell, so it must stay one line. */
        COMMAND
    }

    Row(Kind kind, String label, List<String> cells) {
        this(kind, label, cells, Tone.PLAIN);
    }

    public static Row of(String label, String... cells) {
        return new Row(Kind.MAIN, label, List.of(cells));
    }

    static Row detail(String label, String text) {
        return new Row(Kind.DETAIL, label, List.of(text));
    }

    public static Row sentence(String text) {
        return new Row(Kind.SENTENCE, "", List.of(text));
    }

    public Row as(Tone other) {
        return new Row(kind, label, cells, other);
    }
}
