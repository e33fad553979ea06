package dev.gatun.internal;

/** Something that is kept from being freed while a call or a request needs it. */
@FunctionalInterface
public interface Held {
    void release();

    /** Refuses memory that its owner has freed all the same. */
    default void requireOpen() {}
}
