package dev.gatun.solver.workload.lulesh;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records arithmetic on one element, to be run on a block of them an operation at a time. Written straight on the Vector
 * API, an element's thousand operations would be more than the JIT inlines, and each vector would be allocated.
 */
final class Formula {
    enum Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        PLUS_PRODUCT,
        MINUS_PRODUCT,
        ROOT,
        ABS,
        PICK
    }

    /** Rows of a {@link Block}. The operands that an operation lacks are 0. */
    record Instruction(Operation operation, int to, int a, int b, int c, int d) {}

    /** The inputs are the first rows. A stage may be repeated: it overwrites nothing that it reads from earlier ones. */
    record Program(int rows, Map<Integer, Double> constants, List<List<Instruction>> stages, List<Integer> outputs) {}

    /** One value for each element. */
    final class Term {
        private final @Nullable Operation operation;
        private final List<Term> operands;
        private final int stage = stages - 1;
        private boolean isKept;
        private int uses;
        private int row;

        private Term(@Nullable Operation operation, Term... operands) {
            this.operation = operation;
            this.operands = List.of(operands);
            (operation == null ? given : computed).add(this);
        }

        Term plus(Term other) {
            return new Term(Operation.ADD, this, other);
        }

        Term minus(Term other) {
            return new Term(Operation.SUBTRACT, this, other);
        }

        Term times(Term other) {
            return new Term(Operation.MULTIPLY, this, other);
        }

        Term times(double other) {
            return times(constant(other));
        }

        Term over(Term other) {
            return new Term(Operation.DIVIDE, this, other);
        }

        Term under(double numerator) {
            return constant(numerator).over(this);
        }

        /** Rounded once. */
        Term plusProduct(Term a, Term b) {
            return new Term(Operation.PLUS_PRODUCT, this, a, b);
        }

        Term minusProduct(Term a, Term b) {
            return new Term(Operation.MINUS_PRODUCT, this, a, b);
        }

        Term root() {
            return new Term(Operation.ROOT, this);
        }

        Term abs() {
            return new Term(Operation.ABS, this);
        }

        Term ifBelow(Term limit, Term then, Term otherwise) {
            return new Term(Operation.PICK, this, limit, then, otherwise);
        }

        Term least(Term other) {
            return ifBelow(other, this, other);
        }

        Term most(Term other) {
            return ifBelow(other, other, this);
        }
    }

    private final List<Term> given = new ArrayList<>();
    private final List<Term> computed = new ArrayList<>();
    private final Map<Double, Term> constants = new HashMap<>();
    private int stages = 1;

    /** All inputs must be made before any constant. */
    Term input() {
        return new Term(null);
    }

    Term constant(double value) {
        return constants.computeIfAbsent(value, _ -> new Term(null));
    }

    void beginStage() {
        stages++;
    }

    /** Drops what no output needs, and gives a row that has been read for the last time to the next result. */
    Program compile(List<Term> outputs) {
        Stream.concat(outputs.stream(), constants.values().stream()).forEach(term -> term.isKept = true);
        Deque<Term> needed = new ArrayDeque<>();
        for (Term term : computed.reversed()) {
            if (term.isKept || term.uses > 0) {
                needed.addFirst(term);
                for (Term operand : term.operands) {
                    operand.uses++;
                    operand.isKept |= operand.stage < term.stage;
                }
            }
        }
        int rows = 0;
        for (Term term : given) {
            term.row = rows++;
        }
        List<List<Instruction>> code =
                Stream.<List<Instruction>>generate(ArrayList::new).limit(stages).toList();
        Deque<Integer> free = new ArrayDeque<>();
        for (Term term : needed) {
            for (Term operand : term.operands) {
                if (--operand.uses == 0 && !operand.isKept) {
                    free.push(operand.row);
                }
            }
            term.row = free.isEmpty() ? rows++ : free.pop();
            int[] from = Arrays.copyOf(
                    term.operands.stream().mapToInt(operand -> operand.row).toArray(), 4);
            code.get(term.stage)
                    .add(new Instruction(
                            Objects.requireNonNull(term.operation), term.row, from[0], from[1], from[2], from[3]));
        }
        return new Program(
                rows,
                constants.entrySet().stream()
                        .collect(Collectors.toMap(entry -> entry.getValue().row, Map.Entry::getKey)),
                code,
                outputs.stream().map(term -> term.row).toList());
    }
}
