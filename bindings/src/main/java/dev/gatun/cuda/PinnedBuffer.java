package dev.gatun.cuda;

import dev.gatun.mpi.HostBuffer;

/** Page-locked host memory, which a GPU can copy while the host goes on, and which its kernels can reach. */
public interface PinnedBuffer extends HostBuffer {}
