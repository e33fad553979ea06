package dev.gatun.solver.diagnosis.report;

import dev.gatun.solver.base.text.Printable;
import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.base.text.Text;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Help.Ansi.Style;

/** Rows as text for a terminal or a log. Their text may come from a saved report or the environment, so it is escaped. */
public record PlainText(List<Row> rows) implements Printable {
    private static final int LABEL_WIDTH = 13;

    /** The labels say enough, so the titles are left out. */
    public static PlainText ofSections(List<Section> sections) {
        return new PlainText(
                sections.stream().flatMap(section -> section.rows().stream()).toList());
    }

    public static PlainText line(String label, String text) {
        return new PlainText(List.of(Row.of(label, text)));
    }

    /** As a file gets them. */
    public static String of(List<Row> rows) {
        return new PlainText(rows).on(Terminal.NONE);
    }

    @Override
    public String on(Terminal terminal) {
        int column = rows.stream()
                        .flatMap(row -> row.cells().stream().limit(row.cells().size() - 1L))
                        .mapToInt(String::length)
                        .max()
                        .orElse(0)
                + 2;
        return rows.stream().map(row -> line(row, column, terminal)).collect(Collectors.joining("\n"));
    }

    private static String line(Row row, int column, Terminal terminal) {
        String label = (row.kind() == Row.Kind.DETAIL ? "  " : "") + Text.printable(row.label());
        String gap = row.kind() == Row.Kind.SENTENCE ? "" : " ".repeat(Math.max(1, LABEL_WIDTH - label.length()));
        String last = Text.printable(row.cells().getLast());
        if (row.cells().size() > 1) {
            return label
                    + (label.length() >= LABEL_WIDTH ? "\n" + " ".repeat(LABEL_WIDTH) : gap)
                    + row.cells().stream()
                            .limit(row.cells().size() - 1L)
                            .map(cell -> Text.printable(cell) + " ".repeat(column - cell.length()))
                            .collect(Collectors.joining())
                    + last;
        }
        String wrapped = terminal.wrap(last, label.length() + gap.length());
        return switch (row.tone()) {
            case PLAIN -> label + gap + wrapped;
            case COMMAND -> label + gap + terminal.paint(last, Style.fg_green);
            case ERROR -> terminal.paint(label + gap + wrapped, Style.bold, Style.fg_red);
            case WARNING -> terminal.paint(label + gap + wrapped, Style.bold, Style.fg_yellow);
            case NOTE -> terminal.paint(label + gap + wrapped, Style.bold, Style.fg_cyan);
        };
    }
}
