package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Flaw;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;

/** The script was saved or pasted with characters that the shell or the scheduler does not take. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        Windows line ends, a byte-order mark, a long dash or curly quotes from a web page, a no-break space, or a
        space after a line's backslash. The rest of the script is read as it was meant. A byte-order mark is not seen
        on standard input.
        """)
@Examples("""
    batch #!/bin/bash^M~#SBATCH -N2^M~srun ./app -> error | Windows | sed -i
    batch \uFEFF#!/bin/bash~srun ./app -> error | byte-order mark | sed -i
    batch -N2~#SBATCH \u2013time=10~srun ./app -> error | long dash | type
    batch -N2~srun ./app --title \u201Cone\u201D -> warning | curly | type
    batch -N2~srun\u00A0./app -> error | looks like a space | type
    batch -N2~srun ./app \\ ~  in.dat -> error | backslash | take
    batch -N2 # two \u2013or more~echo \u201Cgo\u201D~srun ./app "a \u2013b"~cat <<E~ \u2013x~E -> quiet
    """)
public final class StrayCharacters extends ScriptFault {

    public StrayCharacters() {
        super("stray-characters");
    }

    @Override
    void check(Script script, Findings found) {
        for (Flaw flaw : script.flaws()) {
            Script.Line line = flaw.line();
            switch (flaw.kind()) {
                case CARRIAGE_RETURN ->
                    found.addAt(
                            ERROR,
                            line,
                            "the lines end as on Windows: sbatch refuses that, and a shell takes the carriage return for part of each line's last word",
                            Fix.manual("sed -i 's/\\r$//; s/\\r/\\n/g' SCRIPT", "and have your editor save with LF"));
                case BYTE_ORDER_MARK ->
                    found.addAt(
                            ERROR,
                            line,
                            "the file starts with a byte-order mark, which hides its first line from the scheduler and the kernel",
                            Fix.manual("sed -i '1s/^\\xEF\\xBB\\xBF//' SCRIPT", "or save it as UTF-8 with no mark"));
                case LONG_DASH ->
                    found.addAt(
                            ERROR,
                            line,
                            "an option starts with a long dash, as from a web page, so it is not taken for an option",
                            edit("type its - or -- again"));
                case CURLY_QUOTE ->
                    found.addAt(
                            WARNING,
                            line,
                            "curly quotes quote nothing: the shell keeps them in the word",
                            edit("type the quotes again"));
                case ODD_SPACE ->
                    found.addAt(
                            ERROR,
                            line,
                            "a character that looks like a space, or like nothing, is part of a word here",
                            edit("type the line again"));
                case SPACE_AFTER_BACKSLASH ->
                    found.addAt(
                            ERROR,
                            line,
                            "a space follows the backslash, so the command ends here, and the next line is run on its own",
                            edit("take the space off the line's end"));
                default -> {}
            }
        }
    }
}
