package dev.gatun.solver.diagnosis.fix;

import dev.gatun.solver.base.text.Invocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All the changes that a finding needs, and what to know about them. */
public record Fix(List<Change> changes, String comment) {
    public static Fix of(Change... changes) {
        return of(List.of(changes));
    }

    public static Fix of(List<Change> changes) {
        return new Fix(changes, "");
    }

    public static Fix set(String name, String value) {
        return of(Change.set(name, value));
    }

    public static Fix unset(String... names) {
        return of(Stream.of(names).map(Change::unset).toList());
    }

    public static Fix manual(String command, String comment) {
        return new Fix(List.of(new Change.Manual(command)), comment);
    }

    /** Where only trials can tell. */
    public static Fix byDoctor(String comment) {
        return manual(Invocation.COMMAND + " doctor -- LINE", comment);
    }

    public static Fix withoutNode(String host, String comment) {
        return of(Want.WITHOUT_NODE.ask(host)).noting(comment);
    }

    public static Fix withoutNode(String host) {
        return withoutNode(host, "and tell the site's administrators");
    }

    public Fix noting(String text) {
        return new Fix(changes, text);
    }

    public Fix onlyIf(String test) {
        return new Fix(List.of(new Change.Guarded(test, changes)), comment);
    }

    public Fix and(Fix other) {
        return new Fix(
                Stream.concat(changes.stream(), other.changes.stream())
                        .distinct()
                        .toList(),
                Stream.of(comment, other.comment)
                        .filter(text -> !text.isEmpty())
                        .distinct()
                        .collect(Collectors.joining("; ")));
    }

    public List<Change.Variable> variables() {
        return changes.stream().flatMap(change -> change.variable().stream()).toList();
    }

    /** Whether a trial may make it: the job then keeps its nodes and its size, nobody has to fill anything in, and no node is put at risk. */
    public boolean canBeTried() {
        return changes.stream()
                .noneMatch(change -> change instanceof Change.Manual
                        || change instanceof Change.Ask
                        || change.equals(Change.Limit.ENDLESS_STACK));
    }

    /**
     * The same fixes, gravest first, such that none undoes another. Edits of one list add up; a fix that sets or unsets
     * the variable outright overrides them, and any later one that does.
     */
    public static List<Fix> reconciled(List<Fix> fixes) {
        Map<String, Change> settled = new HashMap<>();
        for (Change change : fixes.stream().flatMap(fix -> fix.changes.stream()).toList()) {
            change.variable().ifPresent(variable -> settled.merge(variable.name(), change, Fix::settle));
        }
        UnaryOperator<Change> agreed = change ->
                change.variable().map(variable -> settled.get(variable.name())).orElse(change);
        return fixes.stream()
                .map(fix -> new Fix(fix.changes.stream().map(agreed).toList(), fix.comment))
                .toList();
    }

    private static Change settle(Change first, Change later) {
        return !(first instanceof Change.ListEdit edit)
                ? first
                : later instanceof Change.ListEdit more ? edit.and(more) : later;
    }
}
