package dev.gatun.os;

import dev.gatun.generated.libc.LibcH;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Zeroed memory straight from the kernel. Unlike an arena's own, a page is placed only when first written, so it lands
 * near the thread that uses it, and large blocks get huge pages.
 */
public final class Pages {
    private static final long PAGE_BYTES = 4096;
    private static final long HUGE_PAGE_BYTES = 2 << 20;

    private Pages() {}

    /** Maps memory that lives until {@code arena} closes. */
    @SuppressWarnings("restricted")
    public static MemorySegment map(long byteSize, Arena arena) {
        if (byteSize < HUGE_PAGE_BYTES || !Libc.isSupported()) {
            return arena.allocate(byteSize, PAGE_BYTES);
        }

        MemorySegment pages = LibcH.mmap(
                MemorySegment.NULL,
                byteSize,
                LibcH.PROT_READ() | LibcH.PROT_WRITE(),
                LibcH.MAP_PRIVATE() | LibcH.MAP_ANONYMOUS(),
                -1,
                0);
        if (pages.equals(LibcH.MAP_FAILED())) {
            throw new OutOfMemoryError("the kernel refused " + byteSize + " bytes (see ulimit -v)");
        }
        // Only advice: a kernel without huge pages refuses it, and nothing is lost.
        var _ = LibcH.madvise(pages, byteSize, LibcH.MADV_HUGEPAGE());
        return pages.reinterpret(byteSize, arena, start -> LibcH.munmap(start, byteSize));
    }
}
