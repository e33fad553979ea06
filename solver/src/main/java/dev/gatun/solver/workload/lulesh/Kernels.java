package dev.gatun.solver.workload.lulesh;

/** A cycle's four passes over the mesh, in order. On a GPU they are only queued. */
interface Kernels {
    /** Those that need nothing of other ranks, which are worked on while the messages travel, and the rest. */
    enum Part {
        INNER,
        BORDER
    }

    /** Each element's force on each of its corners. The clock moves on to this cycle. */
    void findForces();

    void moveNodes(Part part);

    /** Each element's new volume, and how fast it deforms. */
    void measureMotion();

    /** Viscosity, the equation of state and the limits on the next step. */
    void updateMaterials(Part part);

    /** Waits for what is queued. */
    Clock clock();

    void setClock(Clock clock);
}
