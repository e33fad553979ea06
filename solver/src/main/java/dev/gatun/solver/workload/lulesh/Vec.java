package dev.gatun.solver.workload.lulesh;

import dev.gatun.solver.workload.lulesh.Formula.Term;

/** A vector in space, within a {@link Formula}. */
record Vec(Term x, Term y, Term z) {
    /** By columns. */
    record Matrix(Vec x, Vec y, Vec z) {
        Matrix plusOuter(Vec a, Vec b) {
            return new Matrix(x.plusProduct(a, b.x), y.plusProduct(a, b.y), z.plusProduct(a, b.z));
        }

        Matrix times(Term by) {
            return new Matrix(x.times(by), y.times(by), z.times(by));
        }
    }

    Vec plus(Vec other) {
        return new Vec(x.plus(other.x), y.plus(other.y), z.plus(other.z));
    }

    Vec minus(Vec other) {
        return new Vec(x.minus(other.x), y.minus(other.y), z.minus(other.z));
    }

    Vec times(Term by) {
        return new Vec(x.times(by), y.times(by), z.times(by));
    }

    Vec plusProduct(Vec a, Term b) {
        return new Vec(x.plusProduct(a.x, b), y.plusProduct(a.y, b), z.plusProduct(a.z, b));
    }

    Vec plusProduct(Matrix m, Vec v) {
        return plusProduct(m.x, v.x).plusProduct(m.y, v.y).plusProduct(m.z, v.z);
    }

    Term dot(Vec other) {
        return x.times(other.x).plusProduct(y, other.y).plusProduct(z, other.z);
    }

    Vec cross(Vec b) {
        return new Vec(
                y.times(b.z).minusProduct(z, b.y),
                z.times(b.x).minusProduct(x, b.z),
                x.times(b.y).minusProduct(y, b.x));
    }

    Matrix outer(Vec b) {
        return new Matrix(times(b.x), times(b.y), times(b.z));
    }
}
