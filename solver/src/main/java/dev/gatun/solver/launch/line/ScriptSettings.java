package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Where a script sets each variable, and from which others. {@link ShellVariables} has the values. */
final class ScriptSettings {
    /** Rules ask only whether a value comes from one of these. */
    private static final Pattern GIVEN = Pattern.compile("(SLURM|PBS|LSB|FLUX|OMPI_COMM|PMIX?|PALS)_\\w+");

    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

    final Map<String, List<Setting>> byName = new TreeMap<>();
    final Map<String, Script.Line> uses = new TreeMap<>();
    private boolean exportsAll;

    /** After {@code variables} has read the command. */
    void read(ShellText.Command command, Script.Line line, ShellVariables variables) {
        names(command.words()).forEach(name -> uses.putIfAbsent(name, line));
        List<String> run = command.run(Map.of());
        String verb = run.isEmpty() ? "" : run.getFirst();
        exportsAll |= verb.equals("set") && run.stream().anyMatch(word -> word.matches("-[a-z]*a[a-z]*|allexport"));
        boolean exports = ShellVariables.exports(run);
        if (!exports && !verb.isEmpty() && !ShellVariables.FORGETS.contains(verb)) {
            return;
        }
        for (ShellWord word :
                command.words().subList(run.isEmpty() ? 0 : 1, command.words().size())) {
            String name = word.text().split("\\+?=", 2)[0];
            if (NAME.matcher(name).matches()) {
                Set<String> from = word.isAssignment() || !exports
                        ? from(List.of(word))
                        : last(name).map(Setting::from).orElse(Set.of());
                boolean exported = exports
                        || exportsAll
                        || last(name).filter(Setting::exported).isPresent();
                byName.computeIfAbsent(name, _ -> new ArrayList<>())
                        .add(new Setting(line, name, variables.value(name), exported, from));
            }
        }
    }

    /** The scheduler's and the launcher's variables that go into these words. */
    Set<String> from(List<ShellWord> words) {
        Set<String> from = new TreeSet<>();
        for (String name : names(words)) {
            if (byName.containsKey(name)) {
                from.addAll(last(name).orElseThrow().from());
            } else if (GIVEN.matcher(name).matches()) {
                from.add(name);
            }
        }
        return from;
    }

    private Optional<Setting> last(String name) {
        return Optional.ofNullable(byName.get(name)).map(List::getLast);
    }

    /** Of the variables in them. */
    private static List<String> names(List<ShellWord> words) {
        List<String> names = new ArrayList<>();
        for (ShellWord word : words) {
            for (ShellWord.Part part : word.parts()) {
                if (part.variable()) {
                    names.add(part.text());
                }
            }
        }
        return names;
    }
}
