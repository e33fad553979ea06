package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Directive;
import dev.gatun.solver.diagnosis.evidence.Script.Directive.Standing;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two directives cannot both be met. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        `--ntasks` is more than `--nodes` and `--ntasks-per-node` hold, or less than `--nodes`; or memory is asked for
        in two ways. An option with two values is a note.
        """)
@Examples("""
    batch -N2 --ntasks=16 --ntasks-per-node=4~srun ./app -> error | hold 8 | --ntasks=8
    batch -N4 --ntasks=1~srun ./app -> warning | 4 nodes | --ntasks-per-node
    batch --mem=4G --mem-per-cpu=1G~srun ./app -> error | only one | keep
    batch --time=10~#SBATCH --time=20~srun ./app -> note | the last | keep
    batch -N2 --ntasks=8 --ntasks-per-node=4 --mem=4G~srun ./app -> quiet
    batch -N1 --mem=4G~#SBATCH hetjob~#SBATCH -N2 --mem-per-cpu=1G~srun ./a : ./b -> quiet
    """)
public final class DirectivesConflict extends ScriptFault {

    public DirectivesConflict() {
        super("directives-conflict");
    }

    @Override
    void check(Script script, Findings found) {
        Resources asked = script.asked();
        if (!script.isForSlurm() || asked.options().isEmpty()) {
            return;
        }
        script.lineOf("ntasks").ifPresent(line -> sizes(asked, line, found));
        List<String> memory = Stream.of("mem", "mem-per-cpu", "mem-per-gpu")
                .filter(asked::has)
                .toList();
        if (memory.size() > 1) {
            script.lineOf(memory.getLast())
                    .ifPresent(line -> found.addAt(
                            ERROR,
                            line,
                            "sbatch takes only one of --" + String.join(" and --", memory),
                            edit("keep one of them")));
        }
        Map<String, String> earlier = new HashMap<>();
        for (Directive directive : script.directives()) {
            for (Directive.Entry option : directive.options()) {
                if (directive.standing() == Standing.HEEDED
                        && option.name().matches("nodes|ntasks.*|[cg]pus.*|mem|time|partition|constraint")
                        && !earlier.computeIfAbsent(option.name(), _ -> option.value())
                                .equals(option.value())) {
                    found.addAt(
                            NOTE,
                            directive.line(),
                            "--" + option.name() + " has two values, and only the last counts",
                            edit("keep one of them"));
                }
            }
        }
    }

    private static void sizes(Resources asked, Script.Line line, Findings found) {
        long nodes = asked.nodes().orElse(0L);
        long tasks = asked.count("ntasks").orElse(nodes);
        long room = nodes * asked.count("ntasks-per-node").orElse(0L);
        if (room > 0 && tasks > room) {
            found.addAt(
                    ERROR,
                    line,
                    "the job asks for " + tasks + " tasks, but --nodes and --ntasks-per-node hold " + room,
                    edit("write --ntasks=" + room + ", or ask for more nodes"));
        } else if (tasks < nodes) {
            found.addAt(
                    WARNING,
                    line,
                    "--ntasks counts the whole job's tasks, so " + Text.count(tasks, "task") + " cannot use " + nodes
                            + " nodes, and Slurm gives fewer",
                    edit("write --ntasks-per-node=" + tasks + " if that was meant"));
        }
    }
}
