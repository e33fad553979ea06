package dev.gatun.solver.base.text;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Reads numbers as C and Fortran programmers type them. A refusal's message goes after the setting's name. */
public final class Numbers {
    /** The most steps that a run may be asked for. */
    public static final long MAX_STEPS = 1_000_000_000_000_000L;

    private static final int MAX_LENGTH = 400;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eEdD][+-]?\\d{1,9})?");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(nan|inf|infinity)");
    private static final Pattern GROUPED = Pattern.compile("[+-]?[\\d.]+([,' _][\\d.]+)+([eE][+-]?\\d+)?");
    /** One thousand to some readers and one to others. */
    private static final Pattern DOTTED_THOUSANDS = Pattern.compile("\\+?[1-9]\\d{0,2}\\.000");

    private Numbers() {}

    /** A whole number from {@code least} to {@code most}. */
    public static long count(String text, long least, long most) {
        String plain = plain(text);
        if (DOTTED_THOUSANDS.matcher(text).matches()) {
            throw refusal(text, "is ambiguous: write " + text.replace(".000", "") + " or " + text.replace(".", ""));
        }
        BigDecimal value = new BigDecimal(plain);
        if (value.compareTo(BigDecimal.valueOf(least)) < 0) {
            throw refusal(text, least == 0 ? "must not be negative" : "must be at least " + least);
        }
        if (value.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw refusal(text, "must be at most " + most);
        }
        if (value.stripTrailingZeros().scale() > 0) {
            throw refusal(text, "must be a whole number");
        }
        return value.signum() == 0 ? 0 : value.longValueExact();
    }

    /** A value small enough that a sum of four stays finite. */
    public static double summable(String text) {
        double value = Double.parseDouble(plain(text));
        if (Double.isInfinite(4 * value)) {
            throw refusal(text, "is so large that a sum of four overflows");
        }
        return value;
    }

    public static double positive(String text) {
        double value = summable(text);
        if (!(value > 0)) {
            throw refusal(text, "must be more than 0");
        }
        return value;
    }

    private static String plain(String text) {
        String ascii = text.replace('\u2212', '-');
        if (ascii.length() > MAX_LENGTH) {
            throw refusal(text, "is too long for a number");
        }
        if (DECIMAL.matcher(ascii).matches()) {
            return ascii.replace('d', 'e').replace('D', 'e');
        }
        if (NOT_FINITE.matcher(ascii).matches()) {
            throw refusal(text, "must be finite");
        }
        if (GROUPED.matcher(ascii).matches()) {
            throw refusal(text, "is ambiguous: write one number with no separators, and a point for decimals");
        }
        throw refusal(text, "is not a number");
    }

    private static IllegalArgumentException refusal(String text, String cause) {
        return new IllegalArgumentException(Text.quoted(text) + " " + cause);
    }
}
