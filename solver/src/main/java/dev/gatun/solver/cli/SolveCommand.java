package dev.gatun.solver.cli;

import dev.gatun.solver.base.text.Converters;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.driver.FieldWorkload;
import dev.gatun.solver.workload.driver.RankGridOption;
import dev.gatun.solver.workload.driver.Simulation;
import dev.gatun.solver.workload.jacobi.JacobiSimulation;
import dev.gatun.solver.workload.jacobi.PlateOptions;
import dev.gatun.solver.workload.jacobi.SolveInput;
import dev.gatun.solver.workload.multigrid.MultigridOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The default command: the plate, by either method. */
public final class SolveCommand extends FieldWorkload {
    enum Method {
        JACOBI,
        MULTIGRID
    }

    @Option(
            names = "--method",
            paramLabel = "NAME",
            description = "jacobi (the default) takes so many steps; multigrid finds the steady state.")
    private Method method = Method.JACOBI;

    @Mixin
    private PlateOptions plate = new PlateOptions();

    @Option(
            names = "--tolerance",
            paramLabel = "T",
            converter = Converters.Positive.class,
            description =
                    "Jacobi stops early once no cell changes by this much in a step. Multigrid stops once its cautious estimate of every cell's error is within this.")
    private Optional<Double> tolerance = Optional.empty();

    @Mixin
    private MultigridOptions multigrid = new MultigridOptions();

    @Mixin
    private RankGridOption.TwoAxes rankGrid = new RankGridOption.TwoAxes();

    @Override
    public Help help() {
        return new Help(
                "Solves heat on a plate by Jacobi's method or multigrid, on a GPU or the CPU, alone or over MPI.",
                "It also reports the transports that the job really got. The word solve may be left out.",
                """
                Examples:
                  gatun jacobian.in
                  gatun --size 200 --steps 1e5 --output field.png
                  gatun --method multigrid --size 2000 --source 1e-4 --insulated top --output field.npy
                  srun -n 4 gatun big.in --device gpu --report run.json
                  srun gatun big.in --checkpoint saved --resume

                GATUN_LIBMPI names the MPI library, if the launcher's own is not found.
                Exit codes: 0 done, 1 failed while running, 2 bad usage or input, 3 a deployment fault, 5 stopped at a checkpoint.
                """);
    }

    @Override
    protected String name() {
        return Text.name(method);
    }

    @Override
    public void validate() {
        plate.validate();
        if (method == Method.JACOBI) {
            multigrid.refuseAny();
        } else {
            multigrid.validate(storage());
        }
    }

    @Override
    protected List<Path> inputs() {
        return Stream.concat(plate.inputs(storage().outputs()).stream(), multigrid.inputs().stream())
                .toList();
    }

    @Override
    protected Simulation.Factory read(Team team, Consumer<String> warn) {
        // Only the root reads the file, which other nodes may lack.
        plate.file()
                .map(Path::toString)
                .filter(Verb::mayBeMeant)
                .ifPresent(word -> team.onRoot(() -> {
                    if (Verb.isMistyped(word)) {
                        throw Verb.unknown(word);
                    }
                }));
        SolveInput input = plate.read(team, storage(), method == Method.JACOBI, warn);
        if (method == Method.JACOBI) {
            return (session, halos) ->
                    new JacobiSimulation(session, halos, input, rankGrid, plate.initial(), tolerance);
        }
        if (plate.givesSteps()) {
            team.console().log("--steps is ignored: multigrid stops by its tolerance");
        }
        return multigrid.read(team, input, rankGrid, plate.initial(), tolerance);
    }
}
