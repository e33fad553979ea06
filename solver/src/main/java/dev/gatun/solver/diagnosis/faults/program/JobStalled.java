package dev.gatun.solver.diagnosis.faults.program;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.report.Folded;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** No rank makes progress. */
@AutoService(Fault.class)
@About(topic = About.Topic.PROGRAM, isOutside = true, tested = "real hardware", text = """
        No rank makes progress. It names the ranks that the others wait for, or a deadlock, with each one's call and
        line. It is a warning if work may be going on unseen, and a note if the job then went on.
        """)
@Examples("""
        stalled; stack 0,1,2 communication MPI_Allreduce; stack 3 waiting sleep -> error | rank 3 on n1 is in sleep, called from main (a.c:9), and 3 ranks wait | a.c:9
        stalled; stack 0,1,2,3 communication MPI_Send -> error | deadlock: all 4 ranks wait in MPI_Send | MPI_Sendrecv
        stalled; stack 0,1,2 communication MPI_Barrier; stack 3 communication MPI_Finalize -> error | rank 3 on n1 is in MPI_Finalize | left out a call
        stalled; stack 0,1,2 communication MPI_Barrier; stack 3 communication MPI_Recv -> error | rank 3 on n1 is in MPI_Recv | a.c:9
        stalled; stack 0 communication MPI_Barrier; stack 1,2,3 communication MPI_Win_lock -> error | rank 0 on n0 is in MPI_Barrier | lock
        stalled; stack 0,1 communication MPI_Gather; stack 2 communication MPI_Bcast; stack 3 communication MPI_Barrier; activity.stacks.2.frames.0.line=5 -> error | rank 3 on n1 is in MPI_Barrier | a.c:5
        stalled; activity.stall.is_certain=false; stack 0 gpu-wait cudaDeviceSynchronize -> warning | may be stalled | a.c:9
        stalled; activity.stall.is_over=true; ending='ran'; stack 0 waiting sleep -> note | then went on | --stall
        nccl IB; stalled; stack 0,1,2 gpu-wait cudaStreamSynchronize; stack 3 waiting sleep -> error | rank 3 on n1 is in sleep, called from main (a.c:9), and 3 ranks wait | a.c:9
        nccl IB; stalled; stack 0,1,2,3 gpu-wait cudaStreamSynchronize; activity.lags=[{'operation': 'AllReduce', 'groups': [{'started': 8, 'size': 3}, {'started': 9, 'size': 1, 'members': [{'rank': 2, 'pid': 7}]}]}] \
            -> error | ranks 0-1,3 are waiting for the GPU | a.c:9
        activity={'was_cancelled': false}; stack 0,1,2,3 communication MPI_Allreduce -> quiet
        """)
public final class JobStalled extends Fault {

    /** Every rank of a communicator must come to these. */
    private static final Pattern COLLECTIVE = Pattern.compile(
            "MPI_(Barrier|Bcast|All\\w+|Reduce\\w*|Gather\\w*|Scatter\\w*|(Ex)?[sS]can|Neighbor\\w+|Comm_(split|dup|create)\\w*|Cart_create|Win_(fence|create|allocate|free)\\w*|File_\\w+(all|open|close)|Init\\w*)|(c10d|gloo)::(?!.*([sS]end|[rR]ecv)).*|nccl(?!Send|Recv).*");

