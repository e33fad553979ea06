package dev.gatun.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a launched command ended. */
public record Outcome(List<String> command, int exitCode, String out, String err) {
    public Outcome expect(int expected) {
        assertThat(exitCode).as("exit code of %s", this).isEqualTo(expected);
        return this;
    }

    public Outcome expectFailure() {
        assertThat(exitCode).as("exit code of %s", this).isNotZero();
        return this;
    }

    @Override
    public String toString() {
        return String.join(" ", command).replaceAll("-cp \\S+", "") + "\n--- out\n" + out + "--- err\n" + err;
    }
}
