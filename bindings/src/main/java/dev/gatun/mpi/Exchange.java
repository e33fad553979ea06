package dev.gatun.mpi;

import java.util.Optional;

/** A receive and a send as one request. MPI has had such a thing only since version 4, and no persistent one. */
record Exchange(PersistentRequest receive, PersistentRequest send) implements PersistentRequest {
    @Override
    public void start() {
        if (isPending()) {
            throw new IllegalStateException("the request is already pending");
        }
        receive.start();
        send.start();
    }

    @Override
    public void await() {
        send.await();
        receive.await();
    }

    @Override
    public boolean test() {
        boolean sent = send.test();
        return receive.test() && sent;
    }

    @Override
    public boolean isPending() {
        return receive.isPending() || send.isPending();
    }

    @Override
    public void cancel() {
        receive.cancel();
    }

    @Override
    public Optional<Status> status() {
        return send.isPending() ? send.status() : receive.status();
    }

    @Override
    public void close() {
        // A pending one first: it refuses, and then both stay open.
        PersistentRequest first = receive.isPending() ? receive : send;
        first.close();
        send.close();
        receive.close();
    }
}
