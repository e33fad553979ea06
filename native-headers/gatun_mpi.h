/* Generated twice: against Open MPI and against MPICH, whose ABIs differ. */
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
