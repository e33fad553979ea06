# shellcheck shell=bash
# Source this to put the bundle's gatun, Java and MPI on the PATH. An MPI that GATUN_LIBMPI names replaces the bundle's.
gatun_home=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
# shellcheck source=scripts/lib/transports.sh
. "$gatun_home/scripts/lib/transports.sh"

export JAVA_HOME=$gatun_home/jre
if [[ -d $gatun_home/mpi && ${GATUN_LIBMPI:-$gatun_home/mpi/} == "$gatun_home"/mpi/* ]]; then
  # No LD_LIBRARY_PATH: the libraries find each other, and would shadow the host's for ssh and srun.
  export PATH=$gatun_home/mpi/bin:$gatun_home/bin:$JAVA_HOME/bin:$PATH
  export GATUN_LIBMPI=$gatun_home/mpi/lib/libmpi.so GATUN_LIBUCP=$gatun_home/mpi/lib/libucp.so.0
  # The places built into the libraries are those where they were packed.
  export OPAL_PREFIX=$gatun_home/mpi PMIX_PREFIX=$gatun_home/mpi PRTE_PREFIX=$gatun_home/mpi
  packaged_transports
else
  export PATH=$JAVA_HOME/bin:$PATH:$gatun_home/bin
  default_transports
fi
