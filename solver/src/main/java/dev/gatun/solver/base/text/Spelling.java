package dev.gatun.solver.base.text;

import java.util.Collection;
import java.util.Optional;

/** Tells what a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The nearest of the names, if a slip or two would make this word of it. */
    public static Optional<String> meant(String word, Collection<String> names) {
        int slips = word.length() < 12 ? 1 : 2;
        String nearest = null;
        for (String name : names) {
            int own = Math.abs(name.length() - word.length()) > slips ? slips + 1 : distance(word, name);
            if (own < slips || (own == slips && (nearest == null || name.compareTo(nearest) < 0))) {
                nearest = name;
                slips = own;
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** How many letters must be added, dropped, changed or swapped with their neighbours. */
    public static int distance(String one, String other) {
        int[][] cost = new int[one.length() + 1][other.length() + 1];
        for (int i = 0; i <= one.length(); i++) {
            for (int j = 0; j <= other.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                cost[i][j] = Math.min(
                        Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                        cost[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1));
                if (i > 1
                        && j > 1
                        && one.charAt(i - 1) == other.charAt(j - 2)
                        && one.charAt(i - 2) == other.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[one.length()][other.length()];
    }
}
