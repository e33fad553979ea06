package dev.gatun.solver.launch.log;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/** Finds many texts in a line at once. They are filed by their first four letters, and most letters cost one look at a filter. */
final class TextIndex<T> {
    static final int SHORTEST = 4;

    private record Entry<T>(String text, T value) {}

    private static final int HASH_BITS = 17;

    /** Whether some text has this hash. */
    private final boolean[] filter = new boolean[1 << HASH_BITS];

    private final Map<Integer, List<Entry<T>>> byWindow = new LinkedHashMap<>();

    /** The low bytes of the last four letters. */
    private static int window(int before, char next) {
        return (before << Byte.SIZE) | (next & 0xFF);
    }

    private static int hash(int window) {
        return (window * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
    }

    void add(String text, T value) {
        int window = 0;
        for (int at = 0; at < SHORTEST; at++) {
            window = window(window, text.charAt(at));
        }
        filter[hash(window)] = true;
        byWindow.computeIfAbsent(window, _ -> new ArrayList<>()).add(new Entry<>(text, value));
    }

    /** Files each of its texts in another too, for one value. */
    <V> void addTo(TextIndex<V> other, V value) {
        for (List<Entry<T>> bucket : byWindow.values()) {
            for (Entry<T> entry : bucket) {
                other.add(entry.text(), value);
            }
        }
    }

    /** Gives each value with the place where its text starts. */
    void find(String line, ObjIntConsumer<T> found) {
        int window = 0;
        for (int at = 0; at < line.length(); at++) {
            window = window(window, line.charAt(at));
            if (filter[hash(window)]) {
                findAt(line, at + 1 - SHORTEST, window, found);
            }
        }
    }

    private void findAt(String line, int start, int window, ObjIntConsumer<T> found) {
        for (Entry<T> entry : byWindow.getOrDefault(window, List.of())) {
            if (line.startsWith(entry.text(), start)) {
                found.accept(entry.value(), start);
            }
        }
    }
}
