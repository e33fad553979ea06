package dev.gatun.solver.diagnosis;

/** A fix is pasted into a shell, and may hold text from someone else's report. */
final class Shell {
    private Shell() {}

    static String export(String name, String value) {
        return "export " + word(name) + "=" + word(value);
    }

    static String word(String text) {
        return text.matches("[\\w,.:/^+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
