package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.workload.multigrid.ConjugateGradients.Haloed;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;

/**
 * CG's search direction, and the field's steps along it. Every other step is put off until the next, which reads that direction anyway. So the field crosses
 * memory half as often, and gets the same bits. What moves the field returns this rank's largest magnitude.
 */
final class Direction {
    private final Runnable exchange;
    private final DoubleConsumer reduceResidual;
    private final DoubleConsumer turn;
    private final DoubleUnaryOperator move;
    private final DoubleUnaryOperator jump;
    private final Backend.Advance advance;
    private boolean behind;
    private double owed;

    Direction(Backend backend, Level finest, Haloed p, Patch field) {
        exchange = p.exchange();
        reduceResidual = backend.reduceResidual(finest, p.patch());
        turn = backend.turn(finest, p.patch());
        move = backend.move(finest, p.patch(), field);
        jump = backend.move(finest, finest.solution(), field);
        advance = backend.advance(finest, p.patch(), field);
    }

    void reduceResidual(double alpha) {
        exchange.run();
        reduceResidual.accept(alpha);
    }

    /** Steps along the cycle's result itself, and leaves no direction. */
    double jump(double step) {
        return jump.applyAsDouble(step);
    }

    void putOff(double beta, double step) {
        turn.accept(beta);
        owed = step;
        behind = true;
    }

    /** Whether the last step was put off, even if it has been settled since. */
    boolean isBehind() {
        return behind;
    }

    /** Takes that step, and the next. */
    double catchUp(double beta, double step) {
        behind = false;
        return advance.run(owed, beta, step);
    }

    double catchUp() {
        behind = false;
        return move.applyAsDouble(owed);
    }

    void settle() {
        if (behind && owed != 0) {
            var _ = move.applyAsDouble(owed);
            owed = 0;
        }
    }
}
