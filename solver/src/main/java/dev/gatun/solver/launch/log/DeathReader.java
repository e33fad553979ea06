package dev.gatun.solver.launch.log;

import dev.gatun.solver.diagnosis.evidence.LastWords;
import dev.gatun.solver.diagnosis.evidence.LastWords.Death;
import dev.gatun.solver.diagnosis.evidence.LastWords.Thrown;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.layer.ErrorGrammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads how ranks ended, in the words of launchers, MPI's and UCX's handlers, and the languages' run-time libraries. */
final class DeathReader {
    private record Rule(Pattern pattern, BiConsumer<DeathReader, Matcher> action) {}

    private static final int MOST_DEATHS = 64;
    private static final int MOST_FRAMES = 64;
    private static final int MOST_COMPLAINTS = 32;
    private static final int MAX_LINE = 1000;

    /** Open MPI's box on an abort, and the ranks' last lines that it may have overtaken. */
    private static final int OVERTAKEN_LINES = 16;

    /** A launcher's message may be wrapped over so many lines. */
    private static final int MOST_LINES = 6;

    /** A line with none of these starts no message, and costs no more. They are as long as may be: programs print "rank" and "error" all the time. */
    private static final List<String> HINTS = List.of(
            "process rank",
            "ignal",
            "Abort",
            "MPI_",
            "MPI routine",
            "PID ",
            "Process name",
            "Traceback",
            "Exception ignored",
            "ssert",
            "terminate",
            "(): ",
            "corruption",
            "At line",
            "CANCELLED",
            "step aborted",
            "forrtl",
            "Fatal Python",
            "Failing at",
            "srun: error",
            "EXIT STRING",
            "Error allocating",
            "Error termination",
            "would exceed",
            "insufficient virtual",
            "runtime error",
            "ERROR STOP",
            "smashing",
            "Segmentation");

    private static final List<String> COMPLAINT_HINTS =
            List.of("rror", "RROR", "atal", "ATAL", "ailed", "AILED", "annot");

    private static final Map<String, Integer> SIGNALS = signals();

    private static final String NAMED = "(" + String.join("|", SIGNALS.keySet()) + ")";
    private static final String RANK = "(?<rank>\\d{1,8})";
    private static final String PID = "(?<pid>\\d{1,9})";
    private static final String NUMBER = "(?<number>\\d{1,3})";
    private static final String HOST = "(?<host>[\\w.-]++)";

    private static final Pattern MPIS_SOURCE =
            Pattern.compile("src/(mpid|mpi|pmi|uc[pst])/|(ompi|opal)/|prov/\\w+/src/");

