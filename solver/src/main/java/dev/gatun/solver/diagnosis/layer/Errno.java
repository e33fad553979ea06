package dev.gatun.solver.diagnosis.layer;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the system's own words, and Python's, for an error mean, whoever passes them on. */
public final class Errno {
    private static final List<Map.Entry<String, String>> MEANINGS = List.of(
            Map.entry("No space left on device", "a disk, /tmp or /dev/shm is full: df -h there shows which"),
            Map.entry("quota exceeded", "you are over a quota of bytes or of files"),
            Map.entry(
                    "Cannot allocate memory",
                    "memory was refused: look at the job's memory, ulimit -v, and for a network card ulimit -l"),
            Map.entry("Out of memory", "the node's memory ran out, or the job's share of it"),
            Map.entry(
                    "Address family not supported",
                    "the node or container has no interface of that kind, IPv4 or IPv6"),
            Map.entry(
                    "No module named",
                    "this Python lacks that package, or takes it from another environment: check which python runs there, and PYTHONPATH"),
            Map.entry("Too many open files", "raise ulimit -n"),
            Map.entry("Permission denied", "the file, device or port that it names is not yours to use on that node"),
            Map.entry("Read-only file system", "it writes where it may not, as inside a container's image"),
            Map.entry(
                    "No such file or directory",
                    "the path that it names is missing on that node, or is relative to another folder"),
            Map.entry(
                    "File exists",
                    "several ranks may have made the same file or folder at once: let one do it, or allow that it exists"),
            Map.entry("Address already in use", "another process on that node has the port"),
            Map.entry(
                    "Connection refused",
                    "nothing listens at that address: the peer has died or not started, or the address is wrong"),
            Map.entry(
                    "Input/output error",
                    "the file system or its server failed: run again, and tell the site's administrators"),
            Map.entry("Stale file handle", "the file was replaced or removed from another node while it was open here"),
            Map.entry(
                    "Argument list too long",
                    "the command's arguments and environment are too large: pass them in a file"),
            Map.entry(
                    "Name or service not known", "the node cannot look that name up; many have no way to the internet"),
            Map.entry("No route to host", "the nodes cannot reach each other on that interface"),
            Map.entry(
                    "Network is unreachable", "the node has no route to that address; many have none to the internet"));

    private static final Pattern NAMES_A_FILE = Pattern.compile("[/'\"`]|(?<!\\)): No such file");

    /** These give their own failures the system's words. */
    private static final Pattern NETWORK_CALL = Pattern.compile("\\b(uc[pst]|fi|ibv)_\\w+|UCX|OFI");

    private Errno() {}

    public static Optional<String> meaningIn(String text) {
        return MEANINGS.stream()
                .filter(errno -> text.contains(errno.getKey()))
                // Libraries give it for things that are no files.
                .filter(errno -> !errno.getKey().startsWith("No such file")
                        || NAMES_A_FILE.matcher(text).find())
                .filter(errno -> !errno.getKey().startsWith("Input/output")
                        || !NETWORK_CALL.matcher(text).find())
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
