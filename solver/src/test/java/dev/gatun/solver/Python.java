package dev.gatun.solver;

import dev.gatun.testing.Command;
import dev.gatun.testing.Project;
import java.nio.file.Path;

/** NumPy, as the independent judge of what is read and written. */
public final class Python {
    private static final String PRELUDE = """
            import numpy as np

            def plate(n, c, fill):
                u = np.zeros((n + 2, n + 2))
                u[1:-1, 1:-1] = fill
                u[1:-1, 0] = c * np.arange(1, n + 1) / n
                u[-1, 1:-1] = c * np.arange(n, 0, -1) / n
                u[-1, 0] = c
                return u

            def after(u, steps):
                u = u.astype('f8', order='C')
                for _ in range(steps):
                    u[1:-1, 1:-1] = (((u[:-2, 1:-1] + u[1:-1, :-2]) + u[1:-1, 2:]) + u[2:, 1:-1]) * 0.25
                return u

            def same(a, b):
                assert a.shape == b.shape and a.tobytes() == b.tobytes()

            """;

    private Python() {}

    /** Runs a script that may use plate, after and same, and returns what it printed. */
    public static String run(Path folder, String script) {
        return Command.of(Project.python(), "-c", PRELUDE + script)
                .in(folder)
                .run()
                .expect(0)
                .out()
                .strip();
    }
}