    private static final List<Rule> RULES = List.of(
            death(Death.How.HANDLER, "\\[" + HOST + ":" + PID + "] Signal: [^(]*+\\(" + NUMBER),
            death(Death.How.HANDLER, "\\[" + HOST + ":" + PID + " *+:[\\d: ]++] Caught signal " + NUMBER),
            death(
                    Death.How.HANDLER,
                    "(?:Program received signal|forrtl: \\w++ \\(\\d++\\):|Fatal Python error:) (?<named>" + NAMED
                            + ")"),
            death(
                    Death.How.SIGNAL,
                    "process rank " + RANK + " with PID " + PID + " on node " + HOST + " exited on signal " + NUMBER),
            death(Death.How.SIGNAL, "srun: error: " + HOST + ": tasks? " + RANK + "[\\d,-]*+: (?<named>" + NAMED + ")"),
            death(
                    Death.How.EXIT,
                    "srun: error: " + HOST + ": tasks? " + RANK + "[\\d,-]*+: Exited with exit code " + NUMBER),
            death(Death.How.EXIT, "Process name: \\[\\S*," + RANK + "] Exit code: " + NUMBER),
            death(
                    Death.How.EXIT,
                    "process rank " + RANK + " with PID " + PID + " on node " + HOST + " exiting improperly"),
            death(
                    Death.How.LISTED,
                    "(?:RANK " + RANK + " )?PID " + PID + " RUNNING AT " + HOST
                            + " = (?:KILLED BY SIGNAL:|EXIT CODE:(?= (?:[46-9]|11|15)\\b)) " + NUMBER),
            death(
                    Death.How.EXIT,
                    "(?:RANK " + RANK + " )?PID " + PID + " RUNNING AT " + HOST
                            + " = EXIT (?:CODE|STATUS): (?!(?:[46-9]|11|15)\\b)" + NUMBER),
            // MPICH may list a rank that it killed itself. This has the bits of all their signals.
            death(Death.How.SIGNAL, "EXIT STRING: (?<named>Segmentation fault)"),
            rule("MPI_ABORT was invoked on rank " + RANK, DeathReader::abortedUnderOpenMpi),
            death(Death.How.ABORT, "application called MPI_Abort\\([^)]*+\\) - process " + RANK),
            rule(
                    "(?:Failing at address:|Segmentation fault: .* at address) (?:0x(\\p{XDigit}{1,16})|\\(nil\\))",
                    (reader, found) -> reader.address = reader.address.or(() ->
                            Optional.of(found.group(1) == null ? 0 : Long.parseUnsignedLong(found.group(1), 16)))),
            rule(
                    "An error occurred in (MPI_\\w++)(?:.*reported by process \\[\\d++," + RANK
                            + "])?.*(?<why>MPI_ERR_\\w++[^*\\[]*|on a NULL communicator)",
                    DeathReader::mpiError),
            rule(
                    "(?:Abort\\(\\d++\\) on node " + RANK
                            + ".*?)?Fatal error in (?:internal_|P?MPI_)(?<call>\\w++): (?<why>[^,]++)",
                    DeathReader::mpiError),
            thrown(
                    Thrown.Kind.MISUSE_OF_MPI,
                    "(Attempting to use an MPI routine.*|The MPI_\\w++\\(\\) function was called \\w++ MPI_\\w++ was invoked)"),
            thrown(
                    Thrown.Kind.NO_MEMORY,
                    "terminate called after throwing an instance of '(std::bad_alloc)|(Error allocating \\d++ bytes|Allocation would exceed memory limit|insufficient virtual memory)"),
            thrown(Thrown.Kind.OWN, "terminate called after throwing an instance of '(.++)"),
            rule(
                    "what\\(\\): ++(.++)",
                    (reader, found) -> reader.thrown = reader.thrown.map(own -> own.line() + 1 < reader.number
                            ? own
                            : new Thrown(
                                    own.kind(),
                                    own.text().replace("'", "") + ": " + reader.hide.apply(found.group(1)),
                                    own.line()))),
            rule("(\\S+):(\\d{1,7}): (.{1,200}?): (Assertion .*failed)", (reader, found) -> {
                reader.frame(
                        "",
                        0,
                        found.group(3).replaceAll("\\(.*", "").replaceAll(".* ", ""),
                        found.group(1),
                        found.group(2));
                reader.threw(
                        MPIS_SOURCE.matcher(found.group(1)).find() ? Thrown.Kind.LIBRARY : Thrown.Kind.OWN,
                        found.group(4));
            }),
            rule(
                    "At line (\\d{1,7}) of file (\\S++)",
                    (reader, found) -> reader.frame("", 0, "", found.group(2), found.group(1))),
            thrown(
                    Thrown.Kind.OWN,
                    "(Fortran runtime error: .++|forrtl: (?:severe \\((?!174)\\d++\\): .++|error \\(\\d++\\): floating (?!point exception).++)|ERROR STOP\\b.*+)"),
            thrown(
                    Thrown.Kind.HEAP_DAMAGED,
                    "((?:free|malloc|realloc|munmap_chunk)\\(\\): .++|double free or corruption.*+|stack smashing detected)"),
            rule(
                    "\\*\\*\\* (?:JOB \\d++ ON \\S++ CANCELLED|STEP \\S++ ON \\S++ CANCELLED AT \\S++ DUE TO)",
                    (reader, _) -> reader.cancelled = true),
            rule("srun: Job step aborted", (reader, _) -> reader.abortedAt = Math.min(reader.abortedAt, reader.number)),
            rule("\\*\\*\\* STEP \\S++ ON \\S++ CANCELLED", (reader, _) -> reader.stepEnded = true));

    /** These start a message that goes on. */
    private static final Pattern WRAPPED =
            Pattern.compile("process rank \\d|Process name: |RUNNING AT|An error occurred in MPI_");

