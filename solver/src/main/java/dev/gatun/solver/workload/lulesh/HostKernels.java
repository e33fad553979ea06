package dev.gatun.solver.workload.lulesh;

import static dev.gatun.solver.rank.grid.HostSpace.segment;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.grid.Span;
import dev.gatun.solver.rank.job.WarmUp;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** On the host's threads, a {@link Block} of elements at a time. */
final class HostKernels implements Kernels {
    private static final int PIECE = 1024;

    private static final int TOY_EDGE = 7;

    /** Between what an element's cycle takes when compiled and when interpreted, on any machine. */
    private static final double SLOW_NANOS = 8000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Worker(Block forces, Block motion, Block material, int[] elements, int[] indexes) {}

    private final HostSpace space;
    private final MeshArrays arrays;
    private final boolean vectorised;
    private final long slots;
    private final Span elements;
    private final List<MemorySegment> ofElements;
    private final List<MemorySegment> ofNodes;
    private final List<Worker> workers;
    private final AtomicReference<Clock> clock = new AtomicReference<>(Clock.starting(0));

    /** Each piece's elements, with those together that cost the same. */
    private final MemorySegment byCost;

    HostKernels(HostSpace space, MeshArrays arrays, boolean vectorised) {
        this.space = space;
        this.arrays = arrays;
        this.vectorised = vectorised;
        slots = arrays.mesh.slots;
        elements = new Span(0, (int) arrays.mesh.elements.cells());
        ofElements = MeshArrays.buffers(arrays.ofElements).stream()
                .map(HostSpace::segment)
                .toList();
        ofNodes = MeshArrays.buffers(arrays.ofNodes).stream()
                .map(HostSpace::segment)
                .toList();
        Formula.Program forces = new Hexahedron().forces();
        Formula.Program motion = new Hexahedron().motion();
        Formula.Program material = new Material().program();
        workers = Stream.generate(() -> new Worker(
                        block(forces), block(motion), block(material), new int[Block.LANES], new int[Block.LANES]))
                .limit(space.threads())
                .toList();
        byCost = segment(space.ints(elements.count()));
        space.inPieces(elements, PIECE, (_, first, end) -> {
            long[] keys = IntStream.range(first, end)
                    .mapToLong(element -> (long) costOf(element) << Integer.SIZE | element)
                    .sorted()
                    .toArray();
            for (int i = first; i < end; i++) {
                byCost.setAtIndex(JAVA_INT, i, (int) keys[i - first]);
            }
        });
    }

    private int costOf(int element) {
        return segment(arrays.evaluations).getAtIndex(JAVA_INT, element);
    }

    private Block block(Formula.Program program) {
        return vectorised ? VectorBlock.create(program) : new Block(program);
    }

    private void inBlocks(HostSpace.RangeTask task) {
        space.inPieces(elements, PIECE, (worker, first, end) -> {
            for (int at = first; at < end; at += Block.LANES) {
                task.run(worker, at, Math.min(end, at + Block.LANES));
            }
        });
    }

    private void gatherCorners(Block block, int[] nodes, int first, int count) {
        for (int corner = 0, row = 0; corner < Mesh.CORNERS; corner++) {
            MemorySegment.copy(
                    segment(arrays.corners), JAVA_INT, (corner * slots + first) * Integer.BYTES, nodes, 0, count);
            for (MemorySegment array : ofNodes) {
                block.gather(row++, array, 0, nodes, count);
            }
        }
    }

    @Override
    public void findForces() {
        clock.set(clock().next());
        inBlocks((worker, first, end) -> findForces(workers.get(worker), first, end - first));
    }

    private void findForces(Worker worker, int first, int count) {
        Block block = worker.forces();
        gatherCorners(block, worker.indexes(), first, count);
        int row = Hexahedron.NODE_INPUTS;
        for (MemorySegment field : ofElements.subList(1, ofElements.size())) {
            block.load(row++, field, first, count);
        }
        block.load(row, segment(arrays.masses), first, count);
        for (int lane = 0; lane < count; lane++) {
            block.set(row + 1, lane, Hexahedron.roughInverseCubeRoot(block.get(row, lane) * block.get(row - 1, lane)));
        }
        block.run(0, count);
        for (int part = 0; part < Box.AXES * Mesh.CORNERS; part++) {
            block.store(part, segment(arrays.forces), part * slots + first, count);
        }
    }

