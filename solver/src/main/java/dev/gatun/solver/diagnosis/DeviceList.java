package dev.gatun.solver.diagnosis;

import dev.gatun.solver.facts.RankFacts;
import dev.gatun.solver.facts.RankFacts.Port;
import dev.gatun.solver.text.Shell;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A value of UCX_NET_DEVICES, as a release of UCX reads it. Names are compared whole, spaces included, and none is a pattern.
 * 1.21 added a card's name for all its ports and "^" for a list to leave out, and 1.22 ranges such as mlx5_[0-3]:1.
 */
record DeviceList(String value, UcxRelease release, boolean isNegated, List<String> names) {
    static final String VARIABLE = "UCX_NET_DEVICES";
    private static final Pattern RANGE = Pattern.compile("(.*)\\[(\\d{1,3})-(\\d{1,3})](.*)");

    static DeviceList of(String value, UcxRelease release) {
        boolean negated = value.startsWith("^") && !release.isBefore(1, 21);
        return new DeviceList(
                value,
                release,
                negated,
                Stream.of(value.substring(negated ? 1 : 0).split(",", -1))
                        .filter(name -> !name.isEmpty())
                        .toList());
    }

    static DeviceList of(RankFacts rank) {
        return of(valueOf(rank), UcxRelease.of(rank));
    }

    static String valueOf(RankFacts rank) {
        return rank.ucx()
                .map(RankFacts.Ucx::netDevices)
                .or(() -> rank.variable(VARIABLE))
                .orElse("all");
    }

    boolean isAll() {
        return value.isEmpty() || (!isNegated() && names().contains("all"));
    }

    boolean allows(Port port) {
        return isAll() || names().stream().anyMatch(name -> matches(name, port)) != isNegated();
    }

    /** The names that ask for a device, but give none of these. */
    List<String> unmatched(List<Port> ports) {
        return names().stream()
                .filter(name -> !isAll() && !isNegated() && ports.stream().noneMatch(port -> matches(name, port)))
                .toList();
    }

    boolean matches(String name, Port port) {
        if (name.indexOf('[') < 0) {
            return isNameOf(name, port);
        }
        Matcher range = RANGE.matcher(name);
        Stream<String> expanded = range.matches() && !release.isBefore(1, 22)
                ? IntStream.rangeClosed(Integer.parseInt(range.group(2)), Integer.parseInt(range.group(3)))
                        .mapToObj(number -> range.group(1) + number + range.group(4))
                : Stream.of(name);
        return expanded.anyMatch(one -> isNameOf(one, port));
    }

    private boolean isNameOf(String name, Port port) {
        return name.equals(port.name()) || (port.name().startsWith(name + ":") && !release.isBefore(1, 21));
    }

    /** The same value, read by a release that has none of the additions. */
    DeviceList underOldRelease() {
        return of(value, new UcxRelease(Optional.of(0)));
    }

    DeviceList underNewRelease() {
        return of(value, new UcxRelease(Optional.empty()));
    }

    static String export(List<Port> ports) {
        return Shell.export(VARIABLE, ports.stream().map(Port::name).collect(Collectors.joining(",")));
    }
}
