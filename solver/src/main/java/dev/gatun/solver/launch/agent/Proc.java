package dev.gatun.solver.launch.agent;

import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.KernelText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** A process or one of its threads, by its folder in /proc. Whatever has gone, or is hidden, reads as empty. */
public record Proc(int id, Path folder) {
    /** A line of its maps. {@code file} is the device and the inode. */
    record Mapping(long start, long end, String permissions, long offset, String file, String path) {
        String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    /** Ticks are hundredths of a second of processor time, but for {@code startedAt}, which counts from the node's start. {@code core} is the last that it ran on. */
    public record Status(
            String name,
            char state,
            int parent,
            int session,
            long faults,
            long userTicks,
            long kernelTicks,
            long childTicks,
            int threads,
            long startedAt,
            int core,
            int waitStatus) {
        static final Status GONE = new Status("", 'X', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

        long ticks() {
            return userTicks + kernelTicks + childTicks;
        }

        boolean isAlive() {
            return state != 'X' && state != 'Z';
        }

        boolean isStopped() {
            return state == 'T' || state == 't';
        }
    }

    public static Proc of(long pid) {
        return new Proc((int) pid, Path.of("/proc/" + pid));
    }

    String text(String file) {
        return SystemFiles.text(folder.resolve(file));
    }

    public Status status() {
        String text = text("stat");
        int nameEnd = text.lastIndexOf(')');
        if (nameEnd < 0) {
            return Status.GONE;
        }
        // From the third of proc(5)'s fields on.
        String[] fields = text.substring(nameEnd + 2).split(" ", -1);
        return new Status(
                text.substring(text.indexOf('(') + 1, nameEnd),
                fields[0].charAt(0),
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[3]),
                Long.parseLong(fields[7]),
                Long.parseLong(fields[11]),
                Long.parseLong(fields[12]),
                Long.parseLong(fields[13]) + Long.parseLong(fields[14]),
                Integer.parseInt(fields[17]),
                Long.parseLong(fields[19]),
                Integer.parseInt(fields[36]),
                fields.length > 49 ? Integer.parseInt(fields[49]) : 0);
    }

    /** The number after a label in one of its files. */
    OptionalLong count(String file, String label) {
        return after(label, text(file), 0);
    }

    /** It is asked often, and so makes no lines. */
    static OptionalLong after(String label, String text, int from) {
        int at = text.indexOf(label, from);
        if (at > 0 && text.charAt(at - 1) != '\n') {
            return after(label, text, at + 1);
        }
        int end = text.indexOf('\n', at);
        return at < 0
                ? OptionalLong.empty()
                : KernelText.count(text.substring(at + label.length(), end < 0 ? text.length() : end)
                        .strip());
    }

    /** How often a thread has gone to sleep. */
    long sleeps() {
        return count("status", "voluntary_ctxt_switches:").orElse(0);
    }

    /** For how long a thread has run, and has been ready to run with no core. */
    record Times(double run, double ready) {
        static final Times NONE = new Times(0, 0);

        Times since(Times before) {
            return new Times(run - before.run, ready - before.ready);
        }
    }

    /** A kernel that keeps no such figures has only the {@code status}'s ticks. */
    Times times(Status status) {
        String[] nanos = text("schedstat").split(" ", -1);
        return nanos.length < 2
                ? new Times((status.userTicks() + status.kernelTicks()) / 100.0, 0)
                : new Times(Long.parseLong(nanos[0]) / 1e9, Long.parseLong(nanos[1]) / 1e9);
    }

    /** Its children, and theirs. */
    List<Proc> descendants() {
        return ProcessHandle.of(id).stream()
                .flatMap(ProcessHandle::descendants)
                .map(child -> of(child.pid()))
                .toList();
    }

    /** It has none when it has ended, and for a moment as it starts a program. */
    public List<String> words() {
        String text = text("cmdline");
        return text.isEmpty() ? List.of() : List.of(text.split("\0", 0));
    }

    /** As it was started with. */
    public Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>();
        for (String entry : text("environ").split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                environment.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return environment;
    }

    List<Proc> threads() {
        return SystemFiles.children(folder.resolve("task")).stream()
                .map(name -> thread(Integer.parseInt(name)))
                .toList();
    }

    Proc thread(int thread) {
        return new Proc(thread, folder.resolve("task/" + thread));
    }

    /** What its descriptors lead to. */
    List<String> targets() {
        return SystemFiles.children(folder.resolve("fd")).stream()
                .map(name -> link("fd/" + name))
                .toList();
    }

    public String link(String name) {
        try {
            return Files.readSymbolicLink(folder.resolve(name)).toString();
        } catch (IOException _) {
            return "";
        }
    }

    /** Those of files, and the stack. */
    static List<Mapping> mappings(String maps) {
        List<Mapping> mappings = new ArrayList<>();
        maps.lines().forEach(line -> {
            int path = line.endsWith("[stack]") ? line.length() - "[stack]".length() : line.indexOf('/');
            if (path > 0) {
                String[] fields = line.substring(0, path).split(" ", 6);
                int dash = fields[0].indexOf('-');
                mappings.add(new Mapping(
                        Long.parseUnsignedLong(fields[0], 0, dash, 16),
                        Long.parseUnsignedLong(fields[0].substring(dash + 1), 16),
                        fields[1],
                        Long.parseUnsignedLong(fields[2], 16),
                        fields[3] + " " + fields[4],
                        line.substring(path)));
            }
        });
        return mappings;
    }
}
