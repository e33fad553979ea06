package dev.gatun.mpi;

import dev.gatun.os.SharedLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** A loaded libmpi. */
record MpiLibrary(Abi abi, Path path, SharedLibrary symbols) {
    /** Loads the first candidate that suits the launcher, or fails with what was wrong with each. */
    static MpiLibrary load(LibrarySearch search) {
        StringBuilder tried = new StringBuilder();
        for (String candidate : search.candidates()) {
            try {
                MpiLibrary library = open(candidate, search.requiredAbi());
                LoggerFactory.getLogger(Mpi.class).debug("loaded {}, having tried:{}", library.path, tried);
                return library;
            } catch (IOException e) {
                String reason = String.valueOf(e.getMessage()).replace(candidate + ": ", "");
                tried.append("\n  ").append(candidate).append(": ").append(reason);
            }
        }
        throw new MpiException("no MPI library could be loaded. Tried:" + tried
                + "\nLoad your site's MPI module, or set " + LibrarySearch.OVERRIDE + " to the path of libmpi.");
    }

    private static MpiLibrary open(String candidate, Optional<Abi> required) throws IOException {
        if (candidate.contains("/") && !Files.exists(Path.of(candidate))) {
            throw new IOException("no such file");
        }
        SharedLibrary library = SharedLibrary.open(candidate);
        try {
            Abi abi = abiOf(library);
            if (required.isPresent() && required.get() != abi) {
                throw new IOException("has the " + abi + " ABI, but the launcher is " + required.get() + "'s");
            }
            return new MpiLibrary(abi, library.publish("MPI_Init_thread"), library);
        } catch (IOException e) {
            library.discard();
            throw e;
        }
    }

    private static Abi abiOf(SharedLibrary library) throws IOException {
        if (library.find("MPI_Init_thread").isEmpty()) {
            throw new IOException("not an MPI library");
        }
        return library.find("ompi_mpi_comm_self").isPresent() ? Abi.OPEN_MPI : Abi.MPICH;
    }

    MpiCalls calls() {
        return switch (abi) {
            case OPEN_MPI -> new OpenMpiCalls(symbols);
            case MPICH -> new MpichCalls();
        };
    }
}
