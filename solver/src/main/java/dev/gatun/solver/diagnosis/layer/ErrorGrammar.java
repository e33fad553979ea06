package dev.gatun.solver.diagnosis.layer;

import dev.gatun.solver.diagnosis.evidence.Speaker;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each layer's errors look like, whatever they say. A line goes by the first form that fits it. */
public final class ErrorGrammar {
    public enum Grade {
        /** Healthy jobs print it too. */
        HARMLESS,
        /** It only follows from some other rank's failure, but shows that there was one. */
        ECHO,
        /** A complaint in plain words, or a layer's warning. It counts only just before an echo, or before an error of the same layer. */
        FAINT,
        /** It counts only shortly before a failure, or at the log's end. */
        DOUBTFUL,
        ERROR
    }

    /** One form of message. */
    public static final class Form {
        public final Speaker speaker;
        public final Grade grade;

        /** A line has one of these, each of four letters or more, or the pattern is not tried. */
        public final List<String> hints;

        private final String regex;

        /** Most logs have use for few of them. */
        private @Nullable Pattern pattern;

        private Form(Speaker speaker, Grade grade, List<String> hints, String regex) {
            this.speaker = speaker;
            this.grade = grade;
            this.hints = hints;
            this.regex = regex;
        }

        /** Whether a hint alone shows a line to be harmless. Such lines fill most long logs. */
        public boolean isChatter() {
            return grade == Grade.HARMLESS && regex.isEmpty();
        }

        /** {@code line} is without its launcher's label and time stamp. */
        public synchronized boolean fits(String line) {
            if (pattern == null) {
                pattern = Pattern.compile(regex);
            }
            return pattern.matcher(line).find();
        }
    }

    /** In any layer's error, these say that a peer has gone first. */
    public static final Pattern FOLLOWS = Pattern.compile(
            "(?i)connection (reset|closed) by (remote )?peer|remote process exited|ChildFailedError|ProcessExitedException|SignalException|KeyboardInterrupt"
                    + "|has told this process to end|BrokenPipeError|CalledProcessError|SIGTERM|communicator was aborted|EOFError|application called MPI_Abort|assert \\(!closed\\)"
                    + "|returned error( status)?$|error waiting for (event|completion)|Flux job .* signal");

    /** Open MPI and PRRTE frame a message in such lines, however they wrap it. */
    public static final Pattern BOX = Pattern.compile("-{70,76}");

    private static final Pattern BOX_ECHO = Pattern.compile(
            "Primary job|MPI_ABORT was invoked|detected that one or more|noticed that process rank|has exited due to|exiting improperly|noticed that the job aborted");
    private static final Pattern BOX_HARMLESS = Pattern.compile(
            "^(WARNING|NOTE|Warning)|By default, for Open MPI|fork\\(\\)|No OpenFabrics|supporting CUDA libraries|high-performance Open MPI point-to-point|deprecated"
                    + "|job will continue|only a warning|No preset parameters");
    private static final Pattern BOX_ERROR = Pattern.compile(
            "(?i)unable to|\\bfail(ed|ure)\\b|could ?n[o']t|cannot|not enough|no available|will (now )?abort|not (found|supported|recognized)|was lost|has lost|unknown option"
                    + "|invalid|No components|an? (\\w+ )?error|run as root|request was made|requested more|direct launched|are already filled");

    /** Weaker words, after the help files of Open MPI 4 and 5. Their warnings have them too, and then say that the job goes on. */
    private static final Pattern BOX_COMPLAINT = Pattern.compile(
            "^(ERROR|Error):|^No(ne)? .{0,100}\\b(was|were|could)\\b|Please (check|correct|specify|provide|revise|review|re-?check|re-?run|update|verify|remove)|[Oo]nly one"
                    + "|\\b([Uu]nrecognized|[Uu]nsupported|[Cc]onflicting|malformed|insufficient|mismatch|erroneous|improperly|timed out|exceed(s|ed)|bad parameter|is missing"
                    + "|too (many|long|large|low|old)|does not (support|know|recognize)|be aborted|non-zero exit|not (available|present|included))\\b");

    private static final Pattern BOX_GOES_ON = Pattern.compile(
            "(?i)\\b(will (try to |attempt to )?continue|ignor(ed|ing)|performance|limiting to|use default|instead|equidistant|warning|will map|adjusting|\\w*net_private_ipv4|In parsing)\\b");

    /** The frames of MPICH's error stack, of which the last says most. */
    public static final Pattern STACK_FRAME =
            Pattern.compile("\\w+ ?\\(\\d+\\)\\.*: *(\\S.*)|\\(unknown\\)\\(\\): (\\S.*)");

