package dev.gatun.ucx;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.os.Libc;
import dev.gatun.os.SharedLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The UCX library in this process. */
public final class Ucx {
    private final Path path;

    private Ucx(Path path) {
        this.path = path;
    }

    /** The very libucp that MPI loaded, if it loaded one. */
    public static Optional<Ucx> loaded() {
        try (Stream<String> maps = Files.lines(Path.of("/proc/self/maps"))) {
            Optional<String> file = maps.filter(line -> line.contains("/libucp.so"))
                    .map(line -> line.substring(line.indexOf('/')))
                    .findFirst();
            return file.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Ucx(SharedLibrary.open(file.get()).publish("ucp_get_version_string")));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The library's file. */
    public Path libraryPath() {
        return path;
    }

    /** Its version, such as {@code 1.13.1}. */
    public String version() {
        return Libc.string(UcxH.ucp_get_version_string());
    }
}
