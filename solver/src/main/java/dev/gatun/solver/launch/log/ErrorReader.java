package dev.gatun.solver.launch.log;

import dev.gatun.solver.diagnosis.evidence.FirstError;
import dev.gatun.solver.diagnosis.evidence.Speaker;
import dev.gatun.solver.diagnosis.layer.ErrorGrammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a log's first real error by the {@link ErrorGrammar}, among the echoes of the other ranks. */
final class ErrorReader {
    /** {@code place} counts only the lines that are no chatter. Where it is only a heading, its {@code reason} follows it. */
    private record Doubt(FirstError error, long place, boolean isFaint, boolean mayEndALog, StringBuilder reason) {
        /** For how many lines it may be the start of a later failure. */
        int reach(FirstError later) {
            boolean own = error.speaker() == Speaker.PROGRAM;
            if (isFaint) {
                return later.isEcho() || (!own && later.speaker() == error.speaker()) ? JUST_BEFORE : -1;
            }
            if (later.isEcho() || !own) {
                return NEAR;
            }
            return switch (later.speaker()) {
                case PROGRAM, SHELL, LINKER -> JUST_BEFORE;
                default -> 0;
            };
        }
    }

    private static final Pattern HEADING = Pattern.compile("(:|(?i:error|called)|ERROR in \\S+( \\S+)?)[\\s*!#=-]*+$");

    private static final int MAX_LINE = 2000;
    private static final int MOST_BOX_LINES = 40;
    private static final int MOST_MORE_LINES = 40;

    private static final int NEAR = 40;

    private static final int JUST_BEFORE = 5;
    private static final int EXCERPT = 10;

    final TextIndex<Integer> hints = new TextIndex<>();
    private final BitSet hinted = new BitSet();
    private final UnaryOperator<String> hide;
    private final ObjLongConsumer<String> boxes;
    private final Deque<Doubt> doubts = new ArrayDeque<>();
    private final List<String> box = new ArrayList<>();
    private Optional<FirstError> error = Optional.empty();
    private Optional<FirstError> echo = Optional.empty();
    private Optional<FirstError> lastWord = Optional.empty();
    private String more = "";
    private long moreUntil;
    private boolean awaitsReason;
    private long boxStart = -1;
    private long place;
    private long ignoredUntil;

    /** {@code boxes} gets the text of each of Open MPI's, as one line. */
    ErrorReader(UnaryOperator<String> hide, ObjLongConsumer<String> boxes) {
        this.hide = hide;
        this.boxes = boxes;
        for (int at = 0; at < ErrorGrammar.FORMS.size(); at++) {
            for (String hint : ErrorGrammar.FORMS.get(at).hints) {
                hints.add(hint, at);
            }
        }
    }

    /** {@code starts} is where it has any of the {@link #hints}. */
    void read(String whole, long number, TextIndex.Starts starts, boolean isKnownHarmless) {
        String line = whole.length() > MAX_LINE ? whole.substring(whole.length() - MAX_LINE) : whole;
        readBox(line, number);
        if (number <= moreUntil) {
            readMore(Labels.bare(line));
        }
        if (error.isPresent() || line.isBlank()) {
            return;
        }
        if (!doubts.isEmpty()
                && place - doubts.getLast().place() <= NEAR / 4
                && ErrorGrammar.SUCCESS.matcher(line).find()) {
            // Another rank's success says nothing of a layer's error.
            doubts.removeIf(doubt -> doubt.error().speaker() == Speaker.PROGRAM);
        }
        if (!doubts.isEmpty()
                && place == doubts.getLast().place()
                && HEADING.matcher(doubts.getLast().error().text()).find()) {
            doubts.getLast()
                    .reason()
                    .append(
                            doubts.getLast().reason().isEmpty() && line.matches(".*[a-z]{3}.*")
                                    ? Labels.bare(line)
                                    : "");
        }
        hinted.clear();
        if (starts.any()) {
            int cut = whole.length() - line.length();
            hints.find(whole, starts, (form, at) -> {
                if (at >= cut) {
                    hinted.set(form);
                }
            });
        }
        if (hinted.isEmpty()) {
            place++;
            return;
        }
        // Python goes on after these.
        ignoredUntil = line.contains("Exception ignored") ? number + NEAR : ignoredUntil;
        if (ErrorGrammar.FORMS.get(hinted.nextSetBit(0)).isChatter()) {
            return;
        }
        String text = Labels.bare(line);
        Optional<ErrorGrammar.Form> form = hinted.stream()
                .mapToObj(ErrorGrammar.FORMS::get)
                .filter(one -> one.fits(text))
                .findFirst();
        if (form.isEmpty() || form.get().grade != ErrorGrammar.Grade.HARMLESS) {
            place++;
        }
        if (form.isPresent() && !isKnownHarmless && !(form.get().speaker == Speaker.PYTHON && number < ignoredUntil)) {
            take(ErrorGrammar.behind(form.get().speaker, text), form.get().grade, line, text, number);
        }
    }

    private void readBox(String line, long number) {
        boolean edge = line.stripTrailing().endsWith("----------")
                && ErrorGrammar.BOX.matcher(Labels.bare(line)).matches();
        if (boxStart >= 0 && (edge ? !box.isEmpty() : box.size() == MOST_BOX_LINES)) {
            // Programs draw such lines too, and go on for pages.
            closeBox(edge);
        } else if (edge) {
            boxStart = number + 1;
        } else if (boxStart >= 0 && !line.isBlank()) {
            box.add(Labels.bare(line));
        }
    }

