package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Directive;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;

/** The scheduler takes a directive for a comment. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        A directive stands after the first command, is indented (for Slurm, LSF and Flux), or has a mistyped prefix
        such as `#SBTACH`. `# SBATCH` is a note beside directives that are heeded, since people put lines aside so;
        `##SBATCH` and here-documents are passed over.
        """)
@Examples("""
    batch #!/bin/bash~set -e~#SBATCH -N4~srun ./app -> warning | first command | above
    batch #!/bin/bash~cd run~#PBS -l select=4~mpiexec ./app -> warning | first command | above
    batch #!/bin/bash~cd run~# flux: -N4~flux run ./app -> warning | first command | above
    batch -N2~  #SBATCH --time=10~srun ./app -> warning | indented | #SBATCH
    batch -N2~#SBTACH --time=10~srun ./app -> warning | mistyped | #SBATCH
    batch -N2~SBATCH --time=10~srun ./app -> warning | mistyped | #SBATCH
    batch #!/bin/bash~# SBATCH -N2~srun ./app -> warning | space | #SBATCH
    batch -N2~# SBATCH --time=10~srun ./app -> note | space | #SBATCH
    batch -N2~##SBATCH -N4~#xSBATCH -N8~srun ./app~#sbatch -N2 next.sh -> quiet
    batch #!/bin/bash~sbatch <<END~#!/bin/bash~#SBATCH -N2~END -> quiet
    """)
public final class DirectiveIgnored extends ScriptFault {

    public DirectiveIgnored() {
        super("directive-ignored");
    }

    @Override
    void check(Script script, Findings found) {
        for (Directive directive : script.directives()) {
            String prefix = directive.prefix();
            Fix retyped = edit("start the line with exactly " + prefix);
            switch (directive.standing()) {
                case AFTER_COMMAND ->
                    found.addAt(
                            WARNING,
                            directive.line(),
                            prefix + " lines count only before the script's first command, so this one does nothing",
                            edit("move it, and any others, above the first command or assignment"));
                case INDENTED ->
                    found.addAt(
                            WARNING, directive.line(), "an indented " + prefix + " line is only a comment", retyped);
                case MISSPELT ->
                    found.addAt(
                            WARNING,
                            directive.line(),
                            prefix + " is mistyped, so the scheduler does not read this line",
                            retyped);
                // Beside others that are heeded, this is how people put one aside.
                case SPACED ->
                    found.addAt(
                            script.submitter().isEmpty() ? WARNING : NOTE,
                            directive.line(),
                            "with a space after its #, a " + prefix + " line is only a comment",
                            retyped);
                case HEEDED -> {}
            }
        }
    }
}
