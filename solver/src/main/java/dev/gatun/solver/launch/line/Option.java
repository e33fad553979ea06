package dev.gatun.solver.launch.line;

import java.util.ArrayList;
import java.util.List;

/**
 * One option of a command.
 *
 * @param name its long name with no dashes, or as typed if it is not known
 * @param words all that it takes up on the line
 */
public record Option(String name, List<String> values, List<String> words) {
    /** The name of a NAME=VALUE word after {@code env}. */
    static final String ASSIGNMENT = "=";

    public String value() {
        return values.size() == 1 ? values.getFirst() : String.join(" ", values);
    }

    /** A list of binds has several. */
    public List<String> items() {
        return name.equals("bind") ? List.of(value().split(",", -1)) : List.of(value());
    }

    public Option with(List<String> others) {
        String typed = words.getFirst();
        // A letter may have its value joined to it, as in -B/data.
        boolean joined = words.size() == 1 && typed.length() == 2 + value().length();
        String spelling = joined ? typed.substring(0, 2) : typed.split("=", 2)[0];
        List<String> changed = new ArrayList<>(others);
        if (words.size() == 1 && spelling.startsWith("--") && others.size() == 1) {
            changed.set(0, spelling + "=" + others.getFirst());
        } else if (!name.equals(ASSIGNMENT)) {
            changed.addFirst(spelling);
        }
        return new Option(name, others, changed);
    }
}