    private static final Pattern MISUSE = Pattern.compile(
            "MPI_ERR_(RANK|TAG|COUNT|TYPE|COMM|BUFFER|TRUNCATE|ROOT|OP|REQUEST|ARG|DIMS|TOPOLOGY|GROUP|WIN|RMA_\\w+)\\b.*|Invalid .*|Message truncated.*");
    private static final Pattern COMPLAINT = Pattern.compile("(?i)\\b(error|fatal|failed|cannot)\\b");

    /** As glibc prints it, as UCX does with debug information, as gfortran does over two lines, and as Python does. */
    private static final Pattern NATIVE = Pattern.compile(
            "\\d]? ++([^\\s(\\[]++)(?:\\(([^+)]*+)(?:\\+0x(\\p{XDigit}{1,15}))?\\))? ?\\[0x(\\p{XDigit}{1,15})]");

    private static final Pattern RESOLVED = Pattern.compile(
            "\\d 0x\\p{XDigit}++ (\\S+)\\(\\) ++(\\S+):(\\d{1,7})|#\\d++ ++0x\\p{XDigit}++ in (\\S++)|^(?:\\S++ )?\\tat (\\S+):(\\d{1,7})");
    private static final Pattern PYTHON = Pattern.compile("File \"([^\"]++)\", line (\\d{1,7}),? in (\\S++)");
    private static final Pattern EXCEPTION =
            Pattern.compile("^(?:\\S{1,40}: ?)??([\\w.]*(?:Error|Exception|Exit|Interrupt|Iteration)\\b(?::.*)?)$");

    private final UnaryOperator<String> hide;
    private final List<Death> deaths = new ArrayList<>();
    private final List<LastWords.Printed> frames = new ArrayList<>();
    private List<LastWords.Printed> earlierFrames = List.of();
    private Optional<Long> address = Optional.empty();
    private Optional<Thrown> thrown = Optional.empty();
    private final Deque<String> complaints = new ArrayDeque<>();
    private boolean cancelled;
    private boolean stepEnded;
    private long abortedAt = Long.MAX_VALUE;

    private long number;
    private String wrapped = "";
    private long wrappedAt;
    private long ignoredUntil;
    private long overtakenUntil;

    /** The last line on which frames are still looked for, and whether those are Python's, outermost first. */
    private long framesUntil;

    private boolean inTraceback;

    /** Open MPI starts each line of a backtrace with its rank's "[host:pid]". Other ranks' lines may come between them. */
    private Optional<String> backtraceLabel = Optional.empty();

    DeathReader(UnaryOperator<String> hide) {
        this.hide = hide;
    }

    private static Map<String, Integer> signals() {
        Map<String, Integer> numbers = new HashMap<>(Map.of("Out Of Memory", Signal.KILL.number));
        for (Signal signal : Signal.values()) {
            numbers.put(signal.printed, signal.number);
            numbers.put("SIG" + signal, signal.number);
        }
        return numbers;
    }

    private static Rule rule(String pattern, BiConsumer<DeathReader, Matcher> action) {
        return new Rule(Pattern.compile(pattern), action);
    }

    private static Rule death(Death.How how, String pattern) {
        return rule(pattern, (reader, found) -> reader.died(how, found));
    }

    private static Rule thrown(Thrown.Kind kind, String pattern) {
        return rule(
                pattern,
                (reader, found) -> reader.threw(kind, found.group(1) == null ? found.group(2) : found.group(1)));
    }

    private static Optional<String> group(Matcher found, String name) {
        return found.namedGroups().containsKey(name) ? Optional.ofNullable(found.group(name)) : Optional.empty();
    }

    static List<String> hints() {
        return Stream.concat(HINTS.stream(), COMPLAINT_HINTS.stream()).toList();
    }

