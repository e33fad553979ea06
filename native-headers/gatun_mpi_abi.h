/* The standard ABI of MPI 5, under the name that MPICH gives its header. */
#include <mpi_abi.h>
