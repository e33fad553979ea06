package dev.gatun.solver.diagnosis;

import dev.gatun.solver.Text;

/** What a finding can be about. The ids are fixed, and docs/findings.md has an entry for each. */
public enum Fault {
    SINGLETON_RANKS,
    GPU_NOT_VISIBLE,
    DRIVER_TOO_OLD,
    MPI_NOT_CUDA_AWARE,
    UCX_NO_CUDA,
    NO_CUDA_IPC,
    NO_GPUDIRECT_RDMA,
    GPU_SHARED,
    GPU_ISOLATED,
    GPU_NIC_DISTANT,
    TCP_FALLBACK,
    TCP_WITHIN_NODE,
    NET_DEVICE_MISSING,
    UCX_NOT_USED,
    MEMLOCK_LOW,
    CPU_STARVED,
    CORES_IDLE,
    USER_NAMESPACE_SPLIT,
    SHM_SMALL,
    HCOLL_ENABLED,
    STACK_MISMATCH,
    DAMAGED_TRANSFER,
    SLOW_RANK;

    public String id() {
        return Text.name(this);
    }
}
