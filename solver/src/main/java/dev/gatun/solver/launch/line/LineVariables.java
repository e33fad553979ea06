package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The variables that options set, as in {@code --mca btl self}, {@code -x A=b} and {@code env A=b}. */
public final class LineVariables {

    private LineVariables() {}

    public static Map<String, String> of(List<Stage> stages) {
        Map<String, String> variables = new LinkedHashMap<>();
        stages.forEach(stage -> stage.options().forEach(option -> variables.putAll(of(stage, option))));
        return variables;
    }

    public static Map<String, String> of(Stage stage, Option option) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String item : items(stage, option)) {
            String[] parts = item.split("=", 2);
            if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            }
        }
        return variables;
    }

    private static List<String> items(Stage stage, Option option) {
        String value = String.join("=", option.values());
        if (isList(stage, option)) {
            return List.of(value.split(",", -1));
        }
        if (option.name().equals(Option.ASSIGNMENT)) {
            return List.of(value);
        }
        List<String> items = new ArrayList<>();
        for (Platform platform : stage.platforms()) {
            platform.variablePrefix(option.name()).ifPresent(prefix -> items.add(prefix + value));
        }
        return items;
    }

    private static boolean isList(Stage stage, Option option) {
        for (Platform platform : stage.platforms()) {
            if (platform.listsVariables(option.name(), option.value())) {
                return true;
            }
        }
        return false;
    }

    /** With the variable given another value, or none. From a list it is only removed, since a value may hold commas. */
    public static Stage change(Stage stage, String name, Optional<String> value) {
        List<Option> options = new ArrayList<>();
        for (Option option : stage.options()) {
            if (!of(stage, option).containsKey(name)) {
                options.add(option);
            } else if (isList(stage, option)) {
                String kept = items(stage, option).stream()
                        .filter(item -> !item.startsWith(name + "="))
                        .collect(Collectors.joining(","));
                if (!kept.isEmpty()) {
                    options.add(option.with(List.of(kept)));
                }
            } else {
                value.ifPresent(text -> options.add(revalued(option, name, text)));
            }
        }
        return stage.withOptions(options);
    }

    /** The option as it may be shown. In a list, what follows such a value may be the rest of it. */
    static Option hidingUnread(Stage stage, Option option) {
        if (!isList(stage, option)) {
            return revalued(option, option.values().getFirst().split("=", 2)[0], Secrets.HIDDEN);
        }
        List<String> shown = new ArrayList<>();
        boolean hiding = false;
        for (String item : items(stage, option)) {
            String name = item.split("=", 2)[0];
            if (item.matches("(?s)[A-Z_][A-Z\\d_]*=.*") || (!hiding && item.contains("=")) || Secrets.isRead(name)) {
                hiding = !Secrets.isRead(name);
                shown.add(hiding ? name + "=" + Secrets.HIDDEN : item);
            } else if (!hiding) {
                shown.add(item);
            }
        }
        return option.with(List.of(String.join(",", shown)));
    }

    private static Option revalued(Option option, String name, String value) {
        List<String> values =
                option.values().size() == 2 ? List.of(option.values().getFirst(), value) : List.of(name + "=" + value);
        return option.with(values);
    }
}
