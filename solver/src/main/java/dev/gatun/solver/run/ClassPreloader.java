package dev.gatun.solver.run;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Loads and verifies the classes that a solve on a GPU will want, without initialising any. */
final class ClassPreloader {
    /** In the order of their use. */
    private static final List<String> PREFIXES = List.of(
            "cuda/",
            "solver/sweep/Gpu",
            "solver/probe/",
            "solver/run/",
            "solver/problem/",
            "solver/report/",
            "solver/diagnosis/");

    private ClassPreloader() {}

    static void run() {
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path", ""))) {
            List<? extends ZipEntry> entries = Collections.list(jar.entries());
            for (String prefix : PREFIXES) {
                String start = "dev/gatun/" + prefix;
                for (ZipEntry entry : entries) {
                    if (entry.getName().startsWith(start) && entry.getName().endsWith(".class")) {
                        load(entry.getName().replace(".class", "").replace('/', '.'));
                    }
                }
            }
        } catch (IOException | ClassNotFoundException _) {
            // Not run from one jar: they load as they are needed.
        }
    }

    private static void load(String name) throws ClassNotFoundException {
        // Reflection has the class verified.
        var _ = Class.forName(name, false, ClassPreloader.class.getClassLoader())
                .getDeclaredConstructors();
    }
}
