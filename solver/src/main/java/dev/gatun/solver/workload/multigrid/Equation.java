package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Range;
import dev.gatun.solver.text.Failure;
import dev.gatun.solver.text.Text;

/**
 * How the solver scales the equation, by powers of two, so that nothing that it sums can overflow or underflow. The
 * field counts in units of 2^exponent, and conductivities in units of about the largest.
 *
 * @param sourceUnit brings the source to about 1, and {@code sourceFactor} from there to the heat that a cell gets
 * @param conductivities their range, when scaled
 */
record Equation(
        Patch source,
        int exponent,
        double sourceUnit,
        double sourceFactor,
        double conductivityUnit,
        Range conductivities) {
    /** Past this, rounding hides a poor conductor's heat flow beside a good one's. */
    static final double MAX_CONTRAST = 1e12;

    /** It leaves room for what the largest plate of the poorest conductor makes of a source. */
    private static final int MAX_EXPONENT = 900;

    static Equation of(Patch source, Range field, Range sources, Range conductivities, double spacing) {
        if (conductivities.high() / conductivities.low() > MAX_CONTRAST) {
            throw Failure.badInput("--conductivity goes from " + Text.brief(conductivities.low()) + " to "
                    + Text.brief(conductivities.high()) + ", and the largest may be at most " + Text.brief(MAX_CONTRAST)
                    + " times the least");
        }
        int ofConductivity = Math.getExponent(conductivities.high());
        int ofSource = Math.getExponent(sources.magnitude());
        int ofSpacing = Math.getExponent(spacing);
        int ofHeat = sources.magnitude() == 0 ? -MAX_EXPONENT : 2 * ofSpacing + ofSource - ofConductivity;
        int exponent = Math.max(Math.max(Math.getExponent(field.magnitude()), ofHeat), -MAX_EXPONENT);
        if (exponent > MAX_EXPONENT) {
            throw Failure.badInput((exponent == ofHeat ? "spacing^2 x source / conductivity" : "the field")
                    + " has values over " + Text.brief(Math.scalb(1.0, MAX_EXPONENT))
                    + ", and the steady state could overflow: use other units");
        }
        double mantissa = Math.scalb(spacing, -ofSpacing);
        double unit = Math.scalb(1.0, -ofConductivity);
        return new Equation(
                source,
                exponent,
                Math.scalb(1.0, -ofSource),
                Math.scalb(mantissa * mantissa, ofHeat - exponent),
                unit,
                new Range(unit * conductivities.low(), unit * conductivities.high()));
    }
}
