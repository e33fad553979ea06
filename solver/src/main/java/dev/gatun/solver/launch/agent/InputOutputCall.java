package dev.gatun.solver.launch.agent;

import java.util.Optional;
import java.util.stream.Stream;

/** Linux's system calls for I/O, with their numbers on x86-64 and on aarch64; -1 where it has none. */
enum InputOutputCall {
    READ(0, 63, Kind.ON_DESCRIPTOR),
    WRITE(1, 64, Kind.ON_DESCRIPTOR),
    CLOSE(3, 57, Kind.ON_DESCRIPTOR),
    FSTAT(5, 80, Kind.ON_DESCRIPTOR),
    PREAD64(17, 67, Kind.ON_DESCRIPTOR),
    PWRITE64(18, 68, Kind.ON_DESCRIPTOR),
    READV(19, 65, Kind.ON_DESCRIPTOR),
    WRITEV(20, 66, Kind.ON_DESCRIPTOR),
    SENDFILE(40, 71, Kind.ON_DESCRIPTOR),
    FCNTL(72, 25, Kind.ON_DESCRIPTOR),
    FLOCK(73, 32, Kind.ON_DESCRIPTOR),
    FTRUNCATE(77, 46, Kind.ON_DESCRIPTOR),
    FALLOCATE(285, 47, Kind.ON_DESCRIPTOR),
    PREADV(295, 69, Kind.ON_DESCRIPTOR),
    PWRITEV(296, 70, Kind.ON_DESCRIPTOR),
    OPEN(2, -1, Kind.ON_FILES),
    STAT(4, -1, Kind.ON_FILES),
    LSTAT(6, -1, Kind.ON_FILES),
    RENAME(82, -1, Kind.ON_FILES),
    MKDIR(83, -1, Kind.ON_FILES),
    UNLINK(87, -1, Kind.ON_FILES),
    OPENAT(257, 56, Kind.ON_FILES),
    MKDIRAT(258, 34, Kind.ON_FILES),
    NEWFSTATAT(262, 79, Kind.ON_FILES),
    UNLINKAT(263, 35, Kind.ON_FILES),
    RENAMEAT(264, 38, Kind.ON_FILES),
    STATX(332, 291, Kind.ON_FILES),
    MSYNC(26, 227, Kind.SYNC),
    FSYNC(74, 82, Kind.SYNC),
    FDATASYNC(75, 83, Kind.SYNC),
    SYNC(162, 81, Kind.SYNC),
    SYNC_FILE_RANGE(277, 84, Kind.SYNC),
    CONNECT(42, 203, Kind.ON_SOCKET),
    SENDTO(44, 206, Kind.ON_SOCKET),
    RECVFROM(45, 207, Kind.ON_SOCKET),
    SENDMSG(46, 211, Kind.ON_SOCKET),
    RECVMSG(47, 212, Kind.ON_SOCKET);

    enum Kind {
        ON_DESCRIPTOR,
        ON_FILES,
        SYNC,
        ON_SOCKET
    }

    private static final String PROCESSOR = System.getProperty("os.arch", "");

    private final int x86;
    private final int arm;
    final Kind kind;

    InputOutputCall(int x86, int arm, Kind kind) {
        this.x86 = x86;
        this.arm = arm;
        this.kind = kind;
    }

    int numberOn(String processor) {
        return switch (processor) {
            case "amd64" -> x86;
            case "aarch64" -> arm;
            default -> -1;
        };
    }

    static Optional<InputOutputCall> numbered(long number) {
        return Stream.of(values())
                .filter(call -> number >= 0 && call.numberOn(PROCESSOR) == number)
                .findFirst();
    }
}
