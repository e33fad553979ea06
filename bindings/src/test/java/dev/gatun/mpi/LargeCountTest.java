package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LargeCountTest {
    private static final long ITEMS = (1L << 31) + 5;

    static final class Job {
        private Job() {}

        public static void main(String[] args) {
            Mpi mpi = Mpi.init();
            Communicator pair = mpi.world();
            // The sender's pages are never written, so only the receiver takes memory.
            try (HostBuffer buffer = HostBuffer.allocate(ITEMS)) {
                if (pair.rank() == 0) {
                    buffer.segment().set(JAVA_BYTE, ITEMS - 1, (byte) 7);
                    pair.send(buffer.whole(), 1, 0);
                    pair.scatter(
                            buffer.whole(), Parts.atLarge(new long[] {0, 1}, new long[] {0, ITEMS - 1}), Data.NONE, 0);
                } else {
                    long count = pair.receive(buffer.whole(), 0, 0).count(Datatype.BYTE);
                    byte[] last = new byte[1];
                    pair.scatter(Data.NONE, Parts.NONE, Data.of(last), 0);
                    System.out.println(count + " " + buffer.segment().get(JAVA_BYTE, ITEMS - 1) + " " + last[0]);
                }
            }
            mpi.finish();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "MPICH_5_STANDARD_ABI"})
    void aCountAndAnOffsetPastAnIntArrive(MpiStack stack) {
        assertThat(stack.launch(2, Project.quickJava(Job.class)).run().expect(0).out())
                .isEqualTo(ITEMS + " 7 7\n");
    }
}
