package dev.gatun.solver.diagnosis.faults.script;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** A fault that a script can show. */
abstract class ScriptFault extends Fault {
    ScriptFault(String id) {
        super(id, Need.SCRIPT);
    }

    abstract void check(Script script, Findings found);

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.SCRIPT);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.script().ifPresent(script -> check(script, found));
    }

    /** An edit that only the script's author can make. */
    static Fix edit(String how) {
        return Fix.of().noting(how);
    }
}