    @Override
    public void moveNodes(Part part) {
        double step = clock().step();
        MemorySegment flags = segment(arrays.nodeFlags);
        int wanted = part == Part.BORDER ? Mesh.SHARED : 0;
        space.inPieces(new Span(0, (int) arrays.mesh.nodes.cells()), PIECE, (_, first, end) -> {
            int start = first;
            for (int node = first; node <= end; node++) {
                if (node == end || (flags.getAtIndex(JAVA_INT, node) & Mesh.SHARED) != wanted) {
                    for (int axis = 0; axis < Box.AXES && start < node; axis++) {
                        moveNodes(axis, start, node, step);
                    }
                    start = node + 1;
                }
            }
        });
    }

    private void moveNodes(int axis, int first, int end, double step) {
        MemorySegment around = segment(arrays.around);
        MemorySegment forces = segment(arrays.forces).asSlice(slots * axis * Mesh.CORNERS * Double.BYTES);
        MemorySegment masses = segment(arrays.nodeMasses);
        MemorySegment flags = segment(arrays.nodeFlags);
        MemorySegment positions = ofNodes.get(axis);
        MemorySegment velocities = ofNodes.get(Box.AXES + axis);
        double[][] halves = new double[2][end - first];
        for (int even = 0; even < Mesh.CORNERS; even += 2) {
            long evens = (long) even * arrays.mesh.nodeSlots + first;
            long odds = evens + arrays.mesh.nodeSlots;
            double[] half = halves[even / 4];
            for (int i = 0; i < half.length; i++) {
                half[i] += forces.getAtIndex(JAVA_DOUBLE, around.getAtIndex(JAVA_INT, evens + i))
                        + forces.getAtIndex(JAVA_DOUBLE, around.getAtIndex(JAVA_INT, odds + i));
            }
        }
        for (int node = first; node < end; node++) {
            double free = Math.fma(
                    halves[0][node - first] + halves[1][node - first],
                    step / masses.getAtIndex(JAVA_DOUBLE, node),
                    velocities.getAtIndex(JAVA_DOUBLE, node));
            double velocity =
                    (flags.getAtIndex(JAVA_INT, node) >> axis & 1) == 1 || Math.abs(free) < Material.CUTOFF ? 0 : free;
            velocities.setAtIndex(JAVA_DOUBLE, node, velocity);
            positions.setAtIndex(JAVA_DOUBLE, node, Math.fma(velocity, step, positions.getAtIndex(JAVA_DOUBLE, node)));
        }
    }

    @Override
    public void measureMotion() {
        inBlocks((worker, first, end) -> measureMotion(workers.get(worker), first, end - first));
    }

    private void measureMotion(Worker worker, int first, int count) {
        Block block = worker.motion();
        gatherCorners(block, worker.indexes(), first, count);
        double back = -0.5 * clock().step();
        for (int lane = 0; lane < count; lane++) {
            block.set(Hexahedron.NODE_INPUTS, lane, back);
        }
        block.run(0, count);
        int output = 0;
        for (int part = 0; part <= MeshArrays.LENGTH; part++) {
            block.store(output++, segment(arrays.motion), part * slots + first, count);
        }
        for (int axis = 0; axis < Box.AXES; axis++) {
            block.store(output++, segment(arrays.gradients), axis * slots + first, count);
        }
        block.store(output++, segment(arrays.volumes), first, count);
        int soundness = block.output(output);
        for (int lane = 0; lane < count; lane++) {
            if (!(block.get(soundness, lane) > 0)) {
                report(Clock.Fault.VOLUME, first + lane);
            }
        }
    }

    private void report(Clock.Fault fault, int element) {
        clock.updateAndGet(now -> now.within(Clock.NO_LIMIT, Clock.NO_LIMIT, now.fault(fault, element)));
    }

