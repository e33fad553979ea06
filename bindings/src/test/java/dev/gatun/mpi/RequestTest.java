package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestTest {
    /** Completes at its so-manieth test, and counts every question. */
    private static final class Counted implements Request {
        private final AtomicLong questions;
        private int testsLeft;

        Counted(AtomicLong questions, int tests) {
            this.questions = questions;
            testsLeft = tests;
        }

        @Override
        public void await() {
            throw new AssertionError("a peer may be waiting for a later request");
        }

        @Override
        public boolean test() {
            questions.incrementAndGet();
            return --testsLeft == 0;
        }

        @Override
        public boolean isPending() {
            questions.incrementAndGet();
            return testsLeft > 0;
        }

        @Override
        public void cancel() {}

        @Override
        public Optional<Status> status() {
            return Optional.empty();
        }
    }

    @Test
    void awaitAllAsksEachRequestOnlyAFewTimes() {
        AtomicLong questions = new AtomicLong();
        List<Counted> requests = IntStream.range(0, 10_000)
                .mapToObj(i -> new Counted(questions, 1 + i % 3))
                .toList();
        Request.awaitAll(requests);
        assertThat(questions.get()).isLessThan(60_000);
        assertThat(requests).noneMatch(Request::isPending);
    }
}
