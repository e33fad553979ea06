package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Reference;
import dev.gatun.solver.run.DeviceChoice;
import dev.gatun.solver.run.GpuAccess;
import dev.gatun.solver.run.Job;
import dev.gatun.solver.run.Solve;
import dev.gatun.solver.run.SolveOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Solves all reference problems in one launch, which is far quicker than a launch for each. The argument is the device. */
final class ReferenceRuns {
    private ReferenceRuns() {}

    static List<Reference> cases(DeviceChoice device, int ranks) {
        return Stream.concat(
                        Reference.SMALL.stream(),
                        device == DeviceChoice.GPU ? Reference.LARGE.stream() : Stream.empty())
                .filter(reference -> reference.size() >= ranks)
                .toList();
    }

    public static void main(String[] args) {
        DeviceChoice device = DeviceChoice.valueOf(args[0].toUpperCase(Locale.ROOT));
        System.setProperty("gatun.cpu.sweep", "vector");
        GpuAccess gpu = GpuAccess.open(device, Launch.current());
        System.exit(Job.run(Launch.current(), team -> {
                    for (Reference reference : cases(device, team.size())) {
                        List<String> flags = new ArrayList<>(reference.flags());
                        flags.addAll(List.of("--device", args[0]));
                        SolveOptions options =
                                SolveCommand.options(new SolveCommand().syntax().parse(flags));
                        new Solve(team, options, gpu).run();
                    }
                    return ExitCode.DONE;
                })
                .number());
    }
}
