package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Spelling;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Directive;
import dev.gatun.solver.diagnosis.evidence.Script.Directive.Standing;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.platform.Slurm;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** sbatch refuses a directive, or reads it otherwise than it was meant. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        An `#SBATCH` line has a near miss of an option, a long option with one dash, a space beside `=`, a shell
        variable in a size or a path, or a value such as `--mem=1.5G`, `--mem=16` or `--time=2h`. An option that is
        like no known one is taken for the site's own.
        """)
@Examples("""
    batch --ntask-per-node=4~srun ./app -> error | no option --ntask-per-node | --ntasks-per-node
    batch --gpu=1~srun ./app -> error | no option --gpu | --gpus
    batch -nodes=2~srun ./app -> error | one dash | --nodes
    batch --time = 10~srun ./app -> error | space | --time=VALUE
    batch --nodes=$N~srun ./app -> error | no variable | sbatch --nodes=
    batch --output=$HOME/out~srun ./app -> warning | no variable | %j
    batch --mem=1.5G~srun ./app -> error | whole number | 1500M
    batch --mem=16~srun ./app -> warning | 16 megabytes | --mem=16G
    batch --time=2h~srun ./app -> error | --time takes | HOURS
    batch --gres=gpu=2~srun ./app -> error | colons | gpu:2
    batch --nodes=2-4 --mem=0 --time=1-00:00:00 --uenv=a --exclusive -C "a&b" -A <project> # $X~srun ./app -> quiet
    """)
public final class DirectiveInvalid extends ScriptFault {

    private static final List<String> OPTIONS = Slurm.longOptions();
    private static final Map<String, String> OTHER_NAMES = Map.of(
            "memory",
            "mem",
            "walltime",
            "time",
            "queue",
            "partition",
            "name",
            "job-name",
            "cpus",
            "cpus-per-task",
            "ncpus",
            "cpus-per-task",
            "ngpus",
            "gpus",
            "ppn",
            "ntasks-per-node",
            "project",
            "account",
            "workdir",
            "chdir");
    private static final String MEMORY = "mem(-per-[cg]pu)?";
    private static final String SIZES = "nodes|ntasks.*|[cg]pus.*|gres|time|array|" + MEMORY;
    private static final String NO_VARIABLES = "sbatch expands no variable in a directive";

    public DirectiveInvalid() {
        super("directive-invalid");
    }

    @Override
    void check(Script script, Findings found) {
        for (Directive directive : script.directives()) {
            if (directive.standing() == Standing.HEEDED && directive.prefix().equals("#SBATCH")) {
                for (Directive.Entry option : directive.options()) {
                    refusal(directive, option)
                            .ifPresentOrElse(
                                    cause -> found.addAt(ERROR, directive.line(), cause.evidence(), cause.fix()),
                                    () -> misreading(option)
                                            .ifPresent(cause -> found.addAt(
                                                    WARNING, directive.line(), cause.evidence(), cause.fix())));
                }
            }
        }
    }

    private static Optional<Cause> refusal(Directive directive, Directive.Entry option) {
        String name = option.name();
        String value = option.value();
        String typed = option.typed().replaceFirst("^--?", "").split("=", 2)[0];
        if (!option.typed().startsWith("--") && typed.length() > 2 && OPTIONS.contains(typed)) {
            return cause(
                    "with one dash, -" + typed + " is read as -" + typed.charAt(0) + " and a value",
                    "write --" + typed);
        }
        if (!option.known()) {
            // Any other may be a site's own.
            return Optional.ofNullable(OTHER_NAMES.get(name))
                    .or(() -> Spelling.meant(name.replace('_', '-'), OPTIONS))
                    .filter(_ -> option.typed().startsWith("--") && name.length() > 2 && !name.equals("wrap"))
                    .flatMap(meant -> cause("sbatch has no option --" + name, "write --" + meant));
        }
        if ((value.startsWith("=") && !option.typed().contains("=="))
                || (option.typed().endsWith("=") && !directive.strays().isEmpty())) {
            return cause(
                    option.typed().matches("-\\w=.*")
                            ? "a short option takes no =, which becomes part of its value"
                            : "a space beside the = of --" + name + " parts it from its value",
                    "write --" + name + "=VALUE");
        }
        if (name.matches(SIZES) && value.matches("(?s).*\\$[\\w{(].*")) {
            return Optional.of(new Cause(
                    NO_VARIABLES, Fix.manual("sbatch --" + name + "=VALUE SCRIPT", "or write the value out")));
        }
        if (name.matches(MEMORY) && value.matches("\\d*\\.\\d+\\w*|\\d+[KMGT]iB?")) {
            return cause("--" + name + " takes a whole number, and then K, M, G or T", "write 1500M for 1.5G");
        }
        if (name.equals("time")
                && value.matches(
                        "(?i)(\\d+ ?(d|h|m|s|hrs?|hours?|mins?|minutes|days?))+|\\d+(:\\d+){3,}|\\d+\\.\\d+")) {
            return cause(
                    "--time takes minutes, or numbers with colons between them",
                    "write HOURS:MINUTES:SECONDS or DAYS-HOURS");
        }
        return name.equals("gres") && value.matches("gpus?=\\d+|gpus:\\d+|\\d+")
                ? cause(
                        "--gres takes a name and a count, with colons between them",
                        "write --gres=gpu:" + value.replaceAll("\\D", ""))
                : Optional.empty();
    }

    private static Optional<Cause> misreading(Directive.Entry option) {
        String name = option.name();
        if (name.matches("output|error|chdir") && option.value().matches("(?s)~/.*|.*\\$[\\w{(].*")) {
            return cause(
                    NO_VARIABLES + ", nor ~: the job fails with no output if that names a folder",
                    "write the path out; in a log's name, %j is the job's id, %x its name and %u the user");
        }
        return name.matches("mem|mem-per-gpu") && option.value().matches("[1-9]\\d?")
                ? cause(
                        "with no unit, --" + name + " asks for " + option.value() + " megabytes",
                        "write --" + name + "=" + option.value() + "G")
                : Optional.empty();
    }

    private static Optional<Cause> cause(String evidence, String edit) {
        return Optional.of(new Cause(evidence, edit(edit)));
    }
}
