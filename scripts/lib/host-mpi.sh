# shellcheck shell=bash
# What the MPI on the PATH is, and where it lives.
# shellcheck source=scripts/lib/site.sh
. "$(dirname "${BASH_SOURCE[0]}")/site.sh"
# shellcheck source=scripts/lib/transports.sh
. "$root/scripts/lib/transports.sh"

# family_of VERSION_TEXT: openmpi, intel or mpich, which stands for its derivatives too.
family_of() {
  case $1 in
    *'Open MPI'* | *OpenRTE*) echo openmpi ;;
    *'Intel(R) MPI'*) echo intel ;;
    *HYDRA*) echo mpich ;;
    *) echo unknown ;;
  esac
}

launcher_family() { family_of "$(mpiexec --version 2>&1)"; }

# The family of the library that the solver will load.
host_mpi_family() {
  case ${GATUN_LIBMPI:-} in
    *libmpi.so.40*) echo openmpi ;;
    *libmpich.so*) echo mpich ;;
    *) launcher_family ;;
  esac
}

host_mpi_prefix() {
  local launcher
  launcher=$(command -v mpiexec) && dirname "$(dirname "$(readlink -f "$launcher")")"
}

# Sets GATUN_LIBMPI, which also tells a bundle or an image to leave its own MPI alone.
name_host_library() {
  local prefix name library names=(libmpi.so.12 libmpich.so.12)
  [[ -z ${GATUN_LIBMPI:-} ]] || return 0
  prefix=$(host_mpi_prefix) || fault "use_host_mpi = yes, but there is no mpiexec on the PATH: load MPI's module"
  [[ $(launcher_family) != openmpi ]] || names=(libmpi.so.40)
  for name in "${names[@]}"; do
    for library in "$prefix"/{lib,lib64,lib/release,lib/"$HOSTTYPE"-linux-gnu}/"$name"; do
      [[ ! -f $library ]] || { export GATUN_LIBMPI=$library; return; }
    done
  done
  fault "there is no ${names[0]} in $prefix: name the library, with 'setup = export GATUN_LIBMPI=FILE'"
}

# An Open MPI that was moved after it was built, as HPC-X is, finds its plugins by this alone.
export_opal_prefix() {
  if [[ $(launcher_family) == openmpi && $(host_mpi_prefix) != /usr ]]; then
    export_defaults "OPAL_PREFIX=$(host_mpi_prefix)"
  fi
}
