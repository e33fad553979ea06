package dev.gatun.solver.diagnosis.platform;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A scheduler, a launcher or a container runtime. Its constructor fills in the tables that apply to it. */
public abstract class Platform {
    /** What a variable of a rank tells. Reports hold them all. */
    public enum Meaning {
        /** It is set only inside this platform's job or container. */
        INSIDE,
        NODES,
        RANKS_ON_NODE,
        CORES_ON_NODE,
        GPUS_ON_NODE,
        GPU_LIST,
        /** The platform itself chooses each rank's GPUs, unless the value has "none". */
        GPU_BINDING,
        /** The ranks that the whole allocation is for. */
        RANKS_IN_JOB,
        OTHER
    }

    /** What an option or a variable would do to a trial of {@code doctor}. */
    public enum Hazard {
        RUNS_COMMAND,
        STARTS_OTHER_CONTAINER,
        HIDES_PROGRAM,
        /** It says that the program is not a script for Python, as our stand-in is. */
        SAYS_HOW_TO_RUN,
        /** A variable that redirects the ranks' output. */
        TAKES_OUTPUT,
        /** Without it, it would be another job. */
        DEFINES_JOB,
        /** An option that would leave something behind, or keep a trial's output from us. */
        OUTLIVES_TRIAL
    }

    /** {@code directive} starts a line of options in a script, and {@code command} submits it. */
    public record Batch(String directive, String command) {}

    private final String command;
    private final Launch.Launcher family;
    private final Pattern commands;
    private final String options;

    /** The options that do it, with %s for the value. A word like NAME=%s is a variable. */
    protected final Map<Want, String> spellings = new EnumMap<>(Want.class);

    /** Names, with spaces between them. */
    protected final Map<Meaning, String> variables = new EnumMap<>(Meaning.class);

    /** Patterns of names. Only a variable's starts with a capital. */
    protected final Map<Hazard, String> hazards = new EnumMap<>(Hazard.class);

    /** The options whose values are a variable's name and value, each with what goes before the name. */
    protected final Map<String, String> prefixes = new HashMap<>();

    /** A pattern of the subcommands that start a program, if it has any. */
    protected String verbs = "";
    /** A pattern of the options whose uses add up. */
    protected String repeatable = "(?!)";
    /** The variables by which MPI's launchers find a scheduler's allocation, with spaces between them. */
    protected String allocationVariables = "";

    /**
     * @param command as a fix starts it
     * @param family NONE for a container runtime, and OTHER for a launcher that {@link Launch} does not tell apart
     * @param commands a pattern of its names on a launch line, which trials run. A scheduler with no launcher of its own has none
     * @param options from its own source or help: spellings joined by |, with one = for each value. Rules know an option by its
     *     first spelling, so a size goes by nodes, ntasks, ntasks-per-node and gpus
     */
    protected Platform(String command, Launch.Launcher family, String commands, String options) {
        this.command = command;
        this.family = family;
        this.commands = Pattern.compile(commands);
        this.options = options;
    }

    public String command() {
        return command;
    }

    public Launch.Launcher family() {
        return family;
    }

    public String options() {
        return options;
    }

    public boolean isContainer() {
        return family == Launch.Launcher.NONE;
    }

    public boolean isCalled(String word) {
        return commands.matcher(nameOf(word)).matches();
    }

    static String nameOf(String command) {
        return command.substring(command.lastIndexOf('/') + 1);
    }

    /** A pattern of its names. */
    String commands() {
        return commands.pattern();
    }

    /** Whether it has a command of its own that starts programs. */
    boolean startsPrograms() {
        return isCalled(command.split(" ", 2)[0]);
    }

    public String verbs() {
        return verbs;
    }

    public boolean repeats(String option) {
        return option.matches(repeatable);
    }

    public List<String> allocationVariables() {
        return words(allocationVariables).toList();
    }

    public boolean has(Hazard hazard, String name) {
        return name.matches(hazards.getOrDefault(hazard, "(?!)"));
    }

    public boolean can(Want want) {
        return spellings.containsKey(want);
    }

    /** The words of its options that do this, and as NAME=VALUE any variable that does. */
    public List<String> spell(Change.Ask ask) {
        return words(spellings.getOrDefault(ask.want(), ""))
                .map(word -> word.replace("%s", ask.value()))
                .toList();
    }

    Stream<String> names(Meaning meaning) {
        return words(variables.getOrDefault(meaning, ""));
    }

    /** Whether a process with these variables is inside its job or container. */
    boolean encloses(Map<String, String> environment) {
        for (String name : variables.getOrDefault(Meaning.INSIDE, "").split(" ", -1)) {
            if (!name.isEmpty() && environment.containsKey(name)) {
                return true;
            }
        }
        return false;
    }

    private static Stream<String> words(String text) {
        return text.isEmpty() ? Stream.empty() : Stream.of(text.split(" ", -1));
    }

    /** Present if it is a scheduler. */
    public Optional<Batch> batch() {
        return Optional.empty();
    }

    /** What starts a line of options, in all the forms that a scheduler heeds. */
    public String directivePattern() {
        return batch().map(batch -> Pattern.quote(batch.directive())).orElse("(?!)");
    }

    /** Whether a directive still counts after the script's first command. */
    public boolean readsPastCommands() {
        return false;
    }

    /** The variables that a job's script gets from this allocation. */
    public Map<String, String> jobVariables(Map<String, String> allocation) {
        return Map.of();
    }

    /** What a script's directives ask for, by the names that rules know. The options are in the order in which they stand. */
    public Map<String, String> allocation(List<Map.Entry<String, String>> options) {
        Map<String, String> last = new HashMap<>();
        options.forEach(option -> last.put(option.getKey(), option.getValue()));
        return last;
    }

    /** Whether a long option may have one dash, so that short ones cannot be run together. */
    public boolean takesOneDash() {
        return false;
    }

    /** Whether it takes any start of a long option that is no other's. */
    public boolean abbreviates() {
        return false;
    }

    /** What goes before the name, if this option's values are a variable's name and value. */
    public Optional<String> variablePrefix(String option) {
        return Optional.ofNullable(prefixes.get(option));
    }

    /** Whether this option's value is a list of assignments, with commas between them. */
    public boolean listsVariables(String option, String value) {
        return false;
    }

    /** Changes the environment that it is started with into that which it passes on, but for what its options set. */
    public void passOn(Map<String, String> options, Map<String, String> environment) {}

    /** Whether it is a container runtime that has no command, but adds options to a launcher. */
    public boolean isPlugIn() {
        return isContainer() && !startsPrograms();
    }

    /** Whether these options of the launcher, or these variables, put such a plug-in to use. */
    public boolean plugsIn(Map<String, String> options, Map<String, String> environment) {
        return false;
    }

    /** Whether a word for the image stands between its options and the program. */
    public boolean takesImage() {
        return isContainer();
    }

    /** Whether more options may follow the image, up to two dashes. */
    public boolean takesOptionsAfterImage() {
        return false;
    }

    /** The options that show these paths of the host in its container, which already has the {@code options}. */
    public List<String> showing(List<String> paths, Map<String, String> options, Map<String, String> environment) {
        return paths.stream()
                .flatMap(path -> spell(Want.FOLDER.ask(path)).stream())
                .toList();
    }

    /** Where such a path then is. */
    public String inside(String path) {
        return path;
    }

    /** If with this verb the image decides what is run: the words that print that, to go between its name and the image. */
    public Optional<List<String>> inspection(String verb, Map<String, String> options) {
        return Optional.empty();
    }
}