    private static final String NO_NUMBER =
            "(?![ :=]*[-+]?(\\d*\\.?\\d+([eEdD][-+]?\\d+)?|nan)\\s*(%|$|[,;|]| +[-+]?\\d))";

    /** The system's own words for why a call failed. They show an error in a line of any form. */
    private static final String ERRNO =
            "No such file or directory|Permission denied|No space left on device|Disk quota exceeded|Read-only file system"
                    + "|Cannot allocate memory|Too many open files|Input/output error|Stale file handle|Stale NFS file handle|Argument list too long|Exec format error"
                    + "|Text file busy|Not a directory|Is a directory|File too large|No route to host|Network is unreachable|Transport endpoint is not connected"
                    + "|Resource temporarily unavailable|Operation not permitted|Name or service not known";

    public static final List<Form> FORMS = List.of(
            form(
                    Speaker.PROGRAM,
                    Grade.HARMLESS,
                    " INFO |failed call to cuInit|Unable to register cu|cannot be preloaded|dso_loader",
                    ""),
            form(Speaker.PROGRAM, Grade.HARMLESS, "PETSC ERROR: -----", ""),
            // HDF5's long stack must not part its first line from the log's end.
            form(Speaker.PROGRAM, Grade.HARMLESS, " in H5|major: |minor: ", "^(#\\d{3}|major|minor): "),
            form(
                    Speaker.SLURM,
                    Grade.ECHO,
                    "srun: |slurmstepd|CANCELLED",
                    "error: \\S+ tasks? [\\d,-]+: |CANCELLED AT \\S+ \\*|Timed out waiting for job step|Job step aborted|Force Terminated"),
            form(
                    Speaker.SLURM,
                    Grade.ERROR,
                    "srun: |sbatch: |sbatch.exe: |sbatch.bin: |salloc: |DUE TO|oom-kill|oom_kill|execve(",
                    "(srun|sbatch|salloc)(\\.exe|\\.bin)?: (error|fatal|unrecognized|\\S+ aborted before)|DUE TO|oom.kill|execve\\("),
            form(
                    Speaker.PBS,
                    Grade.ERROR,
                    "PBS: job killed|qsub: |killed due to|Job deleted at|Aborted by PBS",
                    "PBS: job killed|^Job deleted at request|^Aborted by PBS|^Job \\S+ killed due to|^qsub: (?!waiting|job \\S+ (ready|completed))"),
            form(Speaker.LSF, Grade.ERROR, "TERM_", "^TERM_[A-Z_]+: "),
            form(Speaker.LSF, Grade.ECHO, "Exited with", "^Exited with (exit code|signal)"),
            form(Speaker.FLUX, Grade.ERROR, "flux-|job.exception", "flux-\\S+: (ERROR|FATAL)|job\\.exception"),
            form(
                    Speaker.CONTAINER,
                    Grade.ERROR,
                    "FATAL|pyxis: |Error response from daemon|OCI runtime|nvidia-container-cli",
                    "^FATAL *:( {2}| container creation failed| While )|error: pyxis: |Error response from daemon|OCI runtime .*(failed|error)|nvidia-container-cli: .*error"),
            form(Speaker.SLURM, Grade.DOUBTFUL, "slurmstepd", "(error|fatal): "),
            form(
                    Speaker.UCX,
                    Grade.ERROR,
                    "UCX  ERROR|UCX ERROR|UCC  ERROR|UCC ERROR|UCX  FATAL|ib_mlx5_log|rc_verbs_iface|Fatal: ",
                    "UC[XC] +(ERROR|FATAL)|\\w\\.c:\\d+ +[A-Z]"),
            form(
                    Speaker.OPEN_MPI,
                    Grade.ERROR,
                    "An error occurred in|Error: |function was called",
                    "\\*\\*\\* (An error occurred in|The MPI_)|\\w\\.c:\\d+ +Error: "),
            form(
                    Speaker.OPEN_MPI,
                    Grade.DOUBTFUL,
                    "_ERROR_LOG|OPAL ERROR|PRTE ERROR|[btl_|mca_btl_|[mtl_|Read -1|will now abort",
                    "ERROR|failed|Read -1|err|(?<!MPI job )will now abort"),
            form(
                    Speaker.OPEN_MPI,
                    Grade.ECHO,
                    "MPI_ERRORS_ARE_FATAL|Local abort before|exited on signal|MPI_ABORT was",
                    ""),
            form(
                    Speaker.PMIX,
                    Grade.DOUBTFUL,
                    "PMIX ERROR|PMIX stopped|PMI ERROR|_pmi_|PMI2_|[cli_",
                    "^(?!.*Assertion).*(ERROR|stopped|fail|error)"),
            form(
                    Speaker.MPICH,
                    Grade.ERROR,
                    "Fatal error in |, error stack:|MPICH ERROR|Assertion failed in file|GTL DEBUG|Attempting to use an MPI|application called MPI_Abort",
                    "Fatal error in (P?MPI|internal_)|, error stack:|MPICH ERROR|Assertion failed in file|GTL DEBUG|Attempting to use|application called"),
            form(
                    Speaker.MPICH,
                    Grade.ERROR,
                    "[proxy:|[mpiexec@|[mpiexec at |[bstrap:",
                    "(?i)error|fail|unable|assert|cannot|unrecognized"),
            form(
                    Speaker.MPICH,
                    Grade.ECHO,
                    "BAD TERMINATION|APPLICATION TERMINATED|died from signal|exited with code",
                    "TERMINAT|rank \\d+ (died|exited)"),
            form(
                    Speaker.LIBFABRIC,
                    Grade.DOUBTFUL,
                    "libfabric:|PSM2|PSM3|ibv_",
                    "<(warn|error)>|(?i:fail|error|can't|could ?n)"),
            form(Speaker.LIBFABRIC, Grade.ERROR, "Libfabric error: |EFA internal error|OFI error: ", ""),
            form(Speaker.NCCL, Grade.DOUBTFUL, "NCCL WARN|RCCL WARN", ""),
            form(Speaker.NCCL, Grade.DOUBTFUL, " WARN ", "\\d \\[\\d+] \\S+:\\d+ WARN "),
            form(Speaker.PYTORCH, Grade.ECHO, "(exitcode|closing signal|Root Cause (first|exits with return code", ""),
            form(
                    Speaker.PYTHON,
                    Grade.ERROR,
                    "Error|Exception|KeyboardInterrupt",
                    "^(Exception in thread \"[^\"]*\" )?([\\w.]*[a-zA-Z](Error|Exception)(: |:?$|\\(['\"])|([\\w.]+\\.)?Exception: |KeyboardInterrupt|socket\\.\\w+: )"),
            form(
                    Speaker.NCCL,
                    Grade.ERROR,
                    "NCCL error|NCCL failure|NCCL Error|Watchdog caught|ncclSystemError|ncclInternalError|ncclUnhandled",
                    ""),
            form(Speaker.PYTORCH, Grade.ERROR, ".cpp:|.cc:", "^\\[[EF]\\d* [^\\]]*\\.c(pp|c):\\d+]"),
            form(
                    Speaker.CUDA,
                    Grade.ERROR,
                    "CUDA e|CUDA E|CUDA f|CUDA r|Cuda e|Cuda E|Cuda f|cuda e|cuda r|cudaError|CUDA_ERROR_|_STATUS_|GPUassert|NVML|NVIDIA-SMI has",
                    "(?i:cuda (runtime )?(error|failure))|cudaError[A-Z]|CUDA_ERROR_|CU[A-Z]+_STATUS_(?!SUCCESS)|GPUassert|^Failed to initialize NVML|NVIDIA-SMI has failed"),
            form(
                    Speaker.HIP,
                    Grade.ERROR,
                    "HIP error|HIP failure|hipError|HSA_STATUS_ERROR|Memory access fault by GPU|MIOpen Error|rocBLAS error",
                    ""),
            // Intel Fortran's traceback follows the error itself.
            form(Speaker.RUNTIME, Grade.ECHO, "Routine  ", "^Image +PC +Routine +Line"),
            form(Speaker.RUNTIME, Grade.ECHO, "forrtl: error (78|forrtl: error (69", ""),
            form(
                    Speaker.RUNTIME,
                    Grade.ERROR,
                    "terminate called|C++ exception with|Accelerator Fatal Error|forrtl: |runtime error|Error termination|ERROR STOP|FIO-F-|UNRECOVERABLE|OMP: Error|libgomp: |Operating system error|Error allocating|Fatal Python error",
                    "terminate called|exception with description|Accelerator Fatal|forrtl: (severe|error)|Fortran runtime error|ERROR STOP|FIO-F-|UNRECOVERABLE|OMP: Error|libgomp: |Operating system error|Error allocating|Fatal Python"),
            form(
                    Speaker.RUNTIME,
                    Grade.ERROR,
                    "double free|free(): |malloc(): |corrupted |stack smashing|buffer overflow|Assertion|AddressSanitizer",
                    "double free or|(free|malloc)\\(\\): |corrupted (size|double|top)|\\*\\*\\* (stack|buffer)|Assertion .* failed|ERROR: AddressSanitizer"),
            form(Speaker.PYTHON, Grade.ERROR, "can't open file|No module named", "python[\\d.]*: "),
            form(
                    Speaker.LINKER,
                    Grade.ERROR,
                    "error while loading shared|symbol lookup error|' not found (required by|relocation error",
                    ""),
            // Open MPI goes on without a plug-in that has one.
            form(Speaker.LINKER, Grade.DOUBTFUL, "undefined symbol: ", "^(?!.*\\(ignored\\))"),
            form(Speaker.PROGRAM, Grade.ERROR, "PETSC ERROR", "PETSC ERROR: (?!-{5}|WARNING)"),
            form(
                    Speaker.PROGRAM,
                    Grade.ERROR,
                    "Caught signal|Signal: |Program received signal|Caught error",
                    "Caught (signal|error)|] Signal: |Program received signal"),
            form(Speaker.PROGRAM, Grade.DOUBTFUL, "NetCDF: ", "^(?!.*(?i:warning)).*NetCDF: [A-Z]\\w* [a-z]"),
            // The program said why before it aborted.
            form(Speaker.SHELL, Grade.ECHO, "Aborted", ": line \\d+: +\\d+ Aborted|^Aborted( \\(core dumped\\))?$"),
            form(
                    Speaker.SHELL,
                    Grade.ERROR,
                    "Lmod has detected|Unable to locate a modulefile|command not found|bad interpreter|syntax error|Syntax error|unbound variable|cannot execute",
                    "(sh|line \\d+|/\\S+|script): |Lmod has|modulefile"),
            form(
                    Speaker.SHELL,
                    Grade.ERROR,
                    ERRNO
                            + "|is a directory|not found|Killed|Segmentation fault|Aborted|Illegal instruction|Bus error|Floating point exception",
                    "(^-?\\S*(sh|slurm_script)|: line \\d+): (?!warning)|^(Killed|Segmentation fault|Illegal instruction|Bus error|Floating point exception)(!| \\(core dumped\\))?$"),
            // Workflow managers, and the languages of which nothing else is known here.
            form(
                    Speaker.PROGRAM,
                    Grade.ERROR,
                    "Error executing process| in rule |panicked at|panic: |ERROR: LoadError|Died at |::Abort|initialization of VM",
                    "^(ERROR( ~|:) )*(Error executing process|\\w*(Error|Exception) in rule |\\w+::Abort::|Error occurred during initialization of VM|thread '.*' .*panicked at|panic: |ERROR: LoadError|Died at )"),
            form(
                    Speaker.PROGRAM,
                    Grade.ECHO,
                    "Execution halted|Exiting because a job execution failed|make: ***|Stacktrace:|SIGABRT|SIGSEGV|Segfault| failed.",
                    "^(Execution halted|Stacktrace:|(SIGABRT|SIGSEGV|Segfault|[A-Z][\\w-]+ failed\\.)$|Exiting because|make: \\*{3})"),
            form(
                    Speaker.PROGRAM,
                    Grade.DOUBTFUL,
                    "ERROR|FATAL|Fatal|Error|fatal|error:|error]|ABORT|Abort|failed|Failed|" + ERRNO,
                    "(^|[\\s\\[*:])(ERROR|FATAL|[Ff]atal( [eE]rror)?|Error|error|ABORT(ING)?)(\\s*[:\\]!#-]| (on|in|at|from|while|when|during|occurred|detected|[a-z]+ing) )"
                            + NO_NUMBER
                            + "|FATAL [A-Z]{4}|[1-9]\\d* ERROR\\(S\\) FOUND|^(Failed to|Abort)|failed(: [A-Z]| with)|(^|: )("
                            + ERRNO + ")"),
            // Perl's warnings end as its errors do.
            form(Speaker.PROGRAM, Grade.FAINT, ".pl line |.pm line ", "^(?!Use of ).* at \\S+ line \\d+"),
            form(Speaker.PYTORCH, Grade.FAINT, ".cpp:", "^\\[W\\d* [^\\]]*\\.cpp:\\d+].*fail"),
            form(Speaker.UCX, Grade.FAINT, "UCX  WARN", "fail"),
            form(
                    Speaker.PROGRAM,
                    Grade.FAINT,
                    "annot|an't|ould not|ouldn't|nable to|nvalid|not found|must |lease |issing|bort|nsupported|not supported|oes not|too many|too large|too few|exceed|ailed|ailure|nsufficient|ot enough|ut of memory|ere not |as not |nknown|nrecogni|mpossible",
                    "(?i)^(?!\\W*(warning|note|info)).*\\b(cannot|can't|could ?n[o']t|unable to|invalid|not found|must|please|missing|abort\\w*|unsupported|not supported|does not|too (many|large|few)|exceed\\w*|fail(ed|ure)|insufficient|not enough|out of memory|(were|was) not|unknown|unrecogni[sz]ed|impossible)\\b(?! cite)"));

