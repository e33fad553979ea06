package dev.gatun.solver.boot;

import dev.gatun.solver.cli.Main;

/** The jar's entry point. It alone is compiled for Java 8, so that an old Java can say what is wrong. */
public final class Boot {
    private static final int NEEDED = 25;

    private Boot() {}

    public static void main(String[] args) {
        String version = System.getProperty("java.specification.version", "").replace("1.8", "8");
        if (Integer.parseInt(version) < NEEDED) {
            System.err.println("gatun: error: Java " + NEEDED + " is needed, and " + System.getProperty("java.home")
                    + " is Java " + version + ": load its module, unpack Eclipse Temurin " + NEEDED
                    + " anywhere, or use scripts/run or the bundle");
            System.exit(1);
        }
        // The JVM loads Main only here.
        Main.main(args);
    }
}
