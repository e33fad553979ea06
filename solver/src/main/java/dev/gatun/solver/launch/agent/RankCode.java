package dev.gatun.solver.launch.agent;

import dev.gatun.solver.diagnosis.evidence.Stack;
import java.util.Optional;

/** One rank's code, as far as it has loaded it. Its files cannot be found once it has ended, so they are opened as it goes. */
final class RankCode {
    final Sampler sampler;
    final Proc main;
    final NcclProxy proxy;
    final FileCalls files = new FileCalls(this);
    private final Proc process;
    private final LastCall lastCall;
    private AddressSpace space;
    private long size = -1;
    private boolean python;

    RankCode(Proc process, Sampler sampler) {
        this.process = process;
        this.sampler = sampler;
        main = process.thread(process.id());
        proxy = new NcclProxy(process);
        lastCall = new LastCall(process);
        space = sampler.symbols.spaceOf(process);
    }

    /** {@code codeSize} changes when it loads a library. The maps must be read after it, or a library could be missed for good. */
    void update(long codeSize) {
        if (codeSize == size) {
            return;
        }
        AddressSpace now = sampler.symbols.spaceOf(process);
        size = codeSize;
        if (!now.isEmpty()) {
            space = now;
            python = process.link("exe").matches(".*/python[^/]*");
            // An interpreter's own frames say nothing of the program.
            if (!python) {
                lastCall.prepare(sampler, space);
            }
        }
    }

    AddressSpace space() {
        return space;
    }

    boolean isPython() {
        return python;
    }

    Optional<Stack> lastCall(int rank) {
        return lastCall.take(rank, sampler, space);
    }

    void close() {
        lastCall.close();
    }
}
