package dev.gatun.solver.workload.lulesh;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Op;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.MemorySpace;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.halo.IndexedHalo;
import dev.gatun.solver.rank.job.Team;
import java.util.ArrayList;
import java.util.List;

/** One rank's blast: its state, and the cycles that advance it together with the other ranks'. */
final class Hydro implements AutoCloseable {
    final MeshArrays arrays;

    private final Team team;
    private final Mesh mesh;
    private final MemorySpace space;
    private final Kernels kernels;
    private final List<IndexedHalo> halos = new ArrayList<>();
    private final Runnable swapForces;
    private final Runnable swapGradients;
    private final List<Runnable> swapNodes;
    private Clock clock = Clock.starting(0);

    Hydro(Team team, MemorySpace space, Halos paths, Mesh mesh, Regions regions, boolean vectorised) {
        this.team = team;
        this.space = space;
        this.mesh = mesh;
        arrays = new MeshArrays(space, mesh, regions.evaluationsOn(team.rank()));
        kernels = switch (space) {
            case DeviceSpace gpu -> new DeviceKernels(gpu, arrays);
            case HostSpace host -> new HostKernels(host, arrays, vectorised);
        };
        swapForces = exchangers(
                        paths,
                        mesh.forceSwaps(arrays.forceSlots),
                        Box.AXES,
                        List.of(arrays.forces),
                        () -> kernels.moveNodes(Kernels.Part.INNER))
                .getFirst();
        swapGradients = exchangers(
                        paths,
                        mesh.gradientSwaps(),
                        1,
                        List.of(arrays.gradients),
                        () -> kernels.updateMaterials(Kernels.Part.INNER))
                .getFirst();
        swapNodes = exchangers(paths, mesh.nodeSwaps(), 1, MeshArrays.buffers(arrays.ofNodes), () -> {});
    }

    private List<Runnable> exchangers(
            Halos paths, List<Mesh.Swap> swaps, int components, List<Buffer> some, Runnable meanwhile) {
        List<IndexedHalo.Peer> peers = swaps.stream()
                .map(swap -> new IndexedHalo.Peer(swap.peer(), swap.sent().length))
                .toList();
        IndexedHalo halo = new IndexedHalo(paths, space, peers, components);
        halos.add(halo);
        int[] sent = IndexedHalo.join(swaps.stream().map(Mesh.Swap::sent));
        int[] received = IndexedHalo.join(swaps.stream().map(Mesh.Swap::received));
        return some.stream()
                .map(array -> halo.exchanger(array, sent, received, meanwhile))
                .toList();
    }

    void initialise() {
        Blast.initialise(space, arrays, kernels);
        clock = kernels.clock();
    }

    /** The fields' owned values have been replaced by those of this time. */
    void resume(Clock saved) {
        setClock(saved);
        swapNodes.forEach(Runnable::run);
        halos.getFirst().settle();
    }

    Clock clock() {
        return clock;
    }

    private void setClock(Clock now) {
        clock = now;
        kernels.setClock(now);
    }

    /** Takes at least one cycle and at most so many, and waits for them. */
    void advance(long most) {
        boolean queues = team.size() == 1 && space instanceof DeviceSpace;
        for (long left = queues ? Math.min(most, clock.cyclesAhead()) : 1; left > 0; left--) {
            kernels.findForces();
            swapForces.run();
            if (team.size() > 1) {
                kernels.moveNodes(Kernels.Part.BORDER);
            }
            kernels.measureMotion();
            swapGradients.run();
            if (team.size() > 1) {
                kernels.updateMaterials(Kernels.Part.BORDER);
            }
        }
        clock = kernels.clock();
        halos.getFirst().settle();
        // Positive doubles have the order of their bits.
        long[] least = {Double.doubleToLongBits(clock.courant()), Double.doubleToLongBits(clock.hydro()), clock.fault()
        };
        team.reduce(least, Op.MIN);
        if (least[2] != Clock.NO_FAULT) {
            team.agreeTo(this::requireNoFault);
        }
        if (team.size() > 1) {
            setClock(
                    clock.within(Double.longBitsToDouble(least[0]), Double.longBitsToDouble(least[1]), Clock.NO_FAULT));
        }
    }

    private void requireNoFault() {
        if (clock.fault() == Clock.NO_FAULT) {
            return;
        }
        Box box = mesh.elements;
        int line = clock.faultyElement() / box.columns().count();
        int x = box.columns().first() + clock.faultyElement() % box.columns().count();
        int y = box.rows().first() + line % box.rows().count();
        int z = box.planes().first() + line / box.rows().count();
        String element = "the element at x " + x + ", y " + y + ", z " + z;
        String cause = clock.faultKind() == Clock.Fault.VOLUME
                ? " has a negative volume: the mesh has tangled, or its values were damaged"
                : " has a viscosity past LULESH's limit of 1e12: the blast is too strong for so fine a mesh";
        throw new Failure(ExitCode.FAILED, "in cycle " + clock.faultyCycle() + ", " + element + cause);
    }

    @Override
    public void close() {
        space.await();
        halos.forEach(IndexedHalo::close);
        arrays.close();
        space.close();
    }
}
