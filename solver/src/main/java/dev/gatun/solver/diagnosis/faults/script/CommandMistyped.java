package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Launcher;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.List;

/** The shell or the launcher reads a line otherwise than it was meant. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        `srun -np`, an option of `srun` given to `mpirun`, a space beside an assignment's `=`, or a line that starts
        with an option because the one above lacks its backslash.
        """)
@Examples("""
    batch -n 4~srun -np 4 ./app -> error | no -np | -n
    batch -n 4~mpirun --ntasks=4 ./app -> error | srun's | -n
    batch -n 4~srun ./app~  --input a -> error | starts with an option | backslash
    batch -n 4~export OMP_NUM_THREADS = 1~srun ./app -> error | space | NAME=value
    batch -n 4~STEPS = 10~srun ./app -> error | space | NAME=value
    batch -n 4~export OMP_NUM_THREADS= 1~srun ./app -> error | space | NAME=value
    batch -n 4~export A=b C~srun -n4 ./app -np 4 \\~  --input a -> quiet
    """)
public final class CommandMistyped extends ScriptFault {

    public CommandMistyped() {
        super("command-mistyped");
    }

    @Override
    void check(Script script, Findings found) {
        for (Command command : script.commands()) {
            List<String> words = command.words();
            Resources own = command.launcher().map(Launcher::own).orElse(Resources.NONE);
            if (words.getFirst().startsWith("-") && words.getFirst().matches("--?[A-Za-z][\\w-]*(=.*)?")) {
                found.addAt(
                        ERROR,
                        new Script.Line(command.line().number(), ""),
                        "this line starts with an option, so the command above runs without it",
                        edit("end the line above with a backslash, and put no comment or blank line between them"));
            } else if (isSpacedAssignment(words)) {
                found.addAt(
                        ERROR,
                        new Script.Line(command.line().number(), ""),
                        "with a space beside the =, the variable does not get its value",
                        edit("write NAME=value"));
            } else if (command.launcher().filter(Launcher::isSrun).isPresent()
                    && own.text("ntasks").equals("p")) {
                found.addAt(
                        ERROR, command.line(), "srun has no -np: it takes p for the number of tasks", edit("write -n"));
            } else if (command.launcher().filter(Launcher::isMpirun).isPresent()
                    && own.has("ntasks", "ntasks-per-node", "cpus-per-task", "gpus-per-task", "mpi")) {
                found.addAt(
                        ERROR,
                        command.line(),
                        "mpirun is given an option of srun's",
                        edit("start it with srun, or use mpirun's own, such as -n"));
            }
        }
    }

    private static boolean isSpacedAssignment(List<String> words) {
        if (words.getFirst().equals("export")) {
            return words.size() > 2
                    && (words.get(2).startsWith("=")
                            || (words.get(1).matches("\\w+=") && words.get(2).matches("[\\d/].*")));
        }
        return words.size() > 1
                && words.get(1).startsWith("=")
                && words.getFirst().matches("[A-Z][A-Z\\d_]+");
    }
}
