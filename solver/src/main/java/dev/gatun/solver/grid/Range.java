package dev.gatun.solver.grid;

/** The least and the greatest of some values. */
public record Range(double low, double high) {
    public static final Range EMPTY = new Range(Double.MAX_VALUE, -Double.MAX_VALUE);

    public Range with(double value) {
        return with(new Range(value, value));
    }

    public Range with(Range other) {
        return new Range(Math.min(low, other.low), Math.max(high, other.high));
    }

    public double magnitude() {
        return Math.max(Math.abs(low), Math.abs(high));
    }
}
