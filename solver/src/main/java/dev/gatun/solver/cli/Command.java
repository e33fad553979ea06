package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import java.util.function.Function;
import picocli.CommandLine.ParseResult;

/** One of the program's commands. */
interface Command {
    Syntax syntax();

    /** Checks the arguments, and returns the work that they ask for. */
    Function<Launch, ExitCode> prepare(ParseResult arguments);
}
