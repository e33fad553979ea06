package dev.gatun.cuda;

/**
 * A CUDA release.
 *
 * @param major as 12 in 12.4
 * @param minor as 4 in 12.4
 */
public record CudaVersion(int major, int minor) {
    static CudaVersion decode(int number) {
        return new CudaVersion(number / 1000, number % 1000 / 10);
    }

    /** As in {@code 12.4}. */
    @Override
    public String toString() {
        return major + "." + minor;
    }
}
