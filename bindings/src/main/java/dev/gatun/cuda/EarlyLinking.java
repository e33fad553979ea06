package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;

/** Links the driver's calls on a spare core. Each takes milliseconds, and the driver takes far longer to start. */
final class EarlyLinking implements Runnable {
    private static boolean started;

    private EarlyLinking() {}

    static synchronized void start() {
        if (!started && Runtime.getRuntime().availableProcessors() > 1) {
            Thread.ofPlatform().name("cuda-linking").daemon().start(new EarlyLinking());
        }
        started = true;
    }

    @Override
    public void run() {
        // jextract links each function in a nested class of its own.
        for (Class<?> function : CudaH.class.getDeclaredClasses()) {
            try {
                Class.forName(function.getName());
            } catch (ClassNotFoundException | LinkageError _) {
                // An old driver may lack it, which matters only to a program that calls it.
            }
        }
    }
}
