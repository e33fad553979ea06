package dev.gatun.solver.problem;

/** Rows {@code first} to {@code end - 1} of a block. */
public record Rows(int first, int end) {
    public int count() {
        return end - first;
    }

    /** One of {@code parts} nearly equal shares. */
    public Rows share(int part, int parts) {
        return new Rows(boundary(part, parts), boundary(part + 1, parts));
    }

    private int boundary(int part, int parts) {
        return first + (int) ((long) count() * part / parts);
    }
}
