package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.base.text.PackedTexts;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** What the build has noted of a fault, so that it is known without loading the fault's code. */
public final class IndexedFault {
    private static final List<String> GROUPS =
            List.of("script", "check", "node", "launch", "gpu", "network", "program", "usage");

    final String id;
    final String className;
    final List<Need> needs = new ArrayList<>();
    final List<Evidence.Source> judgesAlone = new ArrayList<>();
    final List<String> variables;

    /** The texts of each of its symptoms. */
    public final List<List<String>> texts = new ArrayList<>();

    private @Nullable Fault fault;

    private IndexedFault(PackedTexts in) {
        id = in.text();
        className = in.text();
        for (String name : in.list()) {
            needs.add(Need.valueOf(name));
        }
        for (String name : in.list()) {
            judgesAlone.add(Evidence.Source.valueOf(name));
        }
        variables = in.list();
        for (int left = Integer.parseInt(in.text()); left > 0; left--) {
            texts.add(in.list());
        }
    }

    /** For the build, which loads them all. */
    public static List<Collection<String>> toPack() {
        List<Collection<String>> lists = new ArrayList<>();
        ServiceLoader.load(Fault.class).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparingInt((Fault fault) ->
                                GROUPS.indexOf(groupOf(fault.getClass().getName())))
                        .thenComparing(Fault::id))
                .forEach(fault -> {
                    lists.addAll(List.of(
                            List.of(fault.id()),
                            List.of(fault.getClass().getName()),
                            fault.needs.stream().map(Need::name).toList(),
                            fault.judgesAlone().stream()
                                    .map(Evidence.Source::name)
                                    .toList(),
                            fault.variables(),
                            List.of(Integer.toString(fault.symptoms().size()))));
                    fault.symptoms().forEach(symptom -> lists.add(symptom.texts()));
                });
        return lists;
    }

    static List<IndexedFault> readAll() {
        List<IndexedFault> all = new ArrayList<>();
        for (var in = new PackedTexts(IndexedFault.class); in.hasMore(); ) {
            all.add(new IndexedFault(in));
        }
        return List.copyOf(all);
    }

    private static String groupOf(String className) {
        return className.substring(Fault.class.getPackageName().length() + 1, className.lastIndexOf('.'));
    }

    /** Whether it is of the group that judges how the program ended. */
    boolean isOfProgram() {
        return groupOf(className).equals("program");
    }

    boolean has(Symptom symptom) {
        return symptom.finding().isPresent()
                ? symptom.finding().get().equals(id)
                : texts.contains(symptom.texts()) && fault().symptoms().contains(symptom);
    }

    public synchronized Fault fault() {
        if (fault == null) {
            try {
                fault = Class.forName(className)
                        .asSubclass(Fault.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return fault;
    }
}
