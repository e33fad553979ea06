package dev.gatun.solver.rank.job;

/**
 * What a command's help says besides its options. In picocli's own annotation, it would cost every run 10 ms.
 *
 * @param footer its lines that start with a space are commands
 */
public record Help(String header, String description, String footer) {
    public Help(String header) {
        this(header, "", "");
    }
}
