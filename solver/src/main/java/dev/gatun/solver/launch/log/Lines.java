package dev.gatun.solver.launch.log;

import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;

/** Streams lines in bounded memory. */
public final class Lines {
    /** The rest of a longer line comes as further pieces. */
    private static final int MAX_LENGTH = 1 << 16;

    /** Each piece starts with so much of the last, so that no text is cut in two. */
    private static final int OVERLAP = 512;

    /** A terminal's, also as a ticket shows them that has lost the escape. */
    private static final Pattern COLOURS = Pattern.compile("\\e\\[[\\d;?]*[A-Za-z]|\\^\\[\\[[\\d;]*[mK]");

    /** {@code number} counts from 1. */
    public interface Receiver {
        void line(String text, long number);
    }

    private Lines() {}

    /** A line ends with LF, CRLF, or the lone CR of a progress bar. */
    public static void forEach(Reader in, Receiver receiver) throws IOException {
        char[] buffer = new char[MAX_LENGTH];
        long number = 1;
        int held = 0;
        boolean afterReturn = false;
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer, held, buffer.length - held)) {
            int start = 0;
            int end = held + count;
            for (int at = lineEnd(buffer, held, end); at < end; at = lineEnd(buffer, at + 1, end)) {
                if (!afterReturn || at > start || buffer[at] == '\r') {
                    receiver.line(new String(buffer, start, at - start), number++);
                }
                start = at + 1;
                afterReturn = buffer[at] == '\r';
            }
            if (end - start == buffer.length) {
                receiver.line(new String(buffer), number);
                start = end - OVERLAP;
            }
            held = end - start;
            System.arraycopy(buffer, start, buffer, 0, held);
        }
        if (held > 0) {
            receiver.line(new String(buffer, 0, held), number);
        }
    }

    /** Without colours, and without the hard spaces of a log that was pasted from a ticket. */
    static String plain(String printed) {
        String bare = printed.indexOf('\033') >= 0 || printed.indexOf('^') >= 0
                ? COLOURS.matcher(printed).replaceAll("")
                : printed;
        // replace is much slower than indexOf to find nothing.
        return bare.indexOf('\u00A0') >= 0 ? bare.replace('\u00A0', ' ') : bare;
    }

    /** Gives {@code end} if there is none before it. */
    private static int lineEnd(char[] buffer, int from, int end) {
        int at = from;
        while (at < end && (buffer[at] > '\r' || (buffer[at] != '\n' && buffer[at] != '\r'))) {
            at++;
        }
        return at;
    }
}