    /** {@code isHinted} is whether it has one of the {@link #hints}. */
    void read(String whole, long lineNumber, boolean isHinted) {
        number = lineNumber;
        String line = whole.length() > MAX_LINE ? whole.substring(0, MAX_LINE) : whole;
        boolean labelled = backtraceLabel.isPresent() && line.contains(backtraceLabel.get());
        if (labelled && line.contains("End of error message")) {
            backtraceLabel = Optional.empty();
        }
        if (number <= framesUntil || labelled) {
            readFrame(line);
        }
        boolean continues = !wrapped.isEmpty() && number < wrappedAt + MOST_LINES;
        if (!continues && !isHinted) {
            return;
        }
        if (!continues && !hasAny(HINTS, line)) {
            noteComplaint(line);
            return;
        }
        if (WRAPPED.matcher(line).find()) {
            wrapped = "";
            wrappedAt = number;
            continues = true;
        }
        String text = continues ? (wrapped + " " + line).replaceAll("\\s++", " ") : line;
        boolean known = false;
        for (Rule rule : RULES) {
            Matcher found = rule.pattern().matcher(text);
            if (found.find()) {
                rule.action().accept(this, found);
                known = true;
            }
        }
        wrapped = continues && !known ? text : "";
        if (line.contains("Error termination. Backtrace")) {
            framesUntil = number + 4;
        }
        if (line.contains("Exception ignored")) {
            // Python goes on after the traceback that follows.
            ignoredUntil = number + 2;
        }
        if (line.contains("Traceback (most recent call last)") && noRankHasSpoken() && number > ignoredUntil) {
            // The last one before the end is the likeliest to be the fatal one, unless it only follows from another.
            earlierFrames = List.copyOf(frames);
            frames.clear();
            inTraceback = true;
            framesUntil = number + 4 * MOST_FRAMES;
        } else if (!known && !continues) {
            noteComplaint(line);
        }
    }

    /** Only the last few are tested in full, and that at the end. */
    private void noteComplaint(String line) {
        if (!hasAny(COMPLAINT_HINTS, line)) {
            return;
        }
        if (deaths.isEmpty()) {
            complaints.addFirst(line);
            if (complaints.size() > MOST_COMPLAINTS) {
                complaints.removeLast();
            }
        } else if (number <= overtakenUntil && mayBeOfFirstToDie(line)) {
            // It counts only if none came before the box.
            complaints.addLast(line);
        }
    }

    private boolean mayBeOfFirstToDie(String line) {
        Optional<Integer> rank = Labels.rank(line);
        return (rank.isEmpty() || rank.equals(deaths.getFirst().rank()))
                && !Labels.isLaunchers(line)
                && !ErrorGrammar.FOLLOWS.matcher(line).find();
    }

    /** On a busy node, mpirun may print this before it has passed on the rank's own last words. */
    private void abortedUnderOpenMpi(Matcher found) {
        overtakenUntil = deaths.isEmpty() ? number + OVERTAKEN_LINES : overtakenUntil;
        died(Death.How.ABORT, found);
    }

    /** A launcher's words may come before a rank's own, or on another stream. */
    private boolean noRankHasSpoken() {
        return deaths.stream().noneMatch(death -> death.how() == Death.How.HANDLER || death.how() == Death.How.ABORT);
    }

    private static boolean hasAny(List<String> hints, String line) {
        for (String hint : hints) {
            if (line.contains(hint)) {
                return true;
            }
        }
        return false;
    }

    private void died(Death.How how, Matcher found) {
        int code = group(found, "number")
                .map(Integer::valueOf)
                .or(() -> group(found, "named").map(SIGNALS::get))
                .orElse(0);
        if (how == Death.How.HANDLER && noRankHasSpoken()) {
            framesUntil = number + 8;
            backtraceLabel = group(found, "pid").map(pid -> "[" + found.group("host") + ":" + pid + "] ");
            inTraceback = false;
            // Those of an exception that was caught long ago.
            frames.removeIf(
                    _ -> thrown.filter(own -> own.line() + MOST_LINES > number).isEmpty());
        }
        if (deaths.size() < MOST_DEATHS) {
            deaths.add(new Death(
                    how,
                    code,
                    group(found, "rank").map(Integer::valueOf),
                    group(found, "host").orElse(""),
                    group(found, "pid").map(Long::valueOf).orElse(0L),
                    number));
        }
    }

    private void mpiError(Matcher found) {
        String why = found.group("why").strip();
        String call = group(found, "call").map(name -> "MPI_" + name).orElseGet(() -> found.group(1));
        threw(
                MISUSE.matcher(why).matches() && !call.startsWith("MPI_Init")
                        ? Thrown.Kind.MISUSE_OF_MPI
                        : Thrown.Kind.LIBRARY,
                call + ": " + why);
        died(Death.How.ABORT, found);
    }

