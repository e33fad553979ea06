package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;

/** An open file's handle, and its reads and writes. {@link MpiFile} says what each call does. */
final class FileAccess {
    final MpiRuntime mpi;
    final NativeHandle handle;
    final Path path;
    private final Set<StandardOpenOption> options;
    volatile View view = new View(0, Datatype.BYTE, Datatype.BYTE);

    /** @param unit what offsets count */
    record View(long firstByte, Datatype unit, Datatype pattern) {
        /** MPI's arithmetic would wrap around, to the start of the file. */
        long checked(long offset) {
            double patterns = pattern.size() == 0 ? 0 : (double) offset * unit.size() / pattern.size();
            if (offset < 0 || firstByte + patterns * pattern.extent() > Long.MAX_VALUE / 2.0) {
                throw new IllegalArgumentException("offset " + offset + " is negative, or past any file");
            }
            return offset;
        }
    }

    FileAccess(MpiRuntime mpi, long handle, Path path, Set<StandardOpenOption> options) {
        this.mpi = mpi;
        this.handle = new NativeHandle("file", handle);
        this.path = path;
        this.options = options;
    }

    long read(FileCall function, long offset, Data to) {
        return move(function, offset, to) / Math.max(1, to.type().size());
    }

    void write(FileCall function, long offset, Data from) {
        long wanted = from.count() * from.type().size();
        long written = move(function, offset, from);
        // Open MPI tells of a full disk by the count alone.
        if (written < wanted) {
            throw new MpiException(path + ": only " + Math.max(0, written) + " of " + wanted + " bytes were written");
        }
    }

    private long move(FileCall function, long offset, Data data) {
        try (CallArguments call = mpi.enter(Form.BLOCKING, handle, true)) {
            make(call, function, offset, data);
            call.done();
            return data.count() == 0 ? 0 : Statuses.bytes(call.status(), call);
        }
    }

    Request start(FileCall function, long offset, Slice data) {
        try (CallArguments call = mpi.enter(Form.NON_BLOCKING, handle, true)) {
            if (!function.writes() && mpi.faults.waitsAtEndOfFile) {
                requireWithinFile(
                        call,
                        function,
                        offset,
                        data.count() * data.type().size() / view.unit().size());
            }
            make(call, function, offset, data);
            return Objects.requireNonNull(call.done(NativeRequest.Kind.FILE));
        }
    }

    private void requireWithinFile(CallArguments call, FileCall function, long offset, long units) {
        if (units == 0) {
            return;
        }
        MemorySegment first = call.scratch.holding(offset);
        switch (function) {
            case READ, READ_ALL -> call.calls.fileGetPosition(handle.value, first);
            case READ_SHARED -> call.calls.fileGetPositionShared(handle.value, first);
            default -> {}
        }
        call.calls.fileGetByteOffset(handle.value, first.get(JAVA_LONG, 0) + units - 1, call.result());
        long end = call.resultAsLong() + view.unit().size();
        call.calls.fileGetSize(handle.value, call.result());
        if (end > call.resultAsLong()) {
            throw new MpiException(
                    path + ": Open MPI never completes a read that is begun past the end of the file, at byte "
                            + call.resultAsLong() + ": use a blocking read");
        }
    }

    private void make(CallArguments call, FileCall function, long offset, Data data) {
        if (function.writes()) {
            requireWritable();
        } else if (!FileModes.reads(options)) {
            throw new IllegalStateException(path + " was not opened with READ");
        }
        if (data instanceof Slice slice && slice.isOnDevice()) {
            throw new IllegalArgumentException(
                    "not every MPI takes a device buffer for a file: copy through a pinned one");
        }
        if (data.count() * data.type().size() % view.unit().size() != 0) {
            throw new IllegalArgumentException(
                    data.count() + " x " + data.type() + " are not a whole number of the view's unit, " + view.unit());
        }
        if (view.pattern().size() == 0 && data.count() * data.type().size() > 0) {
            throw new IllegalArgumentException("this rank's view is empty");
        }
        MemorySegment memory = function.writes() ? call.reads(data) : call.writes(data);
        long type = call.type(data);
        naming(path, () -> function.body.make(call, handle.value, offset, memory, data.count(), type));
    }

    void requireWritable() {
        if (!FileModes.writes(options)) {
            throw new IllegalStateException(path + " was not opened with WRITE");
        }
    }

    static void naming(Path path, Runnable call) {
        try {
            call.run();
        } catch (MpiException e) {
            throw new MpiException(path + ": " + e.getMessage());
        }
    }
}
