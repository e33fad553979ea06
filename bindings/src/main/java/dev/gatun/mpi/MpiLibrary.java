package dev.gatun.mpi;

import static java.lang.System.Logger.Level.DEBUG;

import dev.gatun.generated.calls.MpiCalls;
import dev.gatun.generated.calls.MpichCalls;
import dev.gatun.generated.calls.OpenMpiCalls;
import dev.gatun.generated.calls.StandardCalls;
import dev.gatun.generated.mpich.MpichH;
import dev.gatun.generated.openmpi.OpenMpiH;
import dev.gatun.generated.openmpi.ompi_status_public_t;
import dev.gatun.generated.standard.StandardH;
import dev.gatun.os.Libc;
import dev.gatun.os.SharedLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A loaded libmpi. */
record MpiLibrary(Abi abi, Path path, SharedLibrary symbols) {
    private static final System.Logger LOG = System.getLogger(MpiLibrary.class.getName());

    /** Loads the first candidate that suits the launcher, or fails with what was wrong with each. */
    static MpiLibrary load(LibrarySearch search) {
        StringBuilder tried = new StringBuilder();
        for (String candidate : search.candidates()) {
            try {
                MpiLibrary library = open(candidate, search);
                LOG.log(
                        DEBUG,
                        () -> "MPI library " + candidate + ": loaded " + library.path + ", " + library.abi + " ABI");
                return library;
            } catch (IOException e) {
                String reason = String.valueOf(e.getMessage()).replace(candidate + ": ", "");
                LOG.log(DEBUG, () -> "MPI library " + candidate + ": " + reason);
                tried.append("\n  ").append(candidate).append(": ").append(reason);
            }
        }
        throw new MpiException("no MPI library could be loaded. Tried:" + tried
                + "\nLoad your site's MPI module, or set " + LibrarySearch.OVERRIDE + " to the path of libmpi.");
    }

    private static MpiLibrary open(String candidate, LibrarySearch search) throws IOException {
        if (candidate.contains("/") && !Files.exists(Path.of(candidate))) {
            throw new IOException("no such file");
        }
        String gtlFailures = CrayMpich.wantsGpus() && CrayMpich.isFile(Path.of(candidate))
                ? CrayMpich.preloadGtl(search.gtlCandidates(Path.of(candidate)))
                : "";
        MpiLibrary library = open(candidate, search.family());
        // Only now, since some builds link it themselves.
        if (CrayMpich.wantsGpus() && !CrayMpich.hasGtl() && library.isCray()) {
            throw CrayMpich.lacksGtl(gtlFailures);
        }
        library.tellHpcxItsPrefix();
        return library;
    }

    private boolean isCray() {
        if (abi != Abi.MPICH) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(Constants.MAX_TEXT_BYTES);
            calls().getLibraryVersion(text, arena.allocate(ValueLayout.JAVA_INT));
            return CrayMpich.isVersion(text.getString(0));
        }
    }

    /** It finds its plugins by this alone. Its wrappers set it, but srun goes round them. */
    private void tellHpcxItsPrefix() {
        Path prefix = path.resolve("../..").normalize();
        if (System.getenv("OPAL_PREFIX") == null && Files.isDirectory(prefix.resolve("bin/.bin"))) {
            Libc.setEnvironment("OPAL_PREFIX", prefix.toString());
        }
    }

    private static MpiLibrary open(String candidate, Optional<Abi> family) throws IOException {
        SharedLibrary library = SharedLibrary.open(candidate);
        try {
            Abi own = familyOf(library);
            if (family.isPresent() && family.get() != own) {
                throw new IOException("is of " + own + "'s family, but the launcher is " + family.get() + "'s");
            }
            Path path = library.publish("MPI_Init_thread");
            return new MpiLibrary(isStandard(library) ? Abi.STANDARD : own, path, library);
        } catch (IOException e) {
            library.discard();
            throw e;
        }
    }

    /** Whose launcher it speaks to, whichever ABI it shows. */
    private static Abi familyOf(SharedLibrary library) throws IOException {
        if (library.find("MPI_Init_thread").isEmpty()) {
            throw new IOException("not an MPI library");
        }
        return library.find("ompi_mpi_comm_self").isPresent() ? Abi.OPEN_MPI : Abi.MPICH;
    }

    /** An MPI 5 with an ABI of its own has the function too, and answers -1. */
    private static boolean isStandard(SharedLibrary library) {
        if (library.find("MPI_Abi_get_version").isEmpty()) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment major = arena.allocate(ValueLayout.JAVA_INT);
            return StandardH.MPI_Abi_get_version(major, arena.allocate(ValueLayout.JAVA_INT)) == StandardH.MPI_SUCCESS()
                    && major.get(ValueLayout.JAVA_INT, 0) > 0;
        }
    }

    MpiCalls calls() {
        // Tests lower it, to try the large-count functions on small data.
        int limit = Integer.getInteger("gatun.mpi.intLimit", Integer.MAX_VALUE);
        CallFailures failures = new CallFailures(this);
        return switch (abi) {
            case OPEN_MPI -> new OpenMpiCalls(failures, limit);
            case MPICH -> new MpichCalls(failures, limit);
            case STANDARD -> new StandardCalls(failures, limit);
        };
    }

    Constants constants() {
        return switch (abi) {
            case OPEN_MPI -> new Constants(this, OpenMpiH.class, ompi_status_public_t.layout());
            case MPICH -> new Constants(this, MpichH.class, dev.gatun.generated.mpich.MPI_Status.layout());
            case STANDARD -> new Constants(this, StandardH.class, dev.gatun.generated.standard.MPI_Status.layout());
        };
    }
}
