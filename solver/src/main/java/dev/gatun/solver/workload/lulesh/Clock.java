package dev.gatun.solver.workload.lulesh;

import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.workload.storage.Position;
import java.util.Optional;

/**
 * The simulated time, and what the last cycle found that bears on the next. lulesh.cu has the same.
 *
 * @param courant the longest step that sound allows
 * @param hydro the longest that the change in volume allows
 * @param fault the first, by {@link #fault}
 */
record Clock(double time, double step, double courant, double hydro, long cycle, long fault) {
    enum Fault {
        VOLUME,
        VISCOSITY
    }

    static final double END = 0.01;
    static final double NO_LIMIT = 1e20;
    static final long NO_FAULT = Long.MAX_VALUE;

    private static final double LEAST_GROWTH = 1.1;
    private static final double MOST_GROWTH = 1.2;

    static Clock starting(double step) {
        return new Clock(0, step, NO_LIMIT, NO_LIMIT, 0, NO_FAULT);
    }

    static Clock of(Position position) {
        Values state = position.state().orElseThrow();
        return new Clock(
                state.number("time"),
                state.number("dt"),
                state.number("courant"),
                state.number("hydro"),
                position.step(),
                NO_FAULT);
    }

    Position position(String sums) {
        Values state = Values.NONE
                .with("time", time)
                .with("dt", step)
                .with("courant", courant)
                .with("hydro", hydro)
                .with("sums", sums);
        return new Position(cycle, Optional.empty(), Optional.of(state));
    }

    boolean isOver() {
        return time >= END;
    }

    Clock next() {
        double wanted = step;
        if (cycle > 0) {
            double limit = courant < NO_LIMIT ? courant / 2 : NO_LIMIT;
            limit = hydro < limit ? hydro * 2 / 3 : limit;
            double growth = limit / step;
            wanted = Math.min(
                    growth > MOST_GROWTH ? step * MOST_GROWTH : growth < 1 || growth >= LEAST_GROWTH ? limit : step,
                    END);
        }
        // The last step is not to be a very small one.
        double left = END - time;
        double taken = left > wanted && left < 4 * wanted / 3 ? 2 * wanted / 3 : Math.min(left, wanted);
        return new Clock(time + taken, taken, NO_LIMIT, NO_LIMIT, cycle + 1, fault);
    }

    /** How many cycles are sure to come, however fast the step grows. */
    int cyclesAhead() {
        int cycles = 0;
        for (double until = time, longest = step; until < END; until += longest) {
            longest *= MOST_GROWTH;
            cycles++;
        }
        return cycles;
    }

    /** With the lesser of each limit, and the earlier fault. */
    Clock within(double otherCourant, double otherHydro, long otherFault) {
        return new Clock(
                time,
                step,
                Math.min(courant, otherCourant),
                Math.min(hydro, otherHydro),
                cycle,
                Math.min(fault, otherFault));
    }

    /** Earlier ones are less. */
    long fault(Fault kind, int element) {
        return (2 * cycle + (kind == Fault.VOLUME ? 0 : 1)) << Integer.SIZE | element;
    }

    long faultyCycle() {
        return fault >>> (Integer.SIZE + 1);
    }

    Fault faultKind() {
        return (fault >>> Integer.SIZE) % 2 == 0 ? Fault.VOLUME : Fault.VISCOSITY;
    }

    int faultyElement() {
        return (int) fault;
    }
}
