package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Flaw;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** The script does not start with #!, as sbatch demands. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        The `#!` line of a Slurm script is mistyped, or is not at the very start. It is a note if there is none, since
        the file may be a fragment.
        """)
@Examples("""
    batch ~#!/bin/bash~#SBATCH -N2~srun ./app -> error | very start | move
    batch #/bin/bash~#SBATCH -N2~srun ./app -> error | mistyped | #!/bin/bash
    batch #SBATCH -N2~srun ./app -> note | whole script | #!/bin/bash
    batch #PBS -l select=2~mpiexec ./app -> quiet
    batch #!/usr/bin/env bash~#SBATCH -N2~srun ./app -> quiet
    """)
public final class InterpreterMissing extends ScriptFault {

    public InterpreterMissing() {
        super("interpreter-missing");
    }

    @Override
    void check(Script script, Findings found) {
        Fix first = edit("make #!/bin/bash the first line");
        for (Flaw flaw : script.isForSlurm() ? script.flaws() : List.<Flaw>of()) {
            switch (flaw.kind()) {
                case LATE_INTERPRETER ->
                    found.addAt(
                            ERROR,
                            flaw.line(),
                            "sbatch refuses a script unless #! stands at its very start",
                            edit("move this to the top, with nothing before it"));
                case MISSPELT_INTERPRETER ->
                    found.addAt(ERROR, flaw.line(), "the #! line is mistyped, so the job cannot start", first);
                case NO_INTERPRETER ->
                    found.addAt(
                            NOTE,
                            flaw.line(),
                            "if this is the whole script, sbatch refuses it, since it has no #! line",
                            first);
                default -> {}
            }
        }
    }
}
