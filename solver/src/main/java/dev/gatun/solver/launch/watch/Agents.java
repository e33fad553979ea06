package dev.gatun.solver.launch.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.launch.Channel;
import dev.gatun.solver.launch.OwnJava;
import dev.gatun.solver.launch.agent.Agent;
import dev.gatun.solver.launch.agent.NodeView;
import dev.gatun.solver.launch.agent.Orders;
import dev.gatun.solver.launch.line.LaunchLine;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Starts agents, hands on what they tell, and ends them. Nothing that befalls one reaches the job. */
final class Agents implements AutoCloseable {
    /** The job's own settings could change where an agent runs, what it prints or how it starts. */
    private static final Pattern KEPT = Pattern.compile(
            "PATH|HOME|USER|LANG|LC_\\w+|LD_LIBRARY_PATH|SLURM_(CONF\\w*|CLUSTERS|JWT)|SSH_AUTH_SOCK|KRB5\\w+|(PBS|LSB|LSF)_\\w+");

    private static final Duration TIME_TO_START = Duration.ofMillis(1500);
    private static final Duration TIME_TO_END = Duration.ofMillis(1500);

    private final Orders orders;
    private final Lookout lookout;
    private final Consumer<NodeView> kept;
    private final Channel<NodeView> channel;
    private final List<Process> processes = new ArrayList<>();
    private final List<Thread> readers = new ArrayList<>();
    private final CountDownLatch heard = new CountDownLatch(1);
    private OptionalLong shownAt = OptionalLong.empty();
    private volatile boolean closed;

    /** {@code kept} gets every view too. */
    Agents(Orders orders, Lookout lookout, Consumer<NodeView> kept) {
        this.orders = orders;
        this.lookout = lookout;
        this.kept = kept;
        channel = new Channel<>(orders.key(), NodeView.class);
    }

    private List<String> command(Orders.Scope scope, String target) {
        return Stream.concat(
                        OwnJava.command("-Xmx64m", "-Xms8m", "-Xmn4m", "-Xss512k", "-Xlog:disable").stream(),
                        Stream.of(Orders.COMMAND, orders.on(scope, target).word()))
                .toList();
    }

    /** For a line that this process is about to start. srun's ranks are not its children. */
    void startBefore(Optional<LaunchLine> line) {
        if (line.flatMap(LaunchLine::launcher)
                .filter(stage -> stage.family() == Launch.Launcher.SLURM)
                .isEmpty()) {
            startHere(Orders.Scope.CHILDREN, ProcessHandle.current().pid());
        }
    }

    void startHere(Orders.Scope scope, long pid) {
        if (Agent.fits()) {
            start(command(scope, Long.toString(pid)));
        } else {
            lookout.lose("the ranks on " + Host.name() + ": there is too little memory to spare for an agent");
            heard.countDown();
        }
    }

    /** {@code launcher} starts one task a node. A node with no Java must not make that fail, which would show in the job's exit code. */
    void startBy(List<String> launcher, Orders.Scope scope, String target) {
        start(Stream.of(
                        launcher,
                        List.of("sh", "-c", "trap : " + String.join(" ", Agent.SIGNALS) + "; \"$@\" || :", "sh"),
                        command(scope, target))
                .flatMap(List::stream)
                .toList());
    }

    /** ssh gives its words to a shell. */
    void startOver(List<String> ssh, Orders.Scope scope, String target) {
        start(Stream.concat(ssh.stream(), command(scope, target).stream().map(Shell::word))
                .toList());
    }

    private synchronized void start(List<String> words) {
        if (closed) {
            return;
        }
        ProcessBuilder builder =
                new ProcessBuilder(words).redirectErrorStream(true).directory(new File("/"));
        builder.environment().keySet().removeIf(KEPT.asMatchPredicate().negate());
        try {
            Process process = builder.start();
            processes.removeIf(earlier -> !earlier.isAlive());
            readers.removeIf(earlier -> !earlier.isAlive());
            processes.add(process);
            readers.add(Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler(
                            (_, _) -> lookout.lose("some of what the agents saw: Gatun ran out of memory"))
                    .start(() -> read(process)));
            if (shownAt.isPresent() && System.nanoTime() - shownAt.getAsLong() < TimeUnit.SECONDS.toNanos(10)) {
                show();
            }
        } catch (IOException e) {
            lookout.lose("the ranks: no agent could be started: " + Failure.reason(e));
            heard.countDown();
        }
    }

    private void read(Process process) {
        Map<String, NodeView> open = new HashMap<>();
        String complaint = "";
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                // The job need not wait while the first view is parsed.
                heard.countDown();
                boolean ours = channel.read(line, view -> {
                    open.compute(view.agent(), (_, _) -> view.isLast() ? null : view);
                    lookout.take(view);
                    kept.accept(view);
                });
                complaint = ours || !complaint.isEmpty() || line.matches("srun: (?!error).*") ? complaint : line;
            }
        } catch (IOException _) {
            // It has been ended.
        }
        heard.countDown();
        open.values().forEach(lookout::miss);
        if (!complaint.isEmpty()
                && !complaint.matches(
                        ".*\\*\\*\\* (STEP|JOB) .*|srun: .*(aborted|expired|completing|completed|Killed|Terminated|interrupt|forcing).*")) {
            lookout.lose(
                    "the ranks of some nodes, where no agent ran. Java and the jar must be at the same path there: "
                            + complaint.substring(0, Math.min(200, complaint.length())));
        }
    }

    /** So that even a short job is seen, if one has been started. */
    void awaitFirst() {
        try {
            var _ = areAllGone() || heard.await(TIME_TO_START.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For a while they send every stack. */
    synchronized void show() {
        shownAt = OptionalLong.of(System.nanoTime());
        for (Process process : processes) {
            try {
                process.getOutputStream().write((Agent.SHOW + "\n").getBytes(UTF_8));
                process.getOutputStream().flush();
            } catch (IOException _) {
                // It has ended.
            }
        }
    }

    synchronized boolean areAllGone() {
        return readers.stream().noneMatch(Thread::isAlive);
    }

    /** Takes their last views, if those come at once. */
    @Override
    public synchronized void close() {
        closed = true;
        processes.forEach(process -> IOUtils.closeQuietly(process.getOutputStream()));
        long deadline = System.nanoTime() + TIME_TO_END.toNanos();
        try {
            for (Thread reader : readers) {
                var _ = reader.join(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        // srun cancels its step on SIGTERM, and an agent that is stuck ignores it.
        processes.forEach(process -> {
            if (process.info().command().orElse("").endsWith("/java")) {
                process.destroyForcibly();
            } else {
                process.destroy();
            }
        });
    }
}
