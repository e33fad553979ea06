package dev.gatun.solver.diagnosis.faults;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.launch.log.LogReader;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** To load a fault late, or not at all, must change nothing. */
class FaultsTest {
    @Test
    void theIndexIsThatOfTheCode() {
        assertThat(Faults.all())
                .<Class<?>>map(Object::getClass)
                .containsExactlyInAnyOrderElementsOf(ServiceLoader.load(Fault.class).stream()
                        .map(ServiceLoader.Provider::type)
                        .toList());
        assertThat(Faults.INDEX).hasSizeGreaterThan(80).allSatisfy(entry -> {
            Fault fault = entry.fault();
            assertThat(List.of(entry.id, entry.needs, entry.judgesAlone, entry.variables))
                    .isEqualTo(List.of(fault.id(), fault.needs, fault.judgesAlone(), fault.variables()));
            assertThat(entry.texts)
                    .isEqualTo(fault.symptoms().stream().map(Symptom::texts).toList());
        });
    }

    /** Classes that need each other's constants would see them half made. */
    @Test
    void aFaultIsTheSameIfItIsLoadedFirst() throws IOException, ReflectiveOperationException {
        URL[] ours = {Fault.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader others = new ClassLoader() {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.startsWith("dev.gatun.solver.") ? findClass(name) : super.loadClass(name, resolve);
            }
        };
        for (Fault fault : Faults.all()) {
            try (var loader = new URLClassLoader(ours, others)) {
                Object first = loader.loadClass(fault.getClass().getName())
                        .getConstructor()
                        .newInstance();
                assertThat(first).isNotInstanceOf(Fault.class);
                assertThat(first.getClass().getMethod("symptoms").invoke(first))
                        .hasToString(fault.symptoms().toString());
            }
        }
    }

    /** explain judges only the first of a script's launch lines that are alike. */
    @Test
    void requestsThatAreAlikeGetOneVerdict() {
        List<Optional<Integer>> counts =
                Stream.of(null, 1, 2, 3, 64).map(Optional::ofNullable).toList();
        Map<Request.Likeness, Verdict> first = new HashMap<>();
        int compared = 0;
        for (Request example : Example.ALL.stream()
                .flatMap(one -> one.job().evidence().request().stream())
                .distinct()
                .toList()) {
            for (int mix = 0; mix < 125; mix++) {
                Request request = sized(
                        example, new Request.Size(counts.get(mix % 5), counts.get(mix / 5 % 5), counts.get(mix / 25)));
                Verdict verdict = new Diagnosis(Evidence.NONE.with(request)).verdict(Set.of());
                Verdict earlier = first.putIfAbsent(request.likeness(), verdict);
                if (earlier != null) {
                    assertThat(verdict).as("%s", request).isEqualTo(earlier);
                    compared += verdict.findings().size();
                }
            }
        }
        assertThat(compared).isGreaterThan(1000);
    }

    private static Request sized(Request request, Request.Size size) {
        Map<String, String> options = new HashMap<>(request.options());
        Request.SWEPT.forEach(name -> options.put(name, "case" + size.hashCode()));
        Map.of(
                        "n",
                        size.tasks(),
                        "ntasks",
                        size.tasks(),
                        "nodes",
                        size.nodes(),
                        "ppn",
                        size.tasksPerNode(),
                        "ntasks-per-node",
                        size.tasksPerNode())
                .forEach((name, count) -> options.compute(
                        name, (_, _) -> count.map(String::valueOf).orElse(null)));
        return new Request(
                request.variables(),
                request.sources(),
                request.unread(),
                request.launcher(),
                request.commands(),
                options,
                request.container(),
                request.wrappers(),
                request.nesting(),
                size,
                request.gpus());
    }

    @Test
    void aCheckThatIsSkippedWouldHaveFoundNothing() {
        Stream<Evidence> logs = Faults.all().stream()
                .flatMap(fault -> fault.symptoms().stream())
                .map(symptom -> {
                    LogReader log = new LogReader(line -> line, List.of());
                    log.read(symptom.texts().getFirst(), 1);
                    return Evidence.NONE.with(log.log());
                });
        Stream<Evidence> alone = Stream.concat(logs, Stream.of(Evidence.NONE))
                .flatMap(job -> Stream.of(Evidence.Ending.values()).map(job::with));
        // Each example's launch line and script by themselves too, as explain has them.
        Stream<Evidence> examples = Example.ALL.stream()
                .map(one -> one.job().evidence())
                .flatMap(job -> Stream.of(
                        job,
                        job.request().map(Evidence.NONE::with).orElse(Evidence.NONE),
                        job.script().map(Evidence.NONE::with).orElse(Evidence.NONE)))
                .distinct();
        // A lone rank's checks of peers are skipped because they would fire.
        List<Evidence> jobs =
                Stream.concat(alone, examples).filter(Evidence::communicates).toList();
        assertThat(jobs).hasSizeGreaterThan(900).allSatisfy(job -> {
            Diagnosis diagnosis = new Diagnosis(job);
            for (IndexedFault entry : Faults.INDEX) {
                if (entry.fault().concerns(job)) {
                    Findings forced = new Findings(diagnosis);
                    entry.fault().check(job, forced);
                    assertThat(diagnosis.found(entry.fault().getClass()))
                            .as(entry.id)
                            .hasSameSizeAs(forced.of(entry, Optional.empty(), NOTE));
                }
            }
        });
    }
}
