package dev.gatun.solver.launch.log;

import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.launch.log.TextIndex.Starts;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads a job's output a line at a time, in bounded memory. */
public final class LogReader {
    /** What a program that uses CUDA prints. An MPI that merely could names libcuda and its own plug-ins. */
    private static final Pattern USES_CUDA = Pattern.compile(
            "libcudart|\\bcuda(:\\d|[A-Z][a-z])|\\b(CUDA|cuda) (device|memory|buffer)|remote protocol for.{0,200}cuda|NVIDIA [A-Z]+\\d");

    /** So that few lines need the pattern. */
    private static final List<String> CUDA_HINTS = List.of("cuda", "CUDA", "NVIDIA");

    /** A line with one of these quotes an error that the program went on from. */
    private static final List<String> SURVIVED = List.of("skipping batch", " PASSED");

    private final Sightings sightings;
    private final DeathReader deaths;
    private final Optional<ErrorReader> errors;

    /** Each reader looks only where a line has one of its texts. One pass over the line finds those places. */
    private final TextIndex<Starts> hints = new TextIndex<>();

    private final Starts ofSurvival = new Starts();
    private final Starts ofDeath = new Starts();
    private final Starts ofCuda = new Starts();
    private final Starts ofSymptom = new Starts();
    private final Starts ofError = new Starts();
    private final Starts[] allStarts = {ofSurvival, ofDeath, ofCuda, ofSymptom, ofError};
    private long lines;
    private boolean cuda;
    private boolean readsDeaths = true;

    /** For a trial, which goes by the faults' own texts alone. {@code hide} takes out of a line what must not be quoted. */
    public LogReader(UnaryOperator<String> hide) {
        this(hide, List.of(), false);
    }

    /** For the output of the user's own program. */
    public LogReader(UnaryOperator<String> hide, List<IndexedIssue> issues) {
        this(hide, issues, true);
    }

    private LogReader(UnaryOperator<String> hide, List<IndexedIssue> issues, boolean readsErrors) {
        sightings = new Sightings(hide, issues);
        deaths = new DeathReader(hide);
        errors = readsErrors ? Optional.of(new ErrorReader(hide, sightings::readJoined)) : Optional.empty();
        SURVIVED.forEach(text -> hints.add(text, ofSurvival));
        DeathReader.hints().forEach(text -> hints.add(text, ofDeath));
        CUDA_HINTS.forEach(text -> hints.add(text, ofCuda));
        sightings.index.addTo(hints, ofSymptom);
        errors.ifPresent(own -> own.hints.addTo(hints, ofError));
    }

    public void read(String printed, long number) {
        readPlain(Lines.plain(printed), number);
    }

    synchronized void readPlain(String line, long number) {
        lines++;
        // set -x shows commands, which may quote any error.
        if (errors.isPresent() && line.startsWith("+") && line.matches("\\++ (echo|printf|grep|\\[).*")) {
            return;
        }
        for (Starts starts : allStarts) {
            starts.clear();
        }
        hints.find(line, Starts::add);
        if (errors.isPresent() && ofSurvival.any()) {
            return;
        }
        if (readsDeaths) {
            deaths.read(line, number, ofDeath.any());
        }
        cuda = cuda || (ofCuda.any() && USES_CUDA.matcher(line).find());
        boolean harmless = ofSymptom.any() && sightings.read(line, number, ofSymptom);
        if (errors.isPresent()) {
            errors.get().read(line, number, ofError, harmless);
        }
    }

    /** A file ends here. It may be a script, whose last lines then show nothing. */
    synchronized void end(boolean mayBeScript) {
        errors.ifPresent(own -> own.end(!mayBeScript));
    }

    /** Whatever dies from now on dies of being ended, as a launcher that crashes on its way out does. */
    public synchronized void ignoreFurtherDeaths() {
        readsDeaths = false;
    }

    public synchronized long lines() {
        return lines;
    }

    public synchronized Log log() {
        return new Log(sightings.all(), cuda, deaths.lastWords(), errors.flatMap(ErrorReader::first));
    }
}
