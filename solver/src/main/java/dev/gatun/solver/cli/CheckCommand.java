package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.rank.check.NodeCheck;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Subcommand;
import dev.gatun.solver.rank.measure.Doctor;
import dev.gatun.solver.rank.measure.DoctorOutputs;
import dev.gatun.solver.rank.measure.LinkOptions;
import dev.gatun.solver.workload.jacobi.JacobiAnswer;
import dev.gatun.solver.workload.jacobi.JacobiSample;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Tests the nodes of the job that it is in. */
final class CheckCommand implements Subcommand {
    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "How long to take; more is a longer load. Default: 1m.")
    private Duration time = Duration.ofMinutes(1);

    @Mixin
    private JobOptions options = new JobOptions();

    @Mixin
    private DoctorOutputs outputs = new DoctorOutputs();

    @Override
    public Help help() {
        return new Help(
                "Says whether a job's nodes are sound, and which to leave out.",
                "It tests each node's cores, memory and files, each GPU, and the network. Start it by your launcher, or alone on one machine.",
                """
                Examples:
                  srun gatun check && srun ./solver in.dat
                  srun gatun check --time 30m --html nodes.html

                The exit code is 0 only if there is no error and no warning.
                """);
    }

    @Override
    public void validate() {
        outputs.validate();
        FileNames.requireDistinct(
                Stream.concat(outputs.names().stream(), options.report().files().stream())
                        .toList(),
                List.of());
    }

    @Override
    public ExitCode run(Launch launch) {
        return Session.run(launch, options, session -> {
            if (session.obstacle().isEmpty()) {
                return new NodeCheck(session, JacobiAnswer.source(session.team())).run(time, outputs);
            }
            session.team()
                    .console()
                    .warn("no node is checked: " + session.obstacle().get());
            var _ = new Doctor(options, new LinkOptions(), outputs).examine(session, JacobiSample::open);
            return ExitCode.DEPLOYMENT_FAULT;
        });
    }
}
