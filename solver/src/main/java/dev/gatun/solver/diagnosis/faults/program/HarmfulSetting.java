package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** Something that the user set breaks or slows the job, and only dropping it shows which. */
@AutoService(Fault.class)
@About(topic = About.Topic.TRIAL, isOutside = true, tested = "real hardware", text = """
        The job runs, or runs much faster, without one of your variables, options or wrappers, and no rule knows why.
        """)
@Examples("""
        log parser.c:2036 UCX  WARN  unused environment variable: UCX_TSL -> note | misspelt | unset NAME
        healthy; log parser.c:2036 UCX  WARN  unused environment variable: UCX_PROTO_INFO -> quiet
        """)
public final class HarmfulSetting extends Fault {

    public HarmfulSetting() {
        super("harmful-setting", Need.LINE);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "a UCX or MPI setting has a value that the library refuses",
                        Fix.manual("env | grep -E '^(UCX|OMPI|I_MPI|MPIR)_'", "then correct or unset it"),
                        "Invalid value for *Expected",
                        "An invalid value was supplied for an enum variable"),
                Symptom.note(
                                "a variable is misspelt, or is for another version",
                                Fix.manual("unset NAME", "the one in the text"),
                                "unused env variable",
                                "unused environment variable",
                                "environment variable is not supported")
                        .onlyWhere(Symptom.Scope.USERS_SETTING));
    }
}
