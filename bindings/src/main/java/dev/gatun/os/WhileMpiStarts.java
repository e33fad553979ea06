package dev.gatun.os;

import org.jspecify.annotations.Nullable;

/**
 * Work for the time that MPI_Init spends waiting. Begun any sooner, it would only take turns with the loading of the
 * library on a rank that has one core.
 */
public final class WhileMpiStarts {
    private static volatile @Nullable Runnable work;

    private WhileMpiStarts() {}

    /** Has this run on a daemon thread, which nothing waits for. */
    public static void run(Runnable chore) {
        work = chore;
    }

    /** For the library to call just before MPI_Init, where that is safe and worth it. */
    public static void begin() {
        Runnable chore = work;
        if (chore != null) {
            Thread.ofPlatform().daemon().start(chore);
        }
    }
}
