package dev.gatun.solver.launch.log;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.IndexedFault;
import dev.gatun.solver.diagnosis.faults.program.JobFailed;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Looks for the faults' error texts and those of known issues. It keeps one line for each, however long the output. */
final class Sightings {
    /** {@code symptom} takes what each * of the text has matched. It is asked only once that has been seen. */
    record Subject(List<String> texts, Function<List<String>, Symptom> symptom) {}

    /** {@code isCondition} is whether it is one of the texts that must be somewhere in the log too. */
    record Needle(Subject subject, List<String> pieces, boolean isCondition) {
        int letters() {
            return String.join("", pieces).length();
        }
    }

    private static final class Seen {
        final Log.Sighting first;
        final int letters;
        long count = 1;
        long lastLine;

        Seen(Log.Sighting first, int letters) {
            this.first = first;
            this.letters = letters;
            lastLine = first.number();
        }
    }

    private static final int MAX_QUOTE = 300;
    private static final int MAX_SPAN = 1000;
    private static final int BEFORE_TEXT = 40;
    private static final int MAX_CAPTURE = 120;

    final TextIndex<Needle> index = new TextIndex<>();
    private final IdentityHashMap<Subject, Seen> seen = new IdentityHashMap<>();
    private final Set<Subject> met = Collections.newSetFromMap(new IdentityHashMap<>());
    private final UnaryOperator<String> hide;
    private boolean harmless;

    Sightings(UnaryOperator<String> hide, List<IndexedIssue> issues) {
        this.hide = hide;
        for (IndexedFault entry : Faults.INDEX) {
            for (int at = 0; at < entry.texts.size(); at++) {
                int number = at;
                file(
                        new Subject(
                                entry.texts.get(at),
                                _ -> entry.fault().symptoms().get(number)),
                        List.of());
            }
        }
        issues.forEach(issue ->
                file(new Subject(issue.texts(), captured -> issue.whole().symptom(captured)), issue.with()));
    }

    private void file(Subject subject, List<String> conditions) {
        subject.texts().forEach(text -> file(subject, text, false));
        conditions.forEach(text -> file(subject, text, true));
        if (conditions.isEmpty()) {
            met.add(subject);
        }
    }

    private void file(Subject subject, String text, boolean isCondition) {
        if (!text.startsWith("!")) {
            List<String> pieces = text.indexOf('*') < 0 ? List.of(text) : List.of(text.split("\\*", -1));
            index.add(pieces.getFirst(), new Needle(subject, pieces, isCondition));
        }
    }

    /** Says whether the line is known to do no harm. */
    boolean read(String line, long number, TextIndex.Starts starts) {
        harmless = false;
        index.find(line, starts, (needle, at) -> consider(needle, line, at, number, false));
        return harmless;
    }

    /** A message that was joined from several lines counts only for what those did not show. */
    void readJoined(String text, long number) {
        index.find(text, (needle, at) -> consider(needle, text, at, number, true));
    }

    private void consider(Needle needle, String line, int at, long number, boolean isJoined) {
        Seen before = seen.get(needle.subject());
        boolean counted = before != null && (before.lastLine == number || isJoined);
        if ((needle.isCondition() || !counted) && captures(line, at, needle).isPresent()) {
            note(needle, line, at, number);
        }
    }

    /** Within a bounded span, so that a line of one text repeated takes no longer than any other. */
    private static Optional<List<String>> captures(String line, int start, Needle needle) {
        List<String> captured = new ArrayList<>();
        int end = Math.min(line.length(), start + MAX_SPAN);
        int from = start + needle.pieces().getFirst().length();
        for (String piece : needle.pieces().subList(1, needle.pieces().size())) {
            int at = from > end ? -1 : line.indexOf(piece, from, end);
            if (at < 0) {
                return Optional.empty();
            }
            captured.add(line.substring(from, Math.min(at, from + MAX_CAPTURE)).strip());
            from = at + piece.length();
        }
        return Optional.of(captured);
    }

    private void note(Needle needle, String line, int at, long number) {
        Subject subject = needle.subject();
        if (needle.isCondition()) {
            met.add(subject);
            return;
        }
        if (subject.texts().stream().anyMatch(text -> text.startsWith("!") && line.contains(text.substring(1)))) {
            return;
        }
        Seen own = seen.get(subject);
        if (own == null) {
            own = new Seen(sighting(needle, line, at, number), needle.letters());
            seen.put(subject, own);
        } else {
            own.count++;
            own.lastLine = number;
        }
        harmless |= own.first.symptom().severity() != ERROR;
    }

    /** It has nothing of the line that must be hidden. */
    private Log.Sighting sighting(Needle needle, String line, int at, long number) {
        String hidden = hide.apply(line);
        int shown = hidden.equals(line) ? at : hidden.indexOf(needle.pieces().getFirst());
        Optional<List<String>> inHidden = shown < 0 ? Optional.empty() : captures(hidden, shown, needle);
        List<String> captured =
                inHidden.orElseGet(() -> stillShown(captures(line, at, needle).orElseThrow(), hidden, needle));
        return new Log.Sighting(needle.subject().symptom().apply(captured), quote(hidden, shown), number, 1);
    }

    /** For a line in which a word of the text itself was hidden, since some variable has it as its value. */
    private static List<String> stillShown(List<String> captured, String hidden, Needle needle) {
        return IntStream.range(0, captured.size())
                .mapToObj(at ->
                        hidden.contains(needle.pieces().get(at) + captured.get(at)) ? captured.get(at) : Secrets.HIDDEN)
                .toList();
    }

    /** The part of a long line that lies round this place. */
    static String quote(String line, int at) {
        int from = line.length() > MAX_QUOTE ? Math.max(0, at - BEFORE_TEXT) : 0;
        int to = Math.min(line.length(), from + MAX_QUOTE);
        return (from > 0 ? "..." : "")
                + line.substring(from, to).replace('\t', ' ').strip()
                + (to < line.length() ? "..." : "");
    }

    /** Where a known issue shares a line with another cause, the one with more of its text there is the more particular. */
    private static boolean outranks(Seen one, Seen other) {
        Symptom own = one.first.symptom();
        Symptom its = other.first.symptom();
        return one != other
                && one.first.number() == other.first.number()
                && own.weight() == its.weight()
                && (own.finding().isPresent() || its.finding().isPresent())
                && (one.letters > other.letters
                        || (one.letters == other.letters && own.finding().isEmpty()));
    }

    /** Those that tell most come first, and then the earliest. */
    List<Log.Sighting> all() {
        List<Symptom> unexplained = Faults.of(JobFailed.class).symptoms();
        List<Seen> all =
                seen.keySet().stream().filter(met::contains).map(seen::get).toList();
        return all.stream()
                .filter(own -> all.stream().noneMatch(rival -> outranks(rival, own)))
                .map(one -> new Log.Sighting(one.first.symptom(), one.first.line(), one.first.number(), one.count))
                .sorted(Comparator.comparing(
                                (Log.Sighting sighting) -> sighting.symptom().weight())
                        .thenComparing(sighting -> sighting.symptom().severity())
                        .thenComparing(sighting -> unexplained.contains(sighting.symptom()))
                        .thenComparingLong(Log.Sighting::number)
                        .thenComparing(sighting -> sighting.symptom().cause()))
                .toList();
    }
}
