package dev.gatun.solver.launch.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each form of line alone and watched. {@code %} stands where watch goes, and the job prints what could differ. */
@Tag("faults")
class AsTypedIT {
    /** Hydra dies of SIGPIPE if its ranks end before it has passed on the end of its input, so they sleep. */
    private static final String FORMS = """
            % env | grep -v ^_= | sort | cksum
            % printf '<%s>' '' ' a b ' '$HOME' '*' @file --help -- "it's" $'two\\nlines'
            LC_ALL=C % printf %s $'\\xc3\\xa4\\xff' | od -c
            env -i A=$'\\xff' 'b c=d' % /usr/bin/env | od -c
            f() { echo exported; }; export -f f; % bash -c f
            echo 'echo no first line' >bare; chmod +x bare; % ./bare
            mkdir 'a b'; echo '#!/bin/cat' >'a b/c=d'; chmod +x 'a b/c=d'; % './a b/c=d'
            seq 100000 | % cksum
            seq 3 >in; { % head -c 2; cat; } <in
            % sh -c 'head -c 300000 /dev/zero | tr "\\0" "\\377"' | cksum
            echo old >out; % echo new >>out
            % sh -c 'for i in 1 2 3; do echo out $i; echo error $i >&2; done' 2>&1 | head -n 6
            % yes 2>/dev/null | head -n 1; echo ${PIPESTATUS[0]}
            % sh -c 'echo lost || echo refused >&2' >/dev/full
            % cat <(echo substituted)
            % sh -c 'echo seventh >&7' 7>seventh
            % ls /proc/self/fd
            ulimit -S -n 500 -s 4096 -c 0; umask 027; % sh -c 'umask; cat /proc/self/limits'; exit
            taskset -c 0 nice -n 3 % sh -c 'nice; grep Cpus_allowed_list /proc/self/status; cat /proc/self/oom_score_adj'
            % sh -c 'exit 42'
            % sh -c 'kill -TERM $$'
            trap '' HUP; % sh -c 'kill -HUP $$; echo lives'
            trap '' USR1; % sh -c 'kill -USR1 $$; echo lives'
            setsid % sh -c 'trap "echo one" USR1; trap "echo two" USR2; : >ready; (trap "" USR1 USR2; sleep 2) & until wait; do :; done' >out 2>/dev/null & await; sleep 0.5; kill -USR1 -$!; kill -USR2 -$!; wait $!
            % sh -c '(sleep 2; echo late; : >late) & echo early' 2>/dev/null | cat
            { perl -MFcntl -e 'fcntl(STDOUT, F_SETFL, O_NONBLOCK)'; % perl -e 'select(undef, $w = "\\2", undef, undef), syswrite(STDOUT, "x" x 1000) for 1..300'; } | { sleep 2; wc -c; }
            $HYDRA % sh -c 'echo task $PMI_RANK; sleep 0.5' | sort
            % grep SigBlk /proc/self/status
            % sh -c 'trap "echo caught; exit 5" TERM; : >ready; while :; do sleep 0.1; done' & await; kill -TERM $!; wait $!
            % sh -c 'trap "echo caught" USR1; : >ready; for i in 1 2 3 4 5 6 7 8 9; do sleep 0.2; done' & await; kill -USR1 $!; wait $!
            % sh -c '(sleep 1; echo late >late) >/dev/null 2>&1 &'; sleep 2
            % $OPEN_MPI sh -c 'echo $OMPI_COMM_WORLD_RANK $0 "$@"' a 'b c' | sort
            % $OPEN_MPI -x A=b printenv A : -n 1 echo other | sort
            mkdir deep; % $OPEN_MPI --wdir deep sh -c 'pwd >where.$OMPI_COMM_WORLD_RANK'
            echo input | % $OPEN_MPI cat
            % $OPEN_MPI timeout 20 taskset -c 0 env -u HOME sh -c 'env | cut -d= -f1 | sort | cksum'
            % $HYDRA -genv A b -prepend-rank sh -c 'printenv A; sleep 0.5' | sort
            % $HYDRA sh -c 'echo $PMI_RANK; sleep 0.5; exit 3' | sort; echo ${PIPESTATUS[0]}
            % bash -c '$HYDRA sh -c "echo first; sleep 0.5"; $HYDRA sh -c "echo second; sleep 0.5"'
            """;

    static Stream<String> forms() {
        return FORMS.lines();
    }

    /** Its output, its exit code, and then the files that it has left. */
    private static Outcome run(Path folder, String form, String prefix) {
        String script = "await() { until [ -e ready ]; do sleep 0.1; done; }; rm -rf work; mkdir work; cd work; ("
                + form.replaceFirst("(^| )% ", "$1" + Matcher.quoteReplacement(prefix) + " ")
                + "\n); echo \"exit $?\"; find . | sort; grep -r '' . | sort";
        return new Troubles(folder)
                .shell(script)
                .env("OPEN_MPI", MpiStack.OPEN_MPI_4.launcher() + " --oversubscribe -n 2")
                .env("HYDRA", MpiStack.MPICH_4.launcher() + " -n 2")
                .run();
    }

    @ParameterizedTest
    @MethodSource("forms")
    void behavesAsItDoesAlone(String form, @TempDir Path folder) {
        Outcome alone = run(folder, form, "");
        Outcome watched = run(folder, form, Shell.line(Solver.quick("watch", "--")));

        assertThat(alone.out()).as("%s", alone).doesNotContain("exit 127", "exit 126", "exit 2\n");
        assertThat(watched.out()).as("%s", watched).isEqualTo(alone.out());
        // The shell remarks on a child that a signal has ended.
        assertThat(watched.err()).startsWith(alone.err().replaceAll("(?m)^.*Terminated.*\n", ""));
    }
}
