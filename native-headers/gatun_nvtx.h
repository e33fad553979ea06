/* NVTX has no library: its headers hand a profiler a table to fill in. These are that handshake's types. */
#include <nvtx3/nvToolsExt.h>
