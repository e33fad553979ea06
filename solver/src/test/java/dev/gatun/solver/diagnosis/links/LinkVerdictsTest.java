package dev.gatun.solver.diagnosis.links;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Section;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 25)
class LinkVerdictsTest {
    @Provide
    Arbitrary<Integer> nodes() {
        return Arbitraries.frequencyOf(
                Tuple.of(8, Arbitraries.integers().between(5, 40).withoutEdgeCases()),
                Tuple.of(1, Arbitraries.integers().between(41, 2000)));
    }

    @Property(seed = "1", shrinking = ShrinkingMode.OFF)
    void aHealthyClusterIsNotAccusedOfItsDisturbances(@ForAll("nodes") int nodes, @ForAll long seed) {
        assertThat(new Cluster(nodes, 1, seed)
                        .disturbed(nodes < 40 ? 0.3 : 0.002)
                        .verdicts())
                .isEmpty();
    }

    @Property(seed = "2", shrinking = ShrinkingMode.OFF)
    void eachSlowNodeGivesOneFinding(
            @ForAll("nodes") int nodes, @ForAll long seed, @ForAll @IntRange(max = 2) int way) {
        List<Integer> all = IntStream.range(0, nodes).boxed().collect(Collectors.toList());
        Collections.shuffle(all, new Random(seed));
        List<Integer> bad = all.subList(0, 1 + Math.floorMod(seed, Math.min(nodes / 4, 5)));
        Cluster cluster = new Cluster(nodes, 1, seed)
                .disturbed(0.001)
                .speed((from, to) -> (way != 0 && bad.contains(from)) || (way != 1 && bad.contains(to)) ? 0.5 : 1);

        assertThat(cluster.verdicts())
                .containsExactlyInAnyOrderElementsOf(
                        bad.stream().map(node -> "slow-node n" + node).toList());
        assertThat(cluster.repeats()).isLessThan(150);
    }

    @Property(seed = "3", shrinking = ShrinkingMode.OFF)
    void aLinkThatIsSlowOneWayIsTheOnlyOneNamed(@ForAll("nodes") int nodes, @ForAll long seed) {
        Random random = new Random(seed);
        int one = random.nextInt(nodes - 1);
        // A sample is sure to have only the neighbours.
        int other = nodes > PairSchedule.MAX_NODES_IN_FULL ? one + 1 : random.nextInt(one + 1, nodes);

        assertThat(new Cluster(nodes, 1, seed)
                        .disturbed(nodes < 40 ? 0.1 : 0.001)
                        .speed((from, to) -> from == other && to == one ? 0.3 : 1)
                        .verdicts())
                .containsExactly("slow-link n" + one + " n" + other);
    }

    @Property(seed = "4", shrinking = ShrinkingMode.OFF)
    void switchesAreAShapeThatHidesNoFault(@ForAll("nodes") int nodes, @ForAll long seed, @ForAll boolean faulty) {
        Random random = new Random(seed);
        int cut = random.nextInt(2, nodes - 2);
        int size = random.nextInt(2, 33);
        IntUnaryOperator leaf =
                random.nextBoolean() || nodes < 2 * size + 2 ? node -> node < cut ? 0 : 1 : node -> node / size;
        int bad = faulty ? nodes - 1 : -1;

        assertThat(new Cluster(nodes, 1, seed)
                        .speed((from, to) ->
                                from == bad ? 0.02 : leaf.applyAsInt(from) == leaf.applyAsInt(to) ? 1 : 0.4)
                        .delay((from, to) -> leaf.applyAsInt(from) == leaf.applyAsInt(to) ? 1 : 6)
                        .verdicts())
                .isEqualTo(faulty ? List.of("slow-node n" + bad) : List.of());
    }

    @Example
    void twoThousandNodesAreSampledAndSaySo() {
        Cluster cluster = new Cluster(2000, 1, 5)
                .speed((from, to) -> from == 1234 || (from == 7 && to == 8) ? 0.05 : from / 500 == to / 500 ? 1 : 0.4);

        assertThat(cluster.verdicts()).containsExactlyInAnyOrder("slow-node n1234", "slow-link n7 n8");
        assertThat(PlainText.ofSections(Section.of(cluster.report())).on(Terminal.NONE))
                .containsPattern("a sample of \\d+ of the 1999000 pairs of 2000 nodes");
    }

