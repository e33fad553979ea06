package dev.gatun.solver.launch.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Finds many texts in a line at once. They are filed by a hash of their first four letters, so most letters cost one look-up. */
final class TextIndex<T> {
    static final int SHORTEST = 4;

    private record Entry<T>(String text, T value) {}

    private static final int HASH_BITS = 16;

    /** For each hash, its place in {@code buckets}; the first of those is empty. */
    private final char[] places = new char[1 << HASH_BITS];

    private final List<List<Entry<T>>> buckets = new ArrayList<>(List.of(List.of()));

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
        int hash = hash(window);
        if (places[hash] == 0) {
            places[hash] = (char) buckets.size();
            buckets.add(new ArrayList<>());
        }
        buckets.get(places[hash]).add(new Entry<>(text, value));
    }

    /** Files each of its texts in another too, for one value. */
    <V> void addTo(TextIndex<V> other, V value) {
        for (List<Entry<T>> bucket : buckets) {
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
            int place = places[hash(window)];
            if (place != 0) {
                findAt(line, at + 1 - SHORTEST, buckets.get(place), found);
            }
        }
    }

    private void findAt(String line, int start, List<Entry<T>> bucket, ObjIntConsumer<T> found) {
        for (Entry<T> entry : bucket) {
            if (line.startsWith(entry.text(), start)) {
                found.accept(entry.value(), start);
            }
        }
    }
}
