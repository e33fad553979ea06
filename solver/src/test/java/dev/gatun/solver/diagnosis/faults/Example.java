package dev.gatun.solver.diagnosis.faults;

import java.util.List;
import java.util.stream.Stream;

/** A line of a fault's {@link Examples}. {@code expected} is its severity and parts of its evidence and fix, or "quiet". */
record Example(Fault fault, String given, List<String> expected) {
    static final List<Example> ALL = Faults.all().stream()
            .flatMap(fault -> Stream.ofNullable(fault.getClass().getAnnotation(Examples.class))
                    .flatMap(examples -> examples.value().lines())
                    .map(line -> line.split("\\s+-> ", 2))
                    .map(parts -> new Example(fault, parts[0].strip(), List.of(parts[1].split(" \\| ", -1)))))
            .toList();
    static final List<Example> FIRING =
            ALL.stream().filter(example -> !example.isQuiet()).toList();
    static final List<Example> QUIET = ALL.stream().filter(Example::isQuiet).toList();

    private boolean isQuiet() {
        return expected.equals(List.of("quiet"));
    }

    Scenario job() {
        return Scenario.given(given);
    }

    @Override
    public String toString() {
        return fault.id() + ": " + given;
    }
}