    public JobStalled() {
        super("job-stalled", Need.AGENT);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Optional<Activity> activity = job.activity();
        Optional<Activity.Stall> stall = activity.flatMap(Activity::stall);
        if (stall.isEmpty() || activity.get().stacks().isEmpty()) {
            return;
        }
        List<Stack> stacks = activity.get().stacks();
        List<Integer> ended = activity.get().lives().stream()
                .filter(life -> life.endedAt().isPresent())
                .map(Activity.Life::rank)
                .sorted()
                .toList();
        Set<Integer> present =
                stacks.stream().flatMap(stack -> stack.ranks().stream()).collect(Collectors.toSet());
        List<Integer> gone =
                ended.stream().filter(rank -> !present.contains(rank)).toList();
        Laggards behind = Laggards.of(job);
        List<Stack> odd =
                behind.ranks().isEmpty() ? suspects(stacks, job.uses(Linking.Use.NCCL)) : behind.only(stacks, true);
        List<Stack> waiting = behind.ranks().isEmpty()
                ? stacks.stream().filter(stack -> !odd.contains(stack)).toList()
                : behind.only(stacks, false);
        String time = "no rank made progress for " + Text.duration(stall.get().seconds());
        String lead = stall.get().isOver()
                ? time + ", and the job then went on: "
                : stall.get().isCertain()
                        ? time + ": "
                        : "the job may be stalled, since " + time + " that could be seen: ";
        Severity severity = stall.get().isOver() ? NOTE : stall.get().isCertain() ? ERROR : WARNING;
        if (!gone.isEmpty() && stacks.stream().allMatch(stack -> stack.doing() == Stack.Doing.COMMUNICATION)) {
            found.add(
                    severity,
                    numbered(job, gone),
                    lead + who(job, gone) + (gone.size() == 1 ? " has" : " have") + " ended" + others(stacks),
                    Fix.of().noting("see what it printed last; srun --kill-on-bad-exit ends such a job at once"));
            return;
        }
        List<Stack> named = odd.isEmpty() ? stacks : odd;
        List<Integer> ranks =
                named.stream().flatMap(stack -> stack.ranks().stream()).sorted().toList();
        String what = odd.isEmpty()
                ? (present.size() < job.world()
                                ? "those that were seen wait "
                                : stacks.size() == 1
                                        ? "it is a deadlock: all " + Text.count(ranks.size(), "rank") + " wait "
                                        : "it is a deadlock: ")
                        + deadlock(stacks)
                : odd.stream()
                                .limit(2)
                                .map(stack -> who(job, stack.ranks())
                                        + (stack.ranks().size() == 1 ? " is " : " are ")
                                        + where(stack))
                                .collect(Collectors.joining("; "))
                        + others(waiting);
        found.add(
                severity,
                numbered(job, ranks),
                lead + what + behind.counts(),
                stall.get().isOver()
                        ? Fix.of().noting("if such a pause is usual, raise --stall")
                        : fix(
                                named.getFirst(),
                                odd.isEmpty(),
                                stacks.size() > 1,
                                waiting.stream().anyMatch(JobStalled::isLocking)));
    }

    /** Whether a library has ended the job, since its ranks had waited too long for a collective. */
    public static boolean timedOut(Evidence job) {
        return job.log().stream()
                .flatMap(log -> log.sightings().stream())
                .anyMatch(sighting -> Faults.of(sighting.symptom()) instanceof JobStalled);
    }

    private static List<RankFacts> numbered(Evidence job, List<Integer> ranks) {
        return job.ranksNumbered(ranks.toArray(Integer[]::new));
    }

    static boolean isFinalizing(Stack stack) {
        return stack.call().equals("MPI_Finalize");
    }

    /** It waits for whoever holds a window's lock. */
    private static boolean isLocking(Stack stack) {
        return stack.call().matches("MPI_Win_(lock|unlock|flush).*");
    }

    /** Those that the others wait for: by the first of these tests that parts them. None in a deadlock. */
    private static List<Stack> suspects(List<Stack> stacks, boolean usesNccl) {
        List<Stack> outside = stacks.stream()
                .filter(stack -> stack.doing() != Stack.Doing.COMMUNICATION)
                .toList();
        // NCCL's collectives are kernels, so a rank that waits for its GPU may only be waiting for the others.
        List<Stack> offGpu = outside.stream()
                .filter(stack -> stack.doing() != Stack.Doing.GPU_WAIT)
                .toList();
        if (usesNccl && !offGpu.isEmpty()) {
            return offGpu.reversed();
        }
        if (!outside.isEmpty()) {
            return outside.reversed();
        }
        int all = stacks.stream().mapToInt(stack -> stack.ranks().size()).sum();
        Stack most = stacks.getFirst();
        boolean locks = stacks.stream().anyMatch(JobStalled::isLocking);
        return Stream.<Predicate<Stack>>of(
                        JobStalled::isFinalizing,
                        stack -> locks && !isLocking(stack),
                        stack -> !COLLECTIVE.matcher(stack.call()).matches(),
                        stack -> 2 * most.ranks().size() > all && !stack.equals(most),
                        stack -> hasLeftTheOthers(stack, stacks, all))
                .map(test -> stacks.reversed().stream().filter(test).toList())
                .filter(some -> !some.isEmpty() && some.size() < stacks.size())
                .findFirst()
                .orElse(List.of());
    }