    private void closeBox(boolean isMessage) {
        String text = String.join(" ", box).replaceAll("\\s+", " ");
        long start = boxStart;
        box.clear();
        boxStart = -1;
        boxes.accept(text, start);
        if (!isMessage) {
            return;
        }
        ErrorGrammar.Grade grade = ErrorGrammar.ofBox(text);
        // Its own lines may look like others' errors.
        doubts.removeIf(doubt -> doubt.error().number() >= start);
        if (grade == ErrorGrammar.Grade.ERROR
                && error.filter(own -> own.number() >= start && own.speaker() == Speaker.SHELL)
                        .isPresent()) {
            error = Optional.empty();
        }
        if (error.isEmpty()) {
            take(Speaker.OPEN_MPI, grade, text, text, start);
        }
    }

    /** The reason for some errors follows on lines of its own. */
    private void readMore(String text) {
        Matcher frame = ErrorGrammar.STACK_FRAME.matcher(text);
        Matcher petsc = ErrorGrammar.PETSC_PARTICULARS.matcher(text);
        if (ErrorGrammar.REASON_FOLLOWS.matcher(text).matches()) {
            awaitsReason = true;
        } else if (petsc.matches()
                && !error.orElseThrow().text().endsWith(text)
                && error.orElseThrow().text().contains("PETSC ERROR")) {
            more = petsc.group(1);
            moreUntil = 0;
        } else if (awaitsReason && !text.isEmpty()) {
            more = text;
            moreUntil = 0;
        } else if (frame.matches() && frame.group(1) != null) {
            more = frame.group(1).strip().isEmpty() ? more : frame.group(1);
        } else if (text.equals("what():")) {
            // Its message follows, and may be a layer's error.
            lastWord = error;
            error = Optional.empty();
            moreUntil = 0;
        } else if (text.matches("what\\(\\):.*|.*\\*\\*\\* MPI_ERR_.*")
                || (more.isEmpty()
                        && !text.isEmpty()
                        && error.orElseThrow().text().matches(".*(error|Error|:)$"))) {
            more = more.isEmpty() ? text : more;
        }
    }

    private void take(Speaker speaker, ErrorGrammar.Grade grade, String line, String text, long number) {
        if (grade == ErrorGrammar.Grade.HARMLESS) {
            return;
        }
        boolean follows = grade == ErrorGrammar.Grade.ECHO
                || ErrorGrammar.FOLLOWS.matcher(text).find();
        boolean faint = grade == ErrorGrammar.Grade.FAINT;
        boolean inDoubt = faint || grade == ErrorGrammar.Grade.DOUBTFUL;
        if (inDoubt && (follows || doubts.size() > NEAR)) {
            doubts.removeIf(doubt -> place - doubt.place() > NEAR);
            if (follows || doubts.size() > NEAR) {
                return;
            }
        }
        FirstError found = new FirstError(speaker, line, number, Labels.rank(line), Labels.host(line), follows);
        if (inDoubt) {
            doubts.add(new Doubt(
                    found, place, faint, ErrorGrammar.LAST_WORD.matcher(text).find(), new StringBuilder()));
            return;
        }
        Optional<Doubt> earlier = doubts.stream()
                .filter(doubt -> place - doubt.place() <= doubt.reach(found))
                .min(Comparator.comparing(Doubt::isFaint));
        doubts.clear();
        echo = follows ? echo.or(() -> Optional.of(found)) : echo;
        error = earlier.map(this::adopt).or(() -> follows ? Optional.empty() : Optional.of(found));
        moreUntil = error.isPresent() && earlier.isEmpty() ? number + MOST_MORE_LINES : 0;
    }

    private FirstError adopt(Doubt doubt) {
        more = doubt.reason().toString();
        return doubt.error();
    }

    /** A file ends here. {@code mayEndInDoubt} is false where its last lines may be a script's. */
    void end(boolean mayEndInDoubt) {
        if (!box.isEmpty()) {
            closeBox(true);
        }
        boxStart = -1;
        moreUntil = 0;
        List<Doubt> grave = doubts.stream()
                .filter(doubt -> doubt.mayEndALog()
                        || (place <= EXCERPT
                                && (doubt.isFaint() ? ErrorGrammar.PLAIN_IN_AN_EXCERPT : ErrorGrammar.IN_AN_EXCERPT)
                                        .matcher(doubt.error().text())
                                        .find())
                        || (doubt.place() == place
                                && ErrorGrammar.PARTING_COMPLAINT
                                        .matcher(Labels.bare(doubt.error().text()))
                                        .lookingAt())
                        || (echo.isPresent() && !doubt.isFaint()))
                .toList();
        // A program's last error is often only a summary of one before it.
        boolean endsInOne =
                mayEndInDoubt && !grave.isEmpty() && place - grave.getLast().place() <= NEAR / 4;
        lastWord = lastWord.or(() -> grave.stream()
                .filter(doubt -> endsInOne && place - doubt.place() <= NEAR)
                .findFirst()
                .map(doubt -> error.isEmpty() ? adopt(doubt) : doubt.error()));
        doubts.clear();
    }

    Optional<FirstError> first() {
        return error.or(() -> lastWord)
                .or(() -> echo)
                .map(own -> new FirstError(
                        ErrorGrammar.behind(own.speaker(), more),
                        Sightings.quote(hide.apply(own.text()), 0)
                                + (more.isEmpty() ? "" : " ... " + Sightings.quote(hide.apply(more), 0)),
                        own.number(),
                        own.rank(),
                        own.host(),
                        own.isEcho()));
    }
}
