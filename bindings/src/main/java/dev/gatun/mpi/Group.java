package dev.gatun.mpi;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some of the job's processes, in an order. It is a plain value: MPI's own group is made only for the call that needs it,
 * so there is nothing to free. Start from {@link Communicator#group}.
 */
public final class Group {
    /** Their ranks in the world. */
    final int[] members;

    private final int self;
    private volatile @Nullable Map<Integer, Integer> ranks;

    Group(int[] members, int self) {
        this.members = members;
        this.self = self;
    }

    /** The number of its members, which may be 0. */
    public int size() {
        return members.length;
    }

    /** This process's number in it, if it is a member. */
    public OptionalInt rank() {
        return rankOf(self);
    }

    /** The number that one of its members has in another group, if it is in that: {@code MPI_Group_translate_ranks}. */
    public OptionalInt translate(int rank, Group other) {
        return other.rankOf(members[CommHandle.among(size(), rank)]);
    }

    /** These of its members, in this order. */
    public Group include(int... ranks) {
        Group chosen = of(Arrays.stream(ranks).map(rank -> members[CommHandle.among(size(), rank)]));
        if (chosen.ranks().size() != chosen.size()) {
            throw new IllegalArgumentException("a rank is named twice");
        }
        return chosen;
    }

    /** All its members but these. */
    public Group exclude(int... ranks) {
        return difference(include(ranks));
    }

    /** Its members, and then those of the other's that it lacks. */
    public Group union(Group other) {
        return of(IntStream.concat(Arrays.stream(members), Arrays.stream(other.difference(this).members)));
    }

    /** Those of its members that the other has. */
    public Group intersection(Group other) {
        return of(Arrays.stream(members).filter(other.ranks()::containsKey));
    }

    /** Those of its members that the other lacks. */
    public Group difference(Group other) {
        return of(Arrays.stream(members).filter(member -> other.rankOf(member).isEmpty()));
    }

    /** Whether both have the same members, in whatever order. */
    public boolean hasSameMembers(Group other) {
        return ranks().keySet().equals(other.ranks().keySet());
    }

    private Group of(IntStream chosen) {
        return new Group(chosen.toArray(), self);
    }

    OptionalInt rankOf(int member) {
        Integer rank = ranks().get(member);
        return rank == null ? OptionalInt.empty() : OptionalInt.of(rank);
    }

    private Map<Integer, Integer> ranks() {
        Map<Integer, Integer> known = ranks;
        if (known == null) {
            known = HashMap.newHashMap(members.length);
            for (int rank = 0; rank < members.length; rank++) {
                known.put(members[rank], rank);
            }
            ranks = known;
        }
        return known;
    }

    /** Groups are equal if they have the same members in the same order. */
    @Override
    @SuppressWarnings("exports") // A user need not have JSpecify.
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && Arrays.equals(members, group.members);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(members);
    }

    /** Its members' ranks in the world. */
    @Override
    public String toString() {
        return Arrays.toString(members);
    }
}
