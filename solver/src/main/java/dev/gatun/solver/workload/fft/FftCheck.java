package dev.gatun.solver.workload.fft;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.files.AtomicFile;
import dev.gatun.solver.base.host.Workers;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Asked;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.rank.job.CoreShare;
import dev.gatun.solver.rank.job.ReportTarget;
import dev.gatun.solver.rank.probe.CudaProbe;
import dev.gatun.solver.rank.probe.NodeProbe;
import dev.gatun.solver.rank.probe.ProcessProbe;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The fft command: what the CPU does in this job, with MPI and the GPU left out. */
record FftCheck(int size, Optional<Integer> threads, Optional<Path> output, ReportTarget target) {
    /** The best of the transforms in this time counts, since the first ones wait for the JIT. */
    private static final long TIMING_NANOS = 400_000_000;

    private static final int LEAST_ROUNDS = 4;

    /** Rounding leaves about 1e-16. */
    private static final double MAX_ERROR = 1e-12;

    private static final int ENOUGH_FOR_THREADS = 1 << 16;
    private static final long WORKING_BYTES = 32 << 20;

    ExitCode run(Console console) {
        target.checkWritable();
        output.ifPresent(file -> new AtomicFile(file).checkWritable());
        requireHeap();
        RankFacts me = new RankFacts(
                0,
                ProcessProbe.observe(Launch.of(Map.of())),
                NodeProbe.observe(false),
                CudaProbe.unusable(Optional.empty(), "fft uses none"));
        int used = threads.orElseGet(
                () -> CoreShare.divide(List.of(CoreShare.Binding.of(me.node()))).getFirst());
        double[] samples = TwoTones.samples(size);
        double[] spectrum = new double[samples.length];
        double serial = bestSeconds(1, samples, spectrum);
        double error = TwoTones.error(spectrum);
        double threaded = used == 1 ? serial : bestSeconds(used, samples, spectrum);
        error = Math.max(error, TwoTones.error(spectrum));
        if (!(error < MAX_ERROR)) {
            throw new Failure(
                    ExitCode.FAILED,
                    "the spectrum is wrong by " + error + " of its peak: suspect this CPU or Java runtime");
        }
        Evidence seen = Evidence.of(new Asked("cpu", Optional.empty()), 1, List.of(me));
        var measured = new Report.Fft(size, used, serial, threaded, error);
        Report report = Report.of(seen, Report.Halo.NONE, new Diagnosis(seen).verdict(Set.of()))
                .with(measured)
                .withWorkload("fft", Optional.of(measured.merit()));
        console.log(new PlainText(FindingRows.of(report.verdict(), List.of(), false)));
        try {
            List<Row> rows = summary(measured, me.node().cpus());
            target.deliver(console, report, List.of(new PlainText(rows)), new Section("Result", rows));
        } finally {
            output.ifPresent(file -> new AtomicFile(file).write(text -> list(spectrum, text)));
        }
        return ExitCode.DONE;
    }

    private static List<Row> summary(Report.Fft fft, String cores) {
        boolean tooFew = fft.size() < ENOUGH_FOR_THREADS && fft.threads() > 1;
        String threaded = Text.duration(fft.threadedSeconds()) + " with " + Text.count(fft.threads(), "thread")
                + ", a speed-up of " + Text.figure(fft.serialSeconds() / fft.threadedSeconds());
        return List.of(
                Row.of("fft", Text.count(fft.size(), "sample") + ", on cores " + cores),
                Row.of("serial", Text.duration(fft.serialSeconds())),
                Row.of("threaded", threaded + (tooFew ? " (too few samples to show it: try N = 4194304)" : "")),
                Row.of("error", Text.brief(fft.error()) + " of the main peak"));
    }

    private void requireHeap() {
        // The serial collector keeps a third of the heap for young objects.
        double needed = 1.5 * 4 * Double.BYTES * size + WORKING_BYTES;
        long available = Runtime.getRuntime().maxMemory();
        if (needed > available) {
            throw Failure.badInput("N = " + size + " needs a Java heap of " + Text.bytes(needed) + ", and it has "
                    + Text.bytes((double) available) + ": start java with -Xmx"
                    + (long) Math.ceil(1.1 * needed / (1 << 20)) + "m");
        }
    }

    private double bestSeconds(int threadCount, double[] samples, double[] spectrum) {
        try (Workers workers = new Workers(threadCount)) {
            Fft fft = new Fft(size, workers);
            long best = Long.MAX_VALUE;
            long deadline = System.nanoTime() + TIMING_NANOS;
            for (int round = 0; round < LEAST_ROUNDS || System.nanoTime() - deadline < 0; round++) {
                long start = System.nanoTime();
                fft.transform(samples, spectrum);
                best = Math.min(best, System.nanoTime() - start);
            }
            return Math.max(1, best) / 1e9;
        }
    }

    private static void list(double[] spectrum, Writer text) throws IOException {
        for (int i = 0; i < spectrum.length; i += 2) {
            text.write(spectrum[i] + " " + spectrum[i + 1] + "\n");
        }
    }
}