    /** With no other sign of failure, only such a doubtful line at a log's end shows one. */
    public static final Pattern LAST_WORD = Pattern.compile(
            "^(?!.*= *[-+]?\\d*\\.\\d+([eEdD][-+]?\\d+)?$)[\\W\\d]*(ERROR|FATAL|ABORT:|Fatal error|Error\\b|([A-Z][\\w-]*+ ){0,2}\\w+ (ERROR|FATAL):|[A-Z][\\w-]*+:? Error(:| detected)|.*\\b([Ee]xiting|EXITING|[Aa]borting) (because|due to)|.* : (ERROR|FATAL): )|[NR]CCL WARN|:\\d+ WARN |will (now )?abort|PMIX ERROR|: error: |_ERROR_LOG"
                    + "|(No space left on device|Disk quota exceeded|Cannot allocate memory|Input/output error|Stale file handle)$");

    /** So does such a line anywhere in an excerpt of a few lines. */
    public static final Pattern IN_AN_EXCERPT = Pattern.compile("\\b(?i:error|fatal)(\\(S\\))?(:| FOUND)");

    /** And so does such a complaint in plain words, which may be all that was copied of a longer message. */
    public static final Pattern PLAIN_IN_AN_EXCERPT = Pattern.compile(
            "\\b(failed|was unable) to (start|launch|initiali[sz]e|allocate|connect|bind)\\b|\\b(insufficient|not enough|out of) memory\\b");

