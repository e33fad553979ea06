package dev.gatun.cuda;

import java.util.OptionalInt;

/**
 * What CUDA knows of an address.
 *
 * @param kind what memory it is in
 * @param device the {@link Device#ordinal} that it was allocated under, unless CUDA does not know it
 */
public record PointerAttributes(Kind kind, OptionalInt device) {
    /** A kind of memory. */
    public enum Kind {
        /** Ordinary host memory, or none at all. */
        UNREGISTERED,
        /** Page-locked host memory. */
        PINNED,
        /** A GPU's. */
        DEVICE,
        /** Memory that migrates between them. */
        MANAGED
    }
}
