package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A launcher starts many copies of a command that does not share its work out. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        A launcher starts several copies of torchrun on a node, or of a serial command such as `blockMesh`, `gmx` or
        an OpenFOAM solver without `-parallel`. For `srun mpirun`, see [singleton-ranks](#singleton-ranks).
        """)
@Examples("""
    batch -N2 --ntasks-per-node=4 --gres=gpu:4~srun torchrun --nnodes=2 --nproc_per_node=4 --rdzv_endpoint=$H --rdzv_backend=c10d a.py -> error | 4 copies of torchrun | --ntasks-per-node=1
    batch -N2 --ntasks-per-node=8~srun gmx mdrun -> warning | 16 copies of gmx | MPI build
    batch -N2 --ntasks-per-node=8~srun tar xf in.tar~srun ./app -> quiet
    batch -n 8~srun gmx_mpi grompp -f a.mdp -> warning | 8 copies | --ntasks=1
    batch -n 8~srun blockMesh -> warning | 8 copies | --ntasks=1
    batch -n 8~mpirun simpleFoam -> warning | 8 copies | -parallel
    meeting options; conditions.rendezvous.workers=2 -> error | 2 copies of PyTorch's launcher | --ntasks-per-node=1
    batch -n 8~srun -n 1 blockMesh~srun simpleFoam -parallel -> quiet
    """)
public final class WorkRepeated extends ScriptFault {

    /** Not cp or tar, which people run once a node to fill its own disk. */
    private static final Pattern SERIAL = Pattern.compile(
            "blockMesh|decomposePar|reconstructPar|make|cmake|gcc|g\\+\\+|gfortran|nvcc|mpicc|g09|g16|blast[npx]|bwa|bowtie2|samtools|fastqc|jupyter(-\\w+)?");

    private static final Pattern WITHOUT_MPI = Pattern.compile("gmx(_d)?|lmp_serial|cp2k\\.s(smp|opt)");

    private static final Pattern FOAM = Pattern.compile(
            "[a-z]\\w*(imple|iso|co|nter)Foam|(simple|piso|pimple|ico|inter)Foam|foamRun|snappyHexMesh");

    private static final Pattern GROMACS = Pattern.compile("gmx(_mpi)?(_d)?");

    public WorkRepeated() {
        super("work-repeated");
    }

    @Override
    public void check(Evidence job, Findings found) {
        super.check(job, found);
        if (!job.fails()) {
            return;
        }
        Map<String, List<RankFacts>> launchers = job.tasksThatMeet().stream()
                .filter(task -> task.rendezvous().orElseThrow().workers().orElse(1) > 1)
                .collect(Collectors.groupingBy(RankFacts::host));
        launchers.values().stream()
                .filter(node -> node.size() > 1)
                .forEach(node -> found.add(
                        ERROR,
                        node,
                        "a node gets " + node.size()
                                + " copies of PyTorch's launcher, and each of those starts all of the node's processes",
                        Fix.of(Want.RANKS_PER_NODE.ask(1)).noting("and give that task the node's cores")));
    }

    @Override
    public boolean endsSearch(Evidence job) {
        return true;
    }

    @Override
    void check(Script script, Findings found) {
        for (Command command : script.launches()) {
            Resources step = command.step();
            long each = step.tasksPerNode().orElse(1L);
            long tasks = step.tasks().orElse(1L);
            if (each > 1 && Torchrun.of(command).filter(Torchrun::startsSeveral).isPresent()) {
                found.addAt(
                        ERROR,
                        command.line(),
                        "each node gets " + each
                                + " copies of torchrun, and each of those starts all of the node's processes",
                        Fix.of(Want.RANKS_PER_NODE.ask(1))
                                .noting("in the directives too, and give that task the node's cores"));
            } else if (tasks > 1
                    && command.program().stream()
                            .noneMatch(word -> word.contains(Script.UNKNOWN)
                                    && command.name().endsWith("Foam"))) {
                cure(command)
                        .ifPresent(fix -> found.addAt(
                                WARNING,
                                command.line(),
                                "this starts " + tasks + " copies of " + command.name()
                                        + ", which each do all the work and write the same files",
                                fix));
            }
        }
    }

    private static Optional<Fix> cure(Command command) {
        String name = command.name();
        if (WITHOUT_MPI.matcher(name).matches()
                && (!name.startsWith("gmx") || command.program().contains("mdrun"))) {
            return Optional.of(edit("run its MPI build, such as gmx_mpi, lmp_mpi or cp2k.psmp"));
        }
        if (FOAM.matcher(name).matches() && command.program().stream().noneMatch(word -> word.matches("--?parallel"))) {
            return Optional.of(edit("give it -parallel"));
        }
        boolean serial = SERIAL.matcher(name).matches()
                || (GROMACS.matcher(name).matches()
                        && command.program().stream()
                                .anyMatch(word -> word.matches("grompp|pdb2gmx|solvate|editconf|genion|trjconv")));
        return serial ? Optional.of(Fix.of(Want.RANKS.ask(1)).noting("or run it with no launcher")) : Optional.empty();
    }
}