    private void threw(Thrown.Kind kind, String text) {
        if (thrown.isEmpty() || (inTraceback && noRankHasSpoken())) {
            thrown = Optional.of(new Thrown(kind, hide.apply(text), number));
        }
    }

    private void frame(String module, long offset, String function, String file, String line) {
        if (frames.size() < MOST_FRAMES) {
            frames.add(
                    inTraceback ? 0 : frames.size(),
                    new LastWords.Printed(module, offset, Stack.Frame.of(function, file, Integer.parseInt(line))));
            framesUntil = Math.max(framesUntil, number + 4);
        }
    }

    private void readFrame(String line) {
        Matcher found = PYTHON.matcher(line);
        if (found.find()) {
            // The line of the user's that called into a package says more than the package's own.
            frame(
                    Stack.Frame.isOfPythonsLibrary(found.group(1)) ? LastWords.Printed.LIBRARY : "",
                    0,
                    found.group(3),
                    found.group(1),
                    found.group(2));
        } else if (inTraceback && found.usePattern(EXCEPTION).reset().find()) {
            String text = found.group(1);
            if (ErrorGrammar.FOLLOWS.matcher(text).find()) {
                frames.clear();
                frames.addAll(earlierFrames);
                framesUntil = 0;
                inTraceback = false;
                return;
            }
            threw(
                    text.matches("[\\w.]*MemoryError\\b.*") && !text.contains("CUDA")
                            ? Thrown.Kind.NO_MEMORY
                            : text.matches(
                                            "mpi4py\\.MPI\\.Exception: (Other|Unknown|Internal|MPI_ERR_(OTHER|INTERN|UNKNOWN)).*")
                                    ? Thrown.Kind.LIBRARY
                                    : Thrown.Kind.OWN,
                    text);
            framesUntil = 0;
            inTraceback = false;
        } else if (!inTraceback && found.usePattern(NATIVE).reset().find()) {
            frame(
                    found.group(1),
                    Long.parseLong(found.group(found.group(3) == null ? 4 : 3), 16),
                    Objects.requireNonNullElse(found.group(2), ""),
                    "",
                    "0");
        } else if (!inTraceback && found.usePattern(RESOLVED).reset().find()) {
            if (found.group(1) != null) {
                frame(
                        found.group(2).startsWith("/usr/include/")
                                        || found.group(1).matches("(uc[pst]|opal|ompi|mca)_.*")
                                ? LastWords.Printed.LIBRARY
                                : "",
                        0,
                        found.group(1),
                        found.group(2),
                        found.group(3));
            } else if (found.group(4) != null) {
                frame("", 0, found.group(4).replaceFirst("\\?{3}|.*_MOD_", ""), "", "0");
            } else if (!frames.isEmpty()) {
                frame(
                        found.group(5).matches("\\.*/?(\\.\\./)*(sysdeps|libgfortran|signal|nptl|stdlib)/.*")
                                ? LastWords.Printed.LIBRARY
                                : "",
                        0,
                        frames.removeLast().frame().function(),
                        found.group(5),
                        found.group(6));
            }
        }
    }

    LastWords lastWords() {
        // Slurm also ends a step for a rank that has failed, but then it tells of that one too.
        boolean byScancel = stepEnded
                && !deaths.isEmpty()
                && deaths.stream()
                        .allMatch(death -> death.how() == Death.How.SIGNAL && death.number() == Signal.TERM.number);
        // Where one rank has aborted the step, it is Slurm that kills the others.
        boolean exited = deaths.stream().anyMatch(death -> death.how() == Death.How.EXIT);
        return new LastWords(
                deaths.stream()
                        .filter(death -> !(exited
                                && death.line() > abortedAt
                                && death.how() == Death.How.SIGNAL
                                && death.number() == Signal.KILL.number))
                        .toList(),
                address,
                List.copyOf(frames),
                thrown,
                complaints.stream()
                        .filter(line -> COMPLAINT.matcher(line).find() && !line.contains("_ERROR_LOG"))
                        .findFirst()
                        .map(line -> hide.apply(line).strip()),
                cancelled || byScancel);
    }
}
