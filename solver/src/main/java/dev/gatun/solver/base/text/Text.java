package dev.gatun.solver.base.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Values as people read them, the same in every locale. */
public final class Text {
    private static final List<String> BYTE_UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

    private Text() {}

    /** Three significant digits, or all of them before the point. */
    public static String figure(double value) {
        if (Math.abs(value) >= 100 || !Double.isFinite(value)) {
            return Long.toString(Math.round(value));
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Three significant digits, with an exponent if it is very large or small. */
    public static String brief(double value) {
        return Double.isFinite(value)
                ? exact(BigDecimal.valueOf(value).round(new MathContext(3)).doubleValue())
                : exact(value);
    }

    /** A number that reads back as the same double, with no idle ".0". */
    public static String exact(double value) {
        return Double.toString(value)
                .replace(".0E", "E")
                .replaceFirst("\\.0$", "")
                .toLowerCase(Locale.ROOT);
    }

    public static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    public static String bytes(double bytes) {
        int unit = 0;
        for (; bytes >= 1000 && unit < BYTE_UNITS.size() - 1; unit++) {
            bytes /= 1000;
        }
        return figure(bytes) + " " + BYTE_UNITS.get(unit);
    }

    public static String duration(double seconds) {
        long whole = Math.round(seconds);
        if (whole >= 3600) {
            return whole / 3600 + " h " + whole % 3600 / 60 + " min";
        }
        if (whole >= 100) {
            return whole / 60 + " min " + whole % 60 + " s";
        }
        if (seconds >= 1 || seconds == 0) {
            return figure(seconds) + " s";
        }
        return seconds >= 1e-3 ? figure(seconds * 1e3) + " ms" : figure(seconds * 1e6) + " us";
    }

    /** An enum constant as options and reports spell it. */
    public static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** As in "1 rank" and "2 ranks". */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** As in "0-3,8". */
    public static String ranges(Collection<Integer> numbers) {
        Integer[] sorted = new TreeSet<>(numbers).toArray(new Integer[0]);
        StringJoiner text = new StringJoiner(",");
        int first = 0;
        for (int last = 0; last < sorted.length; last++) {
            if (last + 1 == sorted.length || sorted[last + 1] > sorted[last] + 1) {
                text.add(first == last ? "" + sorted[first] : sorted[first] + "-" + sorted[last]);
                first = last + 1;
            }
        }
        return text.toString();
    }

    /** Text from outside, with the characters that could drive a terminal or forge a line spelt out. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    safe.append(String.format(Locale.ROOT, "\\u%04x", c));
                default -> safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    /** Text from outside, in quotes, and cut short if it is long. */
    public static String quoted(String text) {
        return "'" + printable(text.length() > 60 ? text.substring(0, 57) + "..." : text) + "'";
    }

    /** As C's %g with so many digits, for output that imitates a C program's. */
    public static String general(double value, int digits) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
        }
        BigDecimal rounded =
                new BigDecimal(value).round(new MathContext(digits)).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent >= -4 && exponent < digits) {
            return rounded.toPlainString();
        }
        String mantissa = rounded.scaleByPowerOfTen(-exponent).toPlainString();
        return String.format(Locale.ROOT, "%se%+03d", mantissa, exponent);
    }
}
