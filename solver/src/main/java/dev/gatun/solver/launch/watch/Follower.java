package dev.gatun.solver.launch.watch;

import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.launch.agent.Orders;
import dev.gatun.solver.launch.agent.Proc;
import dev.gatun.solver.launch.scheduler.SlurmJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows a launcher to the other nodes: an agent goes wherever one of its sruns or sshs has gone. */
final class Follower {
    private static final Duration SOON = Duration.ofMillis(50);
    private static final Duration SELDOM = Duration.ofSeconds(10);

    /** The last look is taken so long before the time limit. */
    private static final Duration BEFORE_LIMIT = Duration.ofSeconds(5);

    private static final int MOST_SSH = 64;
    /** Those of PBS and LSF too. Not Grid Engine's qrsh, which would take one of the job's slots. */
    private static final String REMOTE_SHELLS = "ssh|pbs_tmrsh|blaunch";

    private final long launcher;
    private final Agents agents;
    private final Lookout lookout;
    private final Set<Long> followed = new HashSet<>();
    private long changedAt = System.nanoTime();
    private int sshs;

    private Follower(long launcher, Agents agents, Lookout lookout) {
        this.launcher = launcher;
        this.agents = agents;
        this.lookout = lookout;
    }

    static void start(long launcher, Agents agents, Lookout lookout) {
        Thread.ofPlatform()
                .daemon()
                .uncaughtExceptionHandler((_, e) -> lookout.lose("the other nodes: " + e))
                .start(new Follower(launcher, agents, lookout)::run);
    }

    /** The scheduler is asked only while an srun has no step, and ever more seldom. */
    private void run() {
        Set<Long> known = new HashSet<>();
        for (Optional<ProcessHandle> root = ProcessHandle.of(launcher);
                root.filter(ProcessHandle::isAlive).isPresent(); ) {
            List<Proc> all = Stream.concat(root.stream(), root.get().descendants())
                    .map(process -> Proc.of(process.pid()))
                    .toList();
            List<Long> sruns = new ArrayList<>();
            for (Proc process : all) {
                Proc.Status status = process.status();
                // srun forks a helper of the same name.
                if (status.name().equals("srun")
                        && !Proc.of(status.parent()).status().name().equals("srun")
                        && !followed.contains((long) process.id())) {
                    sruns.add((long) process.id());
                } else if (status.name().matches(REMOTE_SHELLS)) {
                    // It has its name a moment before its arguments, and a wrapper loses them as it starts the real
                    // one.
                    List<String> words = process.words();
                    if (!words.isEmpty() && followed.add((long) process.id())) {
                        overSsh(words);
                    }
                }
            }
            changedAt = known.addAll(sruns) ? System.nanoTime() : changedAt;
            if (!sruns.isEmpty()) {
                inSlurm(sruns);
            }
            LockSupport.parkNanos(Math.clamp((System.nanoTime() - changedAt) / 5, SOON.toNanos(), SELDOM.toNanos()));
        }
    }

    /** Ours starts only after the job's own step, which it could otherwise keep waiting. */
    private void inSlurm(List<Long> sruns) {
        for (String id : jobs(sruns)) {
            for (Map<String, String> step : SlurmJob.steps(id)) {
                String[] srun = step.getOrDefault("SrunHost:Pid", "").split(":", 2);
                long pid = KernelText.count(srun[srun.length - 1]).orElse(0);
                if (sruns.contains(pid) && followed.add(pid)) {
                    SlurmJob.of(id).stream().limit(1).forEach(job -> beside(job, step));
                }
            }
        }
    }

    /** The one that an srun is in, or else those that this session has started. */
    private static List<String> jobs(List<Long> sruns) {
        Proc srun = Proc.of(sruns.getFirst());
        String given = srun.words().stream()
                .filter(word -> word.startsWith("--jobid="))
                .map(word -> word.substring("--jobid=".length()))
                .findFirst()
                .orElse(srun.environment().get("SLURM_JOB_ID"));
        if (given != null) {
            return List.of(given);
        }
        return SlurmJob.ask("squeue", "--me", "--noheader", "--states=RUNNING", "--Format=JobID,AllocSID").stream()
                .map(line -> line.strip().split(" +", -1))
                .filter(fields -> fields.length == 2
                        && fields[1].equals(Integer.toString(srun.status().session())))
                .map(fields -> fields[0])
                .toList();
    }

    private void beside(SlurmJob job, Map<String, String> step) {
        if (!job.hasRoom()) {
            lookout.lose("the ranks: the job has too little memory a node to spare any for an agent");
            return;
        }
        String number = step.getOrDefault("StepId", "").replaceFirst(".*\\.", "");
        agents.startBy(
                job.beside(step.getOrDefault("NodeList", ""), step.getOrDefault("Nodes", "1")),
                Orders.Scope.STEP,
                job.id() + "." + number);
        job.timeLeft()
                .ifPresent(left -> CompletableFuture.delayedExecutor(
                                left.minus(BEFORE_LIMIT).toMillis(), TimeUnit.MILLISECONDS)
                        .execute(agents::show));
    }

    /** Open MPI gives its daemon a job's id, and Hydra its own port. */
    private void overSsh(List<String> words) {
        Matcher daemon = Pattern.compile(
                        "(?:ess_base_(?:jobid|nspace)|--control-port|--upstream-port) +\"?([\\w.:@-]+)")
                .matcher(String.join(" ", words));
        int host = 1;
        while (host < words.size() && words.get(host).startsWith("-")) {
            host += words.get(host).matches("-[BbcDEeFIiJLlmOoPpRSWw]") ? 2 : 1;
        }
        if (daemon.find() && host < words.size() && sshs++ < MOST_SSH) {
            List<String> ssh = new ArrayList<>(words.subList(0, host + 1));
            // An agent ends with its input.
            ssh.remove("-n");
            if (ssh.getFirst().endsWith("ssh")) {
                ssh.add(1, "-oBatchMode=yes");
            }
            agents.startOver(ssh, Orders.Scope.DAEMON, daemon.group(1));
        }
    }
}