    /** A complaint in plain words shows a failure only if it is the very last line, and starts so. */
    public static final Pattern PARTING_COMPLAINT = Pattern.compile(
            "(Could not|Couldn't|Cannot|Can't|Unable to|Failed to) |(No such file or directory|Permission denied): ");

    /** An error's reason is on the line after one of these. */
    public static final Pattern REASON_FOLLOWS =
            Pattern.compile("Caused by:|.*Last error:|.*printing (contents of|enroot) log file.*");

    /** PETSc gives an error's kind first, and its particulars on the next line. */
    public static final Pattern PETSC_PARTICULARS =
            Pattern.compile("PETSC ERROR: (?!See |Try |-{5}|Petsc |WARNING|#\\d)(\\S.*)");

    /** A program's own word that all went well, after which no doubtful line counts. */
    public static final Pattern SUCCESS = Pattern.compile(
            "(?i)(?<!ab)normal termination|(?<!not |un)successfully|^OK$|\\d+ passed|JOB DONE|SUCCESS COMPLETE|Total wall time");

    private ErrorGrammar() {}

    private static Form form(Speaker speaker, Grade grade, String hints, String pattern) {
        return new Form(speaker, grade, List.of(hints.split("\\|", -1)), pattern);
    }

    /** False only if it has no box, and no line that is surely an error or an echo. */
    public static boolean mayFindErrorIn(String text) {
        for (Form form : FORMS) {
            boolean countsAlone = form.grade == Grade.ERROR || form.grade == Grade.ECHO;
            for (String hint : form.hints) {
                if (countsAlone && text.contains(hint)) {
                    return true;
                }
            }
        }
        return BOX.matcher(text).find();
    }

    /** Of a box's text, joined into one line. */
    public static Grade ofBox(String text) {
        if (BOX_ECHO.matcher(text).find()) {
            return Grade.ECHO;
        }
        boolean complains = BOX_ERROR.matcher(text).find()
                || (BOX_COMPLAINT.matcher(text).find()
                        && !BOX_GOES_ON.matcher(text).find());
        return complains && !BOX_HARMLESS.matcher(text).find() ? Grade.ERROR : Grade.HARMLESS;
    }

    /** An exception may only pass on a library's error. */
    public static Speaker behind(Speaker form, String text) {
        if (form != Speaker.PYTHON && form != Speaker.RUNTIME) {
            return form;
        }
        return Stream.of(Speaker.values())
                .filter(speaker -> speaker.isNamedIn(text))
                .findFirst()
                .orElse(form);
    }
}
