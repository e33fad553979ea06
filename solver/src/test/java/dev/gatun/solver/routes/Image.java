package dev.gatun.solver.routes;

import dev.gatun.testing.Command;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The real Dockerfile's image as a SIF, built once for all tests, from the stand-ins that scripts/test makes. */
final class Image {
    static final String BASE = "gatun-test-base";

    /** Apptainer run by root asks for this capability, which a root inside a sandbox may lack. */
    static final List<String> OPTIONS = List.of("--drop-caps", "CAP_SYS_RESOURCE");

    static final Path SIF = Project.ROOT.resolve("solver/target/gatun.sif");

    static {
        building("build", "--base", BASE, "--sif", SIF.toString()).run().expect(0);
    }

    private Image() {}

    /** One of the scripts in scripts/containers. */
    static Command building(String script, String... options) {
        List<String> words = new ArrayList<>(List.of(Routes.script("containers/" + script)));
        words.addAll(List.of(options));
        words.addAll(List.of(
                "--", "--pull-never", "--build-arg=JDK=gatun-test-tools", "--build-arg=MICROMAMBA=gatun-test-tools"));
        return Command.of(words).env("PATH", Routes.PATH).within(Duration.ofMinutes(20));
    }

    /** The lines of a site file that uses it. */
    static String site(String... moreOptions) {
        return "image = " + SIF + "\ncontainer_options = " + String.join(" ", OPTIONS) + " "
                + String.join(" ", moreOptions);
    }
}
