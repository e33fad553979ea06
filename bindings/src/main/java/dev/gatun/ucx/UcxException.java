package dev.gatun.ucx;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.os.Libc;

/** A UCX call failed, or UCX could not be loaded. The message has the library's own words. */
public final class UcxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UcxException(String message) {
        super(message);
    }

    static void check(String call, int status) {
        if (status != UcxH.UCS_OK()) {
            throw new UcxException(call + " failed: " + Libc.string(UcxH.ucs_status_string((byte) status)));
        }
    }
}
