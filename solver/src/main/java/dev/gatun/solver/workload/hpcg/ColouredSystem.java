package dev.gatun.solver.workload.hpcg;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.MemorySpace;
import dev.gatun.solver.rank.grid.Span;
import dev.gatun.solver.rank.halo.IndexedHalo;
import dev.gatun.solver.workload.hpcg.SolverKernels.Sweep;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The fast solver: the same problem and V-cycle, with the rows reordered by colour and stored in slices. */
final class ColouredSystem {
    final LinearSystem system;

    /** The finest level's. */
    final SlicedMatrix matrix;

    final Ordering ordering;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Level(
            SolverKernels.Level own, Injection injection, Border border, IndexedHalo halo, int[] sentRows) {}

    private final Backend backend;
    private final MemorySpace space;
    private final RowKernels rows;
    private final SolverKernels kernels;

    ColouredSystem(Backend backend, Problem problem) {
        this.backend = backend;
        space = backend.space();
        rows = backend.rows();
        kernels = backend.solver();
        List<Ordering> orderings = problem.levels.stream()
                .map(level -> Ordering.of(backend, level.a()))
                .toList();
        List<Level> levels = IntStream.range(0, orderings.size())
                .mapToObj(at -> reorder(problem.levels.get(at), orderings.subList(at, orderings.size())))
                .toList();
        Level finest = levels.getFirst();
        matrix = finest.own().a();
        ordering = orderings.getFirst();
        Buffer b = space.doubles(matrix.rows());
        rows.permute(
                problem.b, ordering.positions(), problem.levels.getFirst().a().rows(), b);
        Buffer p = space.doubles(matrix.rows());
        Buffer ap = space.doubles(matrix.rows());
        Steps multiply = new Steps(
                finest.halo().sender(p, finest.sentRows()), finest.halo().finisher(kernels.multiplier(matrix, p, ap)));
        if (finest.border().count() > 0) {
            multiply.add(kernels.multiplier(finest.border(), finest.halo().incoming(), true, ap));
        }
        system = new LinearSystem(
                b,
                finest.own().r(),
                finest.own().x(),
                p,
                ap,
                multiply,
                cycle(levels).joinedFor(space));
    }

    /** {@code orderings} are this level's and the coarser ones'. */
    private Level reorder(Problem.Level natural, List<Ordering> orderings) {
        Ordering order = orderings.getFirst();
        Buffer coarseRows = space.ints(order.rows());
        Buffer injected = space.ints(natural.injected());
        space.copy(natural.injectedRows(), injected);
        rows.lookUp(order.positions(), injected, natural.injected());
        int firstInjected = orderings.size() == 1
                ? order.rows()
                : rows.link(injected, orderings.get(1).positions(), natural.injected(), coarseRows);
        SlicedMatrix a = slice(natural.a(), order, coarseRows);
        // The matrix is symmetric, so the rows that others need are those that need others.
        Border border = Border.allocate(
                space, Arrays.stream(natural.sentRows()).sorted().distinct().toArray());
        rows.copyBorder(natural.a(), border);
        rows.lookUp(order.positions(), border.rows(), border.count());
        Supplier<Buffer> vector = () -> space.doubles(a.rows());
        return new Level(
                new SolverKernels.Level(
                        a,
                        vector.get(),
                        vector.get(),
                        vector.get(),
                        border.count() > 0 ? Optional.of(vector.get()) : Optional.empty()),
                new Injection(coarseRows, new Span(firstInjected - firstInjected % rows.sliceRows(), a.rows())),
                border,
                natural.halo(),
                space.readInts(order.positionsOf(backend, natural.sentRows()), natural.sentRows().length));
    }

    private SlicedMatrix slice(RowMatrix natural, Ordering order, Buffer coarseRows) {
        int slices = order.rows() / rows.sliceRows();
        int count = SlicedMatrix.PARTS * slices + 1;
        Buffer offsets = space.ints(count);
        rows.measure(natural, order.positions(), coarseRows, slices, offsets);
        int[] widths = space.readInts(offsets, count);
        long entries = (long) Ordering.toOffsets(widths, 0, count, 0) * rows.sliceRows();
        space.write(MemorySegment.ofArray(widths), offsets, 0);
        Buffer columns = space.ints(entries);
        Buffer values = space.doubles(entries);
        Buffer diagonal = space.doubles(order.rows());
        var a = new SlicedMatrix(order.colours(), order.rows(), slices, offsets, columns, values, diagonal);
        rows.slice(natural, order.positions(), coarseRows, a);
        return a;
    }

    /** No halo is swapped ahead of the first sweep: every rank's x is zero. */
    private Steps cycle(List<Level> levels) {
        Level level = levels.getFirst();
        SolverKernels.Level own = level.own();
        List<Span> colours = own.a().colours();
        Steps cycle =
                new Steps(sweep(Sweep.PRE_FORWARD, own, colours), sweep(Sweep.PRE_BACKWARD, own, colours.reversed()));
        if (levels.size() > 1) {
            SolverKernels.Level coarse = levels.get(1).own();
            cycle.add(
                    restrictor(level, coarse.r()),
                    cycle(levels.subList(1, levels.size())),
                    kernels.prolonger(level.injection(), coarse.x(), own.x()),
                    postForward(level),
                    // The last colour has nothing above the diagonal, and would come out the same.
                    sweep(
                            Sweep.POST_BACKWARD,
                            own,
                            colours.subList(0, colours.size() - 1).reversed()));
        }
        return cycle;
    }

    private Runnable restrictor(Level level, Buffer coarse) {
        Runnable own = kernels.restrictor(level.own(), level.injection(), coarse);
        return level.own()
                .borderSums()
                .<Runnable>map(sums -> new Steps(
                        swap(level, own), kernels.restrictor(level.border(), sums, level.injection(), coarse)))
                .orElse(own);
    }

    private Runnable postForward(Level level) {
        SolverKernels.Level own = level.own();
        if (own.borderSums().isEmpty()) {
            return sweep(Sweep.POST_FORWARD, own, own.a().colours());
        }
        return new Steps(
                swap(
                        level,
                        kernels.sweeper(
                                Sweep.ADD_CORRECTED, own, new Span(0, own.a().rows()))),
                sweep(Sweep.BORDERED_FORWARD, own, own.a().colours()));
    }

    /** Brings the border's sums up to date. */
    private Runnable swap(Level level, Runnable meanwhile) {
        return new Steps(
                level.halo().sender(level.own().x(), level.sentRows()),
                level.halo().finisher(meanwhile),
                kernels.multiplier(
                        level.border(),
                        level.halo().incoming(),
                        false,
                        level.own().borderSums().orElseThrow()));
    }

    private Runnable sweep(Sweep sweep, SolverKernels.Level level, List<Span> colours) {
        Steps steps = new Steps();
        colours.forEach(colour -> steps.add(kernels.sweeper(sweep, level, colour)));
        return steps;
    }
}
