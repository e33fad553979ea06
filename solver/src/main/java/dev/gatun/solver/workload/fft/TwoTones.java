package dev.gatun.solver.workload.fft;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The signal sin(2 pi 5 t) + 0.5 sin(2 pi 10 t) at t = k / N, whose spectrum is known exactly. */
public final class TwoTones {
    private record Tone(int frequency, double amplitude) {}

    private static final List<Tone> TONES = List.of(new Tone(5, 1), new Tone(10, 0.5));

    private TwoTones() {}

    public static double[] samples(int size) {
        double[] samples = new double[2 * size];
        for (Tone tone : TONES) {
            for (int k = 0; k < size; k++) {
                samples[2 * k] += tone.amplitude() * Math.sin(Math.TAU * ((long) tone.frequency() * k % size) / size);
            }
        }
        return samples;
    }

    /** The largest error in any bin, over the height of the main peak, N / 2. */
    public static double error(double[] spectrum) {
        int size = spectrum.length / 2;
        // With few samples the tones alias, onto each other too.
        Map<Integer, Double> peaks = new TreeMap<>();
        for (Tone tone : TONES) {
            peaks.merge(tone.frequency() % size, -tone.amplitude() * size / 2, Double::sum);
            peaks.merge(Math.floorMod(-tone.frequency(), size), tone.amplitude() * size / 2, Double::sum);
        }
        double largest = 0;
        int from = 0;
        for (Map.Entry<Integer, Double> peak : peaks.entrySet()) {
            int bin = peak.getKey();
            largest = Math.max(largest, largestSquare(spectrum, from, bin, 0));
            largest = Math.max(largest, largestSquare(spectrum, bin, bin + 1, peak.getValue()));
            from = bin + 1;
        }
        return Math.sqrt(Math.max(largest, largestSquare(spectrum, from, size, 0))) / (size / 2.0);
    }

    /** Of the errors in these bins, each of which should be {@code exact} times i. */
    private static double largestSquare(double[] spectrum, int from, int to, double exact) {
        double largest = 0;
        for (int k = from; k < to; k++) {
            double im = spectrum[2 * k + 1] - exact;
            largest = Math.max(largest, spectrum[2 * k] * spectrum[2 * k] + im * im);
        }
        return largest;
    }
}
