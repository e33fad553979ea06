package dev.gatun.solver.launch.line;

import java.util.List;
import java.util.Map;

/** A word of shell text, from offset {@code start} up to {@code end}. */
record ShellWord(List<Part> parts, int start, int end, boolean isAssignment) {
    /** Stands for what only running the script would tell. No shell word can hold it. */
    static final char UNKNOWN = '\0';

    /** Text, or the name of a variable. */
    record Part(String text, boolean variable, boolean quoted) {}

    static boolean isKnown(String expanded) {
        return expanded.indexOf(UNKNOWN) < 0;
    }

    String expand(Map<String, String> variables) {
        if (parts.size() == 1 && !parts.getFirst().variable()) {
            return parts.getFirst().text();
        }
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            text.append(part.variable() ? variables.getOrDefault(part.text(), "" + UNKNOWN) : part.text());
        }
        return text.toString();
    }

    /** Without its quotes, and with every variable unknown. */
    String text() {
        return expand(Map.of());
    }

    /** Whether the shell would cut its value at spaces. */
    boolean splits() {
        for (Part part : parts) {
            if (part.variable() && !part.quoted()) {
                return true;
            }
        }
        return false;
    }
}