    @Example
    void aSlowLinkBetweenSwitchesIsFound() {
        Cluster cluster =
                new Cluster(8, 1, 1).speed((from, to) -> from == 1 && to == 6 ? 0.05 : from / 4 == to / 4 ? 1 : 0.4);

        assertThat(cluster.verdicts()).containsExactly("slow-link n1 n6");
        assertThat(PlainText.ofSections(Section.of(cluster.report())).on(Terminal.NONE))
                .contains("every pair of 8 nodes", "15 links of 28 are slower");
    }

    @Example
    void threeNodesAreEnough() {
        assertThat(new Cluster(3, 1, 1).speed((from, _) -> from == 1 ? 0.1 : 1).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.evidence())
                            .matches(
                                    "n1 is slow with 2 of 2 peers: it sends at [12]\\S* and receives at (1[89]|20)\\S* GB/s .* a typical .*");
                    assertThat(finding.fix()).startsWith("srun --exclude=n1 ");
                });
    }

    @Example
    void aNodeWithOneSoundLinkOrNearTheLimitIsStillOneFault() {
        assertThat(new Cluster(9, 1, 1)
                        .speed((from, to) -> from == 4 && to != 0 ? 0.1 : 1)
                        .verdicts())
                .containsExactly("slow-node n4");
        assertThat(new Cluster(30, 1, 1).speed((from, _) -> from == 4 ? 0.6 : 1).verdicts())
                .containsExactly("slow-node n4");
    }

    @Example
    void latencyCountsToo() {
        assertThat(new Cluster(6, 1, 1)
                        .delay((from, to) -> from == 2 || to == 2 ? 20 : 1)
                        .verdicts())
                .containsExactly("slow-node n2");
    }

    @Example
    void oneSlowCardOfFourNamesItsNodeAndRank() {
        assertThat(new Cluster(40, 4, 1)
                        .speed((from, to) -> from == 14 && to / 4 != 3 ? 0.25 : from % 4 == 3 && to % 4 == 3 ? 0.5 : 1)
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.hosts()).containsExactly("n3");
                    assertThat(finding.ranks()).containsExactly(14);
                });
    }

    @Example
    void gpusAreSetAgainstTheSameSlotsOfOtherNodes() {
        Cluster bridged =
                new Cluster(3, 4, 1).speed((from, to) -> from / 2 == to / 2 && !(from == 6 && to == 7) ? 10 : 1);

        assertThat(bridged.verdicts()).containsExactly("slow-link n1");
    }

    @Example
    void oneNodesGpusAreSetAgainstEachOther() {
        assertThat(new Cluster(1, 4, 1)
                        .speed((from, to) -> from / 2 == to / 2 ? 10 : 1)
                        .verdicts())
                .isEmpty();
        assertThat(new Cluster(1, 4, 1)
                        .speed((from, to) -> from == 2 || to == 2 ? 1 : 10)
                        .verdicts())
                .containsExactly("slow-node n0");
    }

    @Example
    void thePortsSpeedJudgesTwoNodesOrLinksThatAreAllSlow() {
        assertThat(new Cluster(2, 1, 1).speed((_, _) -> 0.6).verdicts()).isEmpty();
        assertThat(new Cluster(2, 1, 1).speed((from, _) -> from == 1 ? 0.1 : 1).findings())
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.evidence()).contains("from n1 to n0", "(200 Gb/s) that a port states"));
        assertThat(new Cluster(4, 1, 1).speed((_, _) -> 0.1).verdicts()).containsExactly("slow-link n0 n1 n2 n3");
    }

    @Example
    void aFloorFindsWhatIsOnlyALittleSlowAndExcusesNoShape() {
        assertThat(new Cluster(6, 1, 1).floor(17).verdicts()).isEmpty();
        assertThat(new Cluster(6, 1, 1)
                        .floor(17)
                        .speed((from, _) -> from == 3 ? 0.8 : 1)
                        .verdicts())
                .containsExactly("slow-node n3");
        assertThat(new Cluster(6, 1, 1)
                        .floor(17)
                        .speed((from, to) -> from / 3 == to / 3 ? 1 : 0.5)
                        .verdicts())
                .containsExactly("slow-link n0 n1 n2 n3 n4 n5");
        assertThat(new Cluster(3, 1, 1).floor(30).verdicts()).containsExactly("slow-link n0 n1 n2");
    }

    @Example
    void aSmallSwitchIsAShapeOnEveryRail() {
        assertThat(new Cluster(16, 4, 1)
                        .speed((from, to) -> (from < 56) == (to < 56) ? 1 : 0.5)
                        .verdicts())
                .isEmpty();
    }

    @Example
    void aNodeWithFewerRanksDoesNotMixTheRails() {
        assertThat(new Cluster(8, 4, 2, 1)
                        .speed((from, to) -> from % 4 < 2 && to % 4 < 2 ? 1 : 0.55)
                        .verdicts())
                .isEmpty();
    }

    @Example
    void aCrowdedFatTreeHidesNoNodeAndAccusesNoneThatHasASwitchToItself() {
        Cluster cluster = new Cluster(49, 1, 1)
                .crowding((from, to) -> from / 8 == to / 8 ? 1 : 0.5)
                .speed((from, _) -> from == 3 ? 0.5 : 1);

        assertThat(cluster.verdicts()).containsExactly("slow-node n3");
        assertThat(cluster.repeats()).isLessThan(100);
    }

    @Example
    void aNodeNeedOnlyBeClearlySlowerThanTheWayBetweenSwitches() {
        assertThat(new Cluster(16, 1, 1)
                        .speed((from, to) -> from == 3 ? 0.35 : from / 8 == to / 8 ? 1 : 0.5)
                        .verdicts())
                .containsExactly("slow-node n3");
    }

    @Example
    void aTierNearTheLimitGivesNoSlowLinks() {
        assertThat(new Cluster(48, 1, 1)
                        .speed((from, to) -> from / 8 == to / 8 ? 1 : 0.68)
                        .verdicts())
                .isEmpty();
    }

    @Example
    void slowLinksThatShareAnEndAreOneFault() {
        assertThat(new Cluster(16, 1, 1)
                        .speed((from, to) -> (from == 3 || from == 4) && to > 5 ? 0.1 : 1)
                        .verdicts())
                .containsExactlyInAnyOrder("slow-node n3", "slow-node n4");
        assertThat(new Cluster(4, 1, 1).speed((from, _) -> from < 2 ? 0.1 : 1).verdicts())
                .containsExactlyInAnyOrder("slow-node n0", "slow-node n1");
    }

    @Example
    void oneRailIsProofEnough() {
        Cluster cluster = new Cluster(12, 4, 1).speed((from, to) -> from / 4 == 5 && to / 4 != 5 ? 0.1 : 1);

        assertThat(cluster.verdicts()).containsExactly("slow-node n5");
        assertThat(cluster.repeats()).isLessThan(4 * 9);
    }

    @Example
    void aSuspectThatWasNotMeasuredAgainIsANote() {
        assertThat(new Cluster(6, 1, 1)
                        .speed((from, _) -> from == 2 ? 0.05 : 1)
                        .withNoTimeToRepeat()
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.counts()).isFalse();
                    assertThat(finding.hosts()).containsExactly("n2");
                });
    }

    @Example
    void aSwitchOfTwoNodesIsAShapeThoughTheirOwnLinkWasDisturbed() {
        assertThat(new Cluster(5, 1, 1)
                        .speed((from, to) -> from < 2 && to >= 2 ? 0.01 : 1)
                        .crowding((from, to) -> from + to == 1 ? 0.2 : 1)
                        .verdicts())
                .isEmpty();
    }

    @Property(seed = "5", tries = 300, shrinking = ShrinkingMode.OFF)
    void severalFaultsAreEachNamedThoughMostLinksWereDisturbed(
            @ForAll @IntRange(min = 6, max = 12) int nodes, @ForAll long seed) {
        Set<List<Integer>> links = Set.of(List.of(0, 1), List.of(4, 5));
        assertThat(new Cluster(nodes, 1, seed)
                        .disturbed(0.6)
                        .speed((from, to) -> from == 2 || links.contains(List.of(from, to)) ? 0.01 : 1)
                        .verdicts())
                .containsExactlyInAnyOrder("slow-node n2", "slow-link n0 n1", "slow-link n4 n5");
    }
}
