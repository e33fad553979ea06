package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.os.Libc;
import dev.gatun.os.SignalGuard;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** This process's membership of an MPI job. Only the platform thread that started it may use it. */
public final class Mpi implements AutoCloseable {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final MpiLibrary library;
    private final MpiCalls calls;
    private final Thread owner = Thread.currentThread();
    private final Communicator world;
    private final String version;
    private final Internals internals;
    private @Nullable DeviceSupport deviceSupport;
    private boolean closed;

    private Mpi(MpiLibrary library) {
        this.library = library;
        calls = library.calls();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment number = arena.allocate(JAVA_INT);
            int code = calls.initThread(calls.constants().threadFunneled(), number);
            if (code != MpiCalls.SUCCESS) {
                throw new MpiException("MPI_Init_thread failed with code " + code);
            }
            // Errors that belong to no communicator go to one or the other, depending on the MPI version.
            check(
                    "MPI_Comm_set_errhandler",
                    calls.commSetErrhandler(constants().world(), constants().errorsReturn()));
            check(
                    "MPI_Comm_set_errhandler",
                    calls.commSetErrhandler(constants().self(), constants().errorsReturn()));
            MemorySegment text = arena.allocate(MpiCalls.MAX_TEXT_BYTES);
            check("MPI_Get_library_version", calls.getLibraryVersion(text, number));
            version = text.getString(0).strip();
        }
        internals = new Internals(library, version);
        world = new Communicator(this, constants().world());
    }

    /**
     * Loads the library that belongs to the launcher, or the one that {@code GATUN_LIBMPI} names, and joins the job.
     *
     * @throws MpiException if no library loads; the message lists every place tried
     * @throws IllegalStateException on a second call, or on a virtual thread
     */
    public static Mpi init() {
        if (Thread.currentThread().isVirtual()) {
            throw new IllegalStateException("MPI needs a platform thread");
        }
        if (!Libc.isSupported()) {
            throw new MpiException("MPI is supported on Linux only");
        }
        var search = new LibrarySearch(
                Launch.current(), System.getenv(), LibrarySearch.findLauncher().flatMap(LibrarySearch::program));
        if (System.getenv("UCX_MEMTYPE_CACHE") == null) {
            // The cache misses allocations that bypass its hooks, and then takes GPU memory for host memory.
            Libc.setEnvironment("UCX_MEMTYPE_CACHE", "n");
        }
        try (var _ = new SignalGuard()) {
            MpiLibrary library = MpiLibrary.load(search);
            if (STARTED.getAndSet(true)) {
                throw new IllegalStateException("MPI can be started only once in a process");
            }
            return new Mpi(library);
        }
    }

    /** All the job's ranks. */
    public Communicator world() {
        return world;
    }

    /** The binary interface of the library in use. */
    public Abi abi() {
        return library.abi();
    }

    /** The library's file. */
    public Path libraryPath() {
        return library.path();
    }

    /** The library's own account of its version, which may run to several lines. */
    public String libraryVersion() {
        return version;
    }

    /** The layer that carries its messages, such as {@code pml ob1} or {@code ch4:ucx}, if the library shows it. */
    public Optional<String> messageLayer() {
        return internals.messageLayer();
    }

    /** Whether its messages go through UCX. */
    public boolean usesUcx() {
        return internals.usesUcx();
    }

    /** The library's own answer to whether it takes CUDA memory. A yes is not enough: see {@link #deviceSupport}. */
    public Optional<Boolean> claimsCudaSupport() {
        return internals.claimsCuda(calls());
    }

    /** Whether this rank can send device buffers. Where that is known to crash, trying throws instead. */
    public DeviceSupport deviceSupport() {
        if (deviceSupport == null) {
            boolean usesUcx = usesUcx();
            deviceSupport = DeviceSupport.of(
                    claimsCudaSupport(),
                    usesUcx,
                    usesUcx ? dev.gatun.ucx.Ucx.loaded().flatMap(dev.gatun.ucx.Ucx::othersKnowCuda) : Optional.empty());
        }
        return deviceSupport;
    }

    /** Ends every rank of the job with this exit code. */
    public void abort(int exitCode) {
        check("MPI_Abort", calls().abort(constants().world(), exitCode));
    }

    /** Leaves the job. It waits for the other ranks, so after a failure call {@link #abort} instead. */
    @Override
    public void close() {
        if (!closed) {
            Farewell.prepare(this);
            int code = calls().finish();
            closed = true;
            if (code != MpiCalls.SUCCESS) {
                throw new MpiException("MPI_Finalize failed with code " + code);
            }
        }
    }

    /** The way to every call, so that none is made when MPI would crash on it. */
    MpiCalls calls() {
        if (!owner.equals(Thread.currentThread())) {
            throw new WrongThreadException("MPI belongs to thread '" + owner.getName() + "'");
        }
        if (closed) {
            throw new IllegalStateException("MPI is closed");
        }
        return calls;
    }

    MpiCalls.Constants constants() {
        return calls.constants();
    }

    void check(String call, int code) {
        if (code != MpiCalls.SUCCESS) {
            throw new MpiException(call + " failed: " + describe(code));
        }
    }

    private String describe(int code) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(MpiCalls.MAX_TEXT_BYTES);
            boolean known = calls.errorString(code, text, arena.allocate(JAVA_INT)) == MpiCalls.SUCCESS;
            return known ? text.getString(0) : "error code " + code;
        }
    }
}
