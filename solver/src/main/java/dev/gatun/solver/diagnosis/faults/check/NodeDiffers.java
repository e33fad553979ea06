package dev.gatun.solver.diagnosis.faults.check;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.CheckedNode;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Shortfalls;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A node is made or set up otherwise than most of the job's. */
@AutoService(Fault.class)
@About(topic = About.Topic.CHECK, tested = "real hardware (the kernel's version)", text = """
        A node is made or set up otherwise than most of the job's. If no value is on most of them, it is a note.
        """)
@Examples("""
        checked inventory like 9 9 9 9; nodes.1.inventory.kernel='5' -> warning | n1 has kernel 5, where 3 of 4 nodes have 6 | --exclude=n1
        checked inventory like 9 9 9 9; nodes.1.inventory.kernel= -> warning | n1 has no kernel | --exclude=n1
        checked inventory like 9 9 9 9; nodes.1.inventory.kernel='5'; nodes.2.inventory.kernel='5' -> note | kernel: 6 on n0, n3; 5 on n1, n2 | none is the odd one
        checked inventory like 9 9 4 9 -> warning | against a typical 9 | --exclude=n2
        checked inventory like 9 9 9 9 -> quiet
        """)
public final class NodeDiffers extends Fault {
    private static final int MOST_NAMED = 4;

    public NodeDiffers() {
        super("node-differs", Need.CHECK, Need.NODES);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.INVENTORY, Severity.WARNING);
        Set<String> items = new TreeSet<>();
        job.checked().forEach(node -> items.addAll(node.inventory().keySet()));
        Map<List<String>, List<String>> oddities = new LinkedHashMap<>();
        List<String> splits = new ArrayList<>();
        for (String item : items) {
            Map<String, List<String>> hosts = job.checked().stream()
                    .collect(Collectors.groupingBy(
                            node -> node.inventory().getOrDefault(item, ""),
                            LinkedHashMap::new,
                            Collectors.mapping(CheckedNode::host, Collectors.toList())));
            var usual = Collections.max(
                    hosts.entrySet(),
                    Comparator.comparingInt(one -> one.getValue().size()));
            if (2 * usual.getValue().size() <= job.checked().size()) {
                splits.add(item + ": " + split(hosts));
                continue;
            }
            String others = ", where " + usual.getValue().size() + " of "
                    + job.checked().size() + " nodes have " + orNone(usual.getKey());
            hosts.remove(usual.getKey());
            hosts.forEach((value, odd) -> oddities.computeIfAbsent(odd, _ -> new ArrayList<>())
                    .add((value.isEmpty() ? "no " + item : item + " " + value) + others));
        }
        oddities.forEach((hosts, texts) -> found.addOnHosts(
                Severity.WARNING,
                hosts,
                some(hosts) + (hosts.size() == 1 ? " has " : " have ") + String.join("; and ", texts),
                Fix.withoutNode(String.join(",", hosts), "or --ignore node-differs, if that is meant")));
        splits.forEach(split -> found.add(
                Severity.NOTE,
                "the nodes differ in " + split,
                Fix.of().noting("no value is on most of them, so none is the odd one")));
    }

    private static String split(Map<String, List<String>> hosts) {
        return hosts.entrySet().stream()
                .limit(MOST_NAMED)
                .map(one -> orNone(one.getKey()) + " on " + some(one.getValue()))
                .collect(Collectors.joining("; "));
    }

    private static String orNone(String value) {
        return value.isEmpty() ? "none" : value;
    }

    private static String some(List<String> hosts) {
        return String.join(", ", hosts.stream().limit(MOST_NAMED).toList())
                + (hosts.size() > MOST_NAMED ? " and " + (hosts.size() - MOST_NAMED) + " more" : "");
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