    /** Whether most ranks are inside one call of the program's, and it is not. */
    private static boolean hasLeftTheOthers(Stack stack, List<Stack> stacks, int all) {
        for (int depth = 1; depth < stack.frames().size(); depth++) {
            Map<List<Stack.Frame>, Integer> counts = new HashMap<>();
            for (Stack other : stacks) {
                counts.merge(
                        other.frames().stream().limit(depth).toList(),
                        other.ranks().size(),
                        Integer::sum);
            }
            if (counts.size() > 1) {
                return 2 * Collections.max(counts.values()) > all
                        && 2 * counts.getOrDefault(stack.frames().subList(0, depth), 0) < all;
            }
        }
        return false;
    }

    private static String who(Evidence job, List<Integer> ranks) {
        List<String> hosts = numbered(job, ranks).stream()
                .map(RankFacts::host)
                .distinct()
                .limit(2)
                .toList();
        return Folded.ranks(ranks) + (hosts.size() == 1 ? " on " + hosts.getFirst() : "");
    }

    private static String where(Stack stack) {
        String call = stack.call().isEmpty()
                ? ""
                : "in " + stack.call()
                        + stack.place().map(frame -> ", called from " + frame).orElse("");
        return switch (stack.doing()) {
            case OWN_CODE ->
                "spinning" + stack.place().map(frame -> " in " + frame).orElse("");
            case STOPPED -> ("stopped by a signal or a debugger " + call).strip();
            case GPU_WAIT -> "waiting for the GPU " + call;
            case UNKNOWN -> "running";
            case COMMUNICATION, IO, WAITING -> call.isEmpty() ? "asleep" : call;
        };
    }

    private static String others(List<Stack> waiting) {
        int count = waiting.stream().mapToInt(stack -> stack.ranks().size()).sum();
        return waiting.isEmpty()
                ? ""
                : ", and " + Text.count(count, "rank") + (count == 1 ? " waits " : " wait ")
                        + (waiting.size() > 1 ? "for that, most " : "")
                        + where(waiting.getFirst()).replaceFirst("^waiting ", "");
    }

    private static String deadlock(List<Stack> stacks) {
        return stacks.size() == 1
                ? where(stacks.getFirst())
                : stacks.stream()
                        .limit(3)
                        .map(stack -> Folded.ranks(stack.ranks()) + " " + where(stack))
                        .collect(Collectors.joining("; "));
    }

    /** {@code apart} is whether the ranks are in several places. */
    private static Fix fix(Stack stack, boolean deadlock, boolean apart, boolean locks) {
        String look = stack.place()
                .flatMap(Stack.Frame::source)
                .map(source -> "look at " + source + ": ")
                .orElse(isFinalizing(stack) || stack.place().isEmpty() ? "" : "build with -g to see the line: ");
        String advice = switch (stack.doing()) {
            case COMMUNICATION -> inMpi(stack, deadlock, apart, locks);
            case GPU_WAIT -> "a kernel that was launched before that has not ended";
            case IO -> "its file system, or the other end of its pipe or socket, does not answer";
            case STOPPED -> "kill -CONT lets it go on";
            case OWN_CODE, WAITING, UNKNOWN ->
                stack.call().endsWith(Stack.ON_FULL_PIPE)
                        ? "read the child's output before waiting for it"
                        : "see what it waits for";
        };
        return Fix.of().noting(look + advice);
    }

    private static String inMpi(Stack stack, boolean deadlock, boolean apart, boolean locks) {
        if (isFinalizing(stack)) {
            return "it has left out a call that the others make. In Python, python -m mpi4py ends the job on an exception";
        }
        if (locks) {
            return "a rank waits here while it holds a window's lock that another needs";
        }
        if (deadlock && stack.call().matches("MPI_S?[sS]end")) {
            return "a send may wait for its receive, so use MPI_Sendrecv or MPI_Isend";
        }
        if (COLLECTIVE.matcher(stack.call()).matches() && (!deadlock || apart)) {
            return "every rank of a communicator must make the same collective calls, in the same order";
        }
        return "check that each message has a send and a receive with the same peer and tag; if so, test the network by putting "
                + Invocation.COMMAND + " doctor -- before the launch line";
    }

    /** If all ranks are in one collective call, they have done their part. */
    @Override
    public Blame blame(Evidence job) {
        List<String> calls = job.activity().orElseThrow().stacks().stream()
                .map(Stack::call)
                .distinct()
                .toList();
        return calls.size() == 1 && (COLLECTIVE.matcher(calls.getFirst()).matches() || calls.contains("MPI_Finalize"))
                ? Blame.NONE
                : Blame.SURE;
    }
}
