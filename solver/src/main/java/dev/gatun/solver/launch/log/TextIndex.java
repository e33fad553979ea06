package dev.gatun.solver.launch.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds many texts in a line at once. They are filed by their first four letters, and most letters cost one look at a filter.
 * Add them all before the first search.
 */
final class TextIndex<T> {
    static final int SHORTEST = 4;

    private record Entry<T>(String text, T value) {}

    /** The texts that could start somewhere, going by the letters read so far. Scores start with "NCCL", so the next letters narrow them down. */
    private static final class Candidates<T> {
        private static final int FEW = 2;
        private static final int LETTERS = 128;

        final List<Entry<T>> entries = new ArrayList<>();
        private int longest;

        /** By the next letter's low bits. Each is made when a line first has that letter. */
        private @Nullable Candidates<T> @Nullable [] narrower;

        void add(Entry<T> entry) {
            entries.add(entry);
            longest = Math.max(longest, entry.text().length());
        }

        boolean narrowsAt(int place) {
            return place < longest && entries.size() > FEW;
        }

        Candidates<T> having(int place, char letter) {
            if (narrower == null) {
                narrower = table(LETTERS);
            }
            Candidates<T> own = narrower[letter % LETTERS];
            if (own == null) {
                own = new Candidates<>();
                for (Entry<T> entry : entries) {
                    if (place >= entry.text().length() || entry.text().charAt(place) % LETTERS == letter % LETTERS) {
                        own.add(entry);
                    }
                }
                narrower[letter % LETTERS] = own;
            }
            return own;
        }
    }

    /** The part of a line in which some texts start. */
    static final class Starts {
        private int first;
        private int last = -1;

        /** In rising order. */
        void add(int place) {
            first = last < 0 ? place : first;
            last = place;
        }

        void clear() {
            last = -1;
        }

        boolean any() {
            return last >= 0;
        }
    }

    private static final int FILTER_BITS = 17;
    private static final int TABLE_BITS = 13;

    /** Whether some text has this hash. */
    private final boolean[] filter = new boolean[1 << FILTER_BITS];

    private final @Nullable Candidates<T>[] byWindow = table(1 << TABLE_BITS);
    private final List<Entry<T>> all = new ArrayList<>();

    @SuppressWarnings("unchecked") // Java has no arrays of generic types.
    private static <T> @Nullable Candidates<T>[] table(int size) {
        return (Candidates<T>[]) new Candidates<?>[size];
    }

    /** The low bytes of the last four letters. */
    private static int window(int before, char next) {
        return (before << Byte.SIZE) | (next & 0xFF);
    }

    private static int hash(int window, int bits) {
        return (window * 0x9E3779B1) >>> (Integer.SIZE - bits);
    }

    void add(String text, T value) {
        int window = 0;
        for (int at = 0; at < SHORTEST; at++) {
            window = window(window, text.charAt(at));
        }
        filter[hash(window, FILTER_BITS)] = true;
        Candidates<T> own = byWindow[hash(window, TABLE_BITS)];
        if (own == null) {
            own = new Candidates<>();
            byWindow[hash(window, TABLE_BITS)] = own;
        }
        Entry<T> entry = new Entry<>(text, value);
        own.add(entry);
        all.add(entry);
    }

    /** Files each of its texts in another too, for one value. */
    <V> void addTo(TextIndex<V> other, V value) {
        for (Entry<T> entry : all) {
            other.add(entry.text(), value);
        }
    }

    /** Gives each value with the place where its text starts: by those places, and then in the order of adding. */
    void find(String line, ObjIntConsumer<T> found) {
        find(line, 0, line.length(), found);
    }

    /** Likewise, where an earlier search has shown that they start. */
    void find(String line, Starts starts, ObjIntConsumer<T> found) {
        if (starts.any()) {
            find(line, starts.first, starts.last + SHORTEST, found);
        }
    }

    private void find(String line, int from, int to, ObjIntConsumer<T> found) {
        int window = 0;
        for (int at = from; at < to; at++) {
            window = window(window, line.charAt(at));
            if (filter[hash(window, FILTER_BITS)] && at + 1 - SHORTEST >= from) {
                findAt(line, at + 1 - SHORTEST, window, found);
            }
        }
    }

    private void findAt(String line, int start, int window, ObjIntConsumer<T> found) {
        Candidates<T> left = byWindow[hash(window, TABLE_BITS)];
        if (left == null) {
            return;
        }
        for (int place = SHORTEST; left.narrowsAt(place) && start + place < line.length(); place++) {
            left = left.having(place, line.charAt(start + place));
        }
        for (int i = 0; i < left.entries.size(); i++) {
            Entry<T> entry = left.entries.get(i);
            if (line.startsWith(entry.text(), start)) {
                found.accept(entry.value(), start);
            }
        }
    }
}
