package dev.gatun.solver.diagnosis.fix;

import dev.gatun.mpi.Launch;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One change to a job's line, environment or limits. */
public sealed interface Change {
    /** Sets a variable, or with no value unsets it, wherever the ranks get it from. */
    record Variable(String name, Optional<String> value) implements Change {}

    /**
     * Lets more through a list of names, or of those to leave out after "^".
     *
     * @param everything the value that leaves nothing out
     */
    record ListEdit(String name, String value, String everything) implements Change {
        /** What lets through all that either does. Both must be edits of one value. */
        ListEdit and(ListEdit other) {
            if (value.equals(everything) || other.value.equals(everything)) {
                return new ListEdit(name, everything, everything);
            }
            boolean negated = value.startsWith("^");
            Set<String> names = new LinkedHashSet<>(names());
            var _ = negated ? names.retainAll(other.names()) : names.addAll(other.names());
            return new ListEdit(
                    name, names.isEmpty() ? everything : (negated ? "^" : "") + String.join(",", names), everything);
        }

        private List<String> names() {
            return List.of(value.replaceFirst("^\\^", "").split(",", -1));
        }
    }

    /** By prlimit's name. {@code hard} raises the hard limit too, which takes a privilege. */
    record Limit(String name, long value, boolean hard) implements Change {
        /** With it, a recursion that has no end fills the node's memory. */
        public static final Limit ENDLESS_STACK = new Limit("stack", Long.MAX_VALUE, true);
    }

    /** What the job's scheduler, launcher or container is to do, which each spells in its own way. */
    record Ask(Want want, String value) implements Change {}

    /** Takes an option of the launcher or the container away; with an {@code item}, only that use of it or that item of its list. */
    record Drop(String option, Optional<String> item) implements Change {}

    /** Starts as many ranks on the same hosts with another launcher. */
    record Launcher(String path, Launch.Launcher family) implements Change {}

    /** Takes a command off the line. */
    record Removal(String command) implements Change {}

    /** Puts a command that each rank goes through before the launcher, so that all ranks share what it makes. */
    record Sharing(String command) implements Change {}

    /** Puts a command that we know before each program, or else before the launcher. */
    record Wrapper(List<String> command, boolean ofLauncher) implements Change {}

    /** Calls the program by another path. */
    record Rename(String program) implements Change {}

    /** Changes of which none may be made without the others. */
    record Together(List<Change> changes) implements Change {}

    /** Variables that would abort a job whose install fails the shell's {@code test}. */
    record Guarded(String test, List<Change> changes) implements Change {}

    /** A command that only the user or an administrator can run or complete. Text from outside needs {@link Shell} in it. */
    record Manual(String command) implements Change {}

    static Change set(String name, String value) {
        return new Variable(name, Optional.of(value));
    }

    static Change unset(String name) {
        return new Variable(name, Optional.empty());
    }

    static Change drop(String option) {
        return new Drop(option, Optional.empty());
    }

    /** The variable that it sets or unsets, if that is all it does. */
    default Optional<Variable> variable() {
        if (this instanceof ListEdit edit) {
            return Optional.of(new Variable(edit.name(), Optional.of(edit.value())));
        }
        return this instanceof Variable own ? Optional.of(own) : Optional.empty();
    }

    /** Itself, or what it guards. */
    default Stream<Change> unguarded() {
        return this instanceof Guarded guarded ? guarded.changes().stream() : Stream.of(this);
    }
}
