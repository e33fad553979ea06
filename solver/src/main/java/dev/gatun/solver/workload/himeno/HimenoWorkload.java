package dev.gatun.solver.workload.himeno;

import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.driver.FieldWorkload;
import dev.gatun.solver.workload.driver.RankGridOption;
import dev.gatun.solver.workload.driver.RunLength;
import dev.gatun.solver.workload.driver.Simulation;
import dev.gatun.solver.workload.storage.Schedule;
import java.util.function.Consumer;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The himeno command. */
public final class HimenoWorkload extends FieldWorkload {
    @Parameters(
            arity = "0..1",
            paramLabel = "SIZE",
            description = "XS (32 x 32 x 64), S, M (the default), L or XL (512 x 512 x 1024).")
    private Size size = Size.M;

    @ArgGroup
    private RunLength length = new RunLength();

    @Mixin
    private RankGridOption.ThreeAxes rankGrid = new RankGridOption.ThreeAxes();

    @Override
    public Help help() {
        return new Help("Runs the Himeno benchmark, on a GPU or the CPU, alone or over MPI.", "", """
            Examples:
              gatun himeno S --steps 100 --output p.npy
              srun gatun himeno XL --time 10 --report run.json
            """);
    }

    @Override
    protected String name() {
        return "himeno";
    }

    @Override
    protected Simulation.Factory read(Team team, Consumer<String> warn) {
        Schedule schedule = length.schedule(storage().printInterval().orElse(0L));
        return (session, halos) ->
                new HimenoSimulation(session, halos, size, rankGrid.decompose(size.field(), team), schedule);
    }
}
