package dev.gatun.solver.launch.log;

import dev.gatun.solver.base.files.TextFile;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.layer.ErrorGrammar;
import dev.gatun.solver.launch.line.JobScript;
import dev.gatun.solver.rank.probe.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** Reads the files of one job, whose logs count as one: a file, a folder with a log for each rank, or what the scheduler names. */
final class JobFiles {
    /** Slurm's own limit on a script. */
    private static final int MAX_SCRIPT_LENGTH = 4 << 20;

    private static final int MAX_DEPTH = 4;
    private static final int MOST_FILES = 100_000;

    /** In a file that starts as a script, these lines are still the script's, and may quote any error. */
    private static final Pattern SOURCE =
            Pattern.compile("\\s*#.*|(.*[\\s;&|({])?(echo|printf|grep|die|print)[\\s(].*|\\s*\\w+=.*");

    final List<String> skipped = new ArrayList<>();
    final EarlierReport earlier = new EarlierReport();
    private final Supplier<List<IndexedIssue>> issues;
    private final Consumer<List<Path>> listed;
    private final BiConsumer<String, String> scripts;

    /** By the number that each file's first line has in the one log, less one. */
    private final TreeMap<Long, String> names = new TreeMap<>();

    private @Nullable LogReader log;
    private boolean isOneFile;
    private long lastLine;
    private boolean hasPlainLog;
    private String lastWords = "";

    /** {@code listed} gets a folder's files before any is read, and {@code scripts} the name and the text of each file that has commands. */
    JobFiles(Supplier<List<IndexedIssue>> issues, Consumer<List<Path>> listed, BiConsumer<String, String> scripts) {
        this.issues = issues;
        this.listed = listed;
        this.scripts = scripts;
    }

    void read(List<Path> paths) {
        isOneFile = paths.size() == 1 && !isFolder(paths.getFirst());
        for (Path path : paths) {
            if (isFolder(path)) {
                readFolder(path);
            } else {
                readNamed(path);
            }
        }
    }

    private static boolean isFolder(Path path) {
        return Files.isDirectory(path) && !path.toString().equals("-");
    }

    private void readFolder(Path path) {
        try (Stream<Path> all = Files.find(path.resolve("."), MAX_DEPTH, (file, _) -> Files.isRegularFile(file))) {
            List<Path> files =
                    all.map(Path::normalize).limit(MOST_FILES + 1).sorted().toList();
            if (files.isEmpty() || files.size() > MOST_FILES) {
                throw Failure.badInput(path + ": this folder has "
                        + (files.isEmpty() ? "no files" : "over " + MOST_FILES + " files, the most that are read"));
            }
            listed.accept(files);
            files.stream().filter(file -> !readIfSound(file)).forEach(file -> skipped.add(file.toString()));
        } catch (IOException | UncheckedIOException e) {
            throw Failure.badInput(path + ": "
                    + Failure.reason(
                            e instanceof UncheckedIOException wrapped
                                    ? Objects.requireNonNull(wrapped.getCause())
                                    : (IOException) e));
        }
    }

    private void readNamed(Path file) {
        try {
            if (!readFile(file)) {
                throw Failure.badInput(
                        name(file)
                                + ": this is a binary file, or UTF-16 with no byte-order mark: give it as plain UTF-8, or packed by gzip with a name that ends in .gz");
            }
        } catch (IOException e) {
            throw Failure.badInput(name(file) + ": " + Failure.reason(e));
        }
    }

    /** One bad file in a folder must not hide the others' errors. */
    private boolean readIfSound(Path file) {
        try {
            return readFile(file);
        } catch (IOException _) {
            return false;
        }
    }

    private static String name(Path file) {
        return file.toString().equals("-") ? "standard input" : file.toString();
    }

    private static InputStream open(Path file) throws IOException {
        InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file);
        return file.toString().endsWith(".gz") ? new GZIPInputStream(in, 1 << 16) : in;
    }

    /** False for a binary file. */
    private boolean readFile(Path file) throws IOException {
        try (Reader in = TextFile.decode(open(file))) {
            String start = start(in);
            // A crash can leave zeros in a log, but not in its first line.
            if (start.lines().findFirst().orElse("").indexOf(0) >= 0 && !start.startsWith("\0\0\0\0")) {
                return false;
            }
            boolean hasCommands = start.length() <= MAX_SCRIPT_LENGTH && JobScript.hasCommands(start);
            if (hasCommands) {
                scripts.accept(name(file), start);
            }
            // A job may print its own script first.
            boolean startsAsScript = hasCommands && JobScript.isScript(start);
            if (!startsAsScript || !isOneFile || mayShowError(start)) {
                readLog(name(file), new SequenceReader(new StringReader(start), in), startsAsScript);
            }
            return true;
        }
    }

    /** Without one, a script's lines would only count beside other files. */
    private static boolean mayShowError(String script) {
        StringBuilder printed = new StringBuilder();
        for (String line : script.lines().toList()) {
            printed.append(SOURCE.matcher(line).matches() ? "" : Lines.plain(line))
                    .append('\n');
        }
        return ErrorGrammar.mayFindErrorIn(printed.toString());
    }

    private void readLog(String name, Reader in, boolean startsAsScript) throws IOException {
        LogReader reader = log == null ? new LogReader(Secrets::masked, issues.get()) : log;
        log = reader;
        hasPlainLog |= !startsAsScript;
        long before = lastLine;
        names.put(before, name);
        Lines.forEach(in, (line, number) -> {
            lastLine = before + number;
            lastWords = hasLetter(line) ? line : lastWords;
            String plain = Lines.plain(line);
            earlier.read(plain, lastLine);
            reader.readPlain(startsAsScript && SOURCE.matcher(line).matches() ? "" : plain, lastLine);
        });
        reader.end(startsAsScript);
    }

    /** One letter more than a script may have, or all. */
    private static String start(Reader in) throws IOException {
        StringWriter start = new StringWriter();
        var _ = IOUtils.copyLarge(in, start, 0, MAX_SCRIPT_LENGTH + 1);
        return start.toString();
    }

    private static boolean hasLetter(String line) {
        int at = 0;
        while (at < line.length() && !Character.isLetter(line.charAt(at))) {
            at++;
        }
        return at < line.length();
    }

    /** Empty if there was only a script. */
    Optional<Log> log() {
        return log == null
                ? Optional.empty()
                : Optional.of(log.log())
                        .filter(read -> hasPlainLog || read.firstError().isPresent());
    }

    /** A program may fail in words that no grammar knows, so a log with no finding is not called sound. */
    String openQuestion() {
        return "whether the job ended well: no error was recognised"
                + (names.size() > 1 || lastWords.isEmpty()
                        ? ""
                        : ", and " + names.firstEntry().getValue() + " ends with: "
                                + Sightings.quote(Secrets.masked(Lines.plain(lastWords)), 0));
    }

    /** As in "slurm-1.out: 12 lines". */
    String describe() {
        return (names.size() == 1 ? names.firstEntry().getValue() : Text.count(names.size(), "file")) + ": "
                + Text.count(lastLine, "line");
    }

    /** As in "slurm-1.out:12". */
    String placeOf(long number) {
        Map.Entry<Long, String> file = Objects.requireNonNull(names.lowerEntry(number));
        return file.getValue() + ":" + (number - file.getKey());
    }
}
