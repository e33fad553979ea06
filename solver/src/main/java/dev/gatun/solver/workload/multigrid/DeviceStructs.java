package dev.gatun.solver.workload.multigrid;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Layout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** The structs of multigrid.h and multigrid_*.cu, as a kernel's arguments. */
final class DeviceStructs {
    private static final int PATCH_BYTES = 48;
    private static final int BOX_BYTES = 4 * Integer.BYTES;

    private DeviceStructs() {}

    static MemorySegment of(Box box) {
        return MemorySegment.ofArray(new int[] {
            box.rows().first(),
            box.rows().end(),
            box.columns().first(),
            box.columns().end()
        });
    }

    static MemorySegment of(FinestPoints cells) {
        ByteBuffer struct = allocate(2 * BOX_BYTES).put(of(cells.own()).toArray(JAVA_BYTE));
        for (Side side : Side.values()) {
            struct.putInt(cells.beyond(side));
        }
        return MemorySegment.ofBuffer(struct.clear());
    }

    static MemorySegment pointers(Buffer... buffers) {
        long[] addresses = new long[buffers.length];
        for (int i = 0; i < buffers.length; i++) {
            addresses[i] = buffers[i].whole().address();
        }
        return MemorySegment.ofArray(addresses);
    }

    /** Its pointer is not checked at a launch, so the patch must outlast the call. */
    static MemorySegment of(Patch patch) {
        ByteBuffer struct = allocate(PATCH_BYTES);
        put(struct, patch);
        return MemorySegment.ofBuffer(struct.clear());
    }

    static MemorySegment leg(Level fine, Patch weights, Level coarse, int bandRows) {
        List<Patch> patches =
                List.of(fine.stencil(), weights, fine.rhs(), fine.solution(), coarse.rhs(), coarse.solution());
        ByteBuffer struct = allocate(patches.size() * PATCH_BYTES + BOX_BYTES + 3 * Double.BYTES);
        patches.forEach(patch -> put(struct, patch));
        struct.put(of(fine.interior()).toArray(JAVA_BYTE))
                .putDouble(Legs.FIRST_DAMPING)
                .putDouble(Legs.SECOND_DAMPING)
                .putInt(bandRows);
        return MemorySegment.ofBuffer(struct.clear());
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void put(ByteBuffer struct, Patch patch) {
        Layout layout = patch.field().layout();
        struct.putLong(patch.field().copies().getFirst().whole().address() + patch.stored(0, 0, 0))
                .putLong(layout.planePitch())
                .putInt(Math.toIntExact(layout.rowPitch()))
                .putInt(patch.planes())
                .putInt(layout.stored().rows().first())
                .putInt(layout.stored().rows().end() - 1)
                .putInt(patch.columns())
                .putInt(patch.rows().cells())
                .putInt(patch.rows().modelCells())
                .putInt(0);
    }
}