    @Override
    public void updateMaterials(Part part) {
        space.inPieces(elements, PIECE, (number, first, end) -> {
            Worker worker = workers.get(number);
            // The border's costs are negated, so they come first.
            int inner = first;
            while (inner < end && costOf(byCost.getAtIndex(JAVA_INT, inner)) < 0) {
                inner++;
            }
            int last = part == Part.BORDER ? inner : end;
            for (int at = part == Part.BORDER ? first : inner; at < last; ) {
                int cost = costOf(byCost.getAtIndex(JAVA_INT, at));
                int count = 0;
                while (at < last && count < Block.LANES && costOf(byCost.getAtIndex(JAVA_INT, at)) == cost) {
                    worker.elements()[count++] = byCost.getAtIndex(JAVA_INT, at++);
                }
                gatherMaterial(worker, count);
                worker.material().run(Material.EQUATION_OF_STATE - 1, count);
                for (int time = 0; time < Math.abs(cost); time++) {
                    worker.material().run(Material.EQUATION_OF_STATE, count);
                }
                worker.material().run(Material.EQUATION_OF_STATE + 1, count);
                scatterMaterial(worker.material(), worker.elements(), count);
            }
        });
    }

    private void gatherMaterial(Worker worker, int count) {
        Block block = worker.material();
        int[] own = worker.elements();
        int row = 0;
        for (MemorySegment field : ofElements) {
            block.gather(row++, field, 0, own, count);
        }
        block.gather(row++, segment(arrays.masses), 0, own, count);
        block.gather(row++, segment(arrays.volumes), 0, own, count);
        for (int part = 0; part <= MeshArrays.LENGTH; part++) {
            block.gather(row++, segment(arrays.motion), part * slots, own, count);
        }
        for (int axis = 0; axis < Box.AXES; axis++) {
            block.gather(row++, segment(arrays.gradients), axis * slots, own, count);
        }
        MemorySegment across = segment(arrays.across);
        for (int face = 0; face < Mesh.FACES; face++) {
            for (int lane = 0; lane < count; lane++) {
                worker.indexes()[lane] = across.getAtIndex(JAVA_INT, face * slots + own[lane]);
            }
            block.gather(row++, segment(arrays.gradients), face / 2 * slots, worker.indexes(), count);
        }
    }

    private void scatterMaterial(Block block, int[] own, int count) {
        int output = 0;
        for (MemorySegment field : ofElements) {
            int row = block.output(output++);
            for (int lane = 0; lane < count; lane++) {
                field.setAtIndex(JAVA_DOUBLE, own[lane], block.get(row, lane));
            }
        }
        double courant = block.least(output, count);
        double hydro = block.least(output + 1, count);
        if (courant < clock().courant() || hydro < clock().hydro()) {
            clock.updateAndGet(now -> now.within(courant, hydro, Clock.NO_FAULT));
        }
        int viscosity = block.output(2);
        for (int lane = 0; lane < count; lane++) {
            if (block.get(viscosity, lane) > Material.MAX_VISCOSITY) {
                report(Clock.Fault.VISCOSITY, own[lane]);
            }
        }
    }

    @Override
    public Clock clock() {
        return Objects.requireNonNull(clock.get());
    }

    @Override
    public void setClock(Clock now) {
        clock.set(now);
    }

    static WarmUp.Toy toy() {
        Mesh toy = new Mesh(new Decomposition(Mesh.elementField("toy", TOY_EDGE), new RankGrid(1, 1, 1)), 0);
        HostSpace alone = new HostSpace(1);
        MeshArrays small = new MeshArrays(alone, toy, new Regions(11, 1, 1).evaluationsOn(0));
        HostKernels kernels = new HostKernels(alone, small, true);
        Blast.initialise(alone, small, kernels);
        Runnable cycle = () -> {
            kernels.findForces();
            kernels.moveNodes(Part.INNER);
            kernels.measureMotion();
            kernels.updateMaterials(Part.INNER);
        };
        return new WarmUp.Toy(cycle, SLOW_NANOS * toy.elements.cells(), () -> {
            small.close();
            alone.close();
        });
    }
}
