package dev.gatun.solver.launch.agent;

import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjDoubleConsumer;

/**
 * Puts a rank's time in the kernel that gave no samples down to its likely causes, by rough costs: page faults, reads and writes, and the library that the
 * thread has lately been in. Where one cause stands out, as is usual, the costs do not matter. Where files are one of several, their part is measured.
 */
final class KernelGuess {
    /** How MPI's messages go. */
    enum Sockets {
        NONE,
        /** By send and recv. */
        UNCOUNTED,
        /** By readv and writev, which the kernel counts with those on files. */
        COUNTED
    }

    private static final double FAULT_SECONDS = 1e-6;
    private static final double CALL_SECONDS = 1e-6;

    /** A byte that is only copied to or from the page cache, and one that takes a new page there. */
    private static final double COPY_SECONDS = 7e-11;

    private static final double DISK_SECONDS = 5e-10;
    private static final Whereabouts FAULTS = Whereabouts.of(Usage.Kind.COMPUTE, "the kernel");
    private static final Whereabouts FILES = Whereabouts.of(Usage.Kind.IO, "the kernel's reads and writes");
    private static final Whereabouts SOCKETS = Whereabouts.of(Usage.Kind.COMMUNICATION, "the kernel's sockets");

    /** A rank that never has to poll is seldom sampled in MPI. Its sockets still get what nothing else explains. */
    private static final double LEAST_ON_SOCKETS = 0.02;

    /** The share of a window that makes files worth measuring. */
    private static final double DOUBT = 0.01;

    private Optional<Whereabouts> inLibrary = Optional.empty();
    private double inLibrarySeconds;
    private double onDiskSeconds;
    private double sampledSeconds;
    private double doubtedSeconds;
    private double inFilesSeconds;
    private Optional<Whereabouts> inFiles = Optional.empty();

    /**
     * The kernel's share of a window's {@code run}. Its own count goes {@code byTicks}, which mislead for a thread that runs in short bursts. Then the time
     * that no sample accounts for is the better measure.
     */
    double shareOf(double run, double byTicks, int samples, double period) {
        sampledSeconds = Math.min(sampledSeconds, 2 * period) + samples * period;
        double inProgram = Math.min(sampledSeconds, run * (1 - byTicks));
        sampledSeconds -= inProgram;
        return byTicks < 0.2 || run <= 0 ? byTicks : 1 - inProgram / run;
    }

    /** Time in the program for which no sample will come. */
    void noteUnsampled(double seconds) {
        sampledSeconds += seconds;
    }

    /** Each of a window's {@code running} samples stands for {@code period}, and those {@code asleep} share the {@code sleep}. */
    void note(List<Whereabouts> running, double period, List<Whereabouts> asleep, double sleep) {
        onDiskSeconds = 0.7 * onDiskSeconds
                + 0.3
                        * sleep
                        * (double) asleep.stream()
                                .filter(one -> one.kind() == Usage.Kind.IO)
                                .count()
                        / Math.max(1, asleep.size());
        // A window may have none by chance, so the earlier ones count too.
        inLibrarySeconds *= 0.7;
        for (Whereabouts one : running) {
            if (one.kind() == Usage.Kind.COMMUNICATION || one.kind() == Usage.Kind.GPU_WAIT) {
                inLibrary = Optional.of(one);
                inLibrarySeconds += 0.3 * period;
            }
        }
    }

    /** Whether enough of a {@code window} may lately have gone to files. */
    boolean isInDoubt(double window) {
        return doubtedSeconds > DOUBT * window;
    }

    /** {@code run} is the window's running time, and {@code sampled} what its samples already show of such calls. */
    void noteFiles(Optional<FileCalls.Measured> measured, double run, double sampled) {
        inFiles = measured.map(FileCalls.Measured::where);
        // A window has few polls, so what does not fit in one goes to the next.
        // The counters of a rank that is ending may run backwards.
        double most = Math.max(0, run);
        inFilesSeconds = Math.clamp(inFilesSeconds, -most, 4 * most)
                + measured.map(own -> own.share() * run - sampled).orElse(0.0);
    }

    /** The figures are the window's. */
    void share(
            double seconds,
            long faults,
            Usage.Io io,
            long diskBytes,
            Sockets sockets,
            ObjDoubleConsumer<Whereabouts> to) {
        double faulting = FAULT_SECONDS * (double) (faults + 1);
        double counted = COPY_SECONDS * (double) (io.readBytes() + io.writtenBytes())
                + CALL_SECONDS * (double) (io.reads() + io.writes());
        // A thread that waits for a disk works for it too.
        double files =
                3 * onDiskSeconds + DISK_SECONDS * (double) diskBytes + (sockets == Sockets.COUNTED ? 0 : counted);
        // Polling a socket is mostly the kernel's work, and polling shared memory is not.
        double library = sockets == Sockets.NONE
                ? 0.3 * inLibrarySeconds
                : Math.max(5 * inLibrarySeconds, LEAST_ON_SOCKETS * seconds);
        double others = faulting + library;
        doubtedSeconds =
                0.7 * doubtedSeconds + 0.3 * Math.min(seconds, sockets == Sockets.COUNTED ? files + counted : files);
        double onFiles = inFiles.isPresent()
                ? Math.max(0, Math.min(inFilesSeconds, seconds))
                : seconds * files / (files + others);
        inFilesSeconds -= inFiles.isPresent() ? onFiles : 0;
        to.accept(inFiles.orElse(FILES), onFiles);
        to.accept(FAULTS, (seconds - onFiles) * faulting / others);
        to.accept(inLibrary.orElse(SOCKETS), (seconds - onFiles) * library / others);
    }
}
