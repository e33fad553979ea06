/* Generated twice: against Open MPI and against MPICH, whose ABIs differ. */
#include <mpi.h>
