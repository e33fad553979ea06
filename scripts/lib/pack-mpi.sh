# shellcheck shell=bash
# Cuts one of conda-forge's MPIs down to what a job loads, a tenth of its install.
# shellcheck source=scripts/lib/pack-binaries.sh
. "$(dirname "${BASH_SOURCE[0]}")/pack-binaries.sh"

# conda_mpi NAME: installs it in $tools/runtime-NAME.
conda_mpi() {
  # UCX built for CUDA 12 loads on every driver that the solver's PTX does.
  local common=(cuda-version=12 cuda-cudart)
  case $1 in
    # A pin that no ICU can meet selects the libxml2 built without it. ICU alone would be a fifth of the bundle.
    openmpi) MAMBA_PINNED_PACKAGES='icu<0' CONDA_PINNED_PACKAGES='icu<0' \
      conda_env runtime-openmpi openmpi=5.0.11 ucx=1.22.0 "${common[@]}" ;;
    mpich) conda_env runtime-mpich mpich=5.0 ucx=1.22.0 "${common[@]}" ;;
    # It carries a UCX of its own, with no CUDA modules.
    mvapich) conda_env runtime-mvapich mvapich=4.1 ;;
  esac
}

# pack_mpi NAME FOLDER
pack_mpi() {
  local from=$tools/runtime-$1 to=$2 file soname
  conda_mpi "$1" || die "could not install $1"
  soname=$(readelf --dynamic "$from/lib/libmpi.so" | sed -n 's/.*(SONAME).*\[\(.*\)\]$/\1/p')
  for file in "$from"/{lib/"$soname",lib/ucx/libuc[mt]_*.so.0,lib/{openmpi,pmix}/*mca_*.so} \
    "$from"/bin/{mpiexec,prte,prted,hydra_pmi_proxy,ompi_info,ucx_info}; do
    # GPU-initiated RDMA, which MPI does not use, is larger than the rest of UCX.
    [[ $file == *_gda.* ]] || copy_binary "$from" "$to" "${file#"$from"/}"
  done
  ln -s "$soname" "$to/lib/libmpi.so"
  ln -s mpiexec "$to/bin/mpirun"
  [[ ! -f $to/bin/prte ]] || ln -s prte "$to/bin/prterun"
  mkdir -p "$to"/{etc,share/licenses}
  for file in "$from"/{etc/{ucx,*-mca-params.conf,prte-default-hostfile},share/{openmpi,pmix,prte}}; do
    [[ ! -e $file ]] || cp -RL "$file" "$to/${file#"$from"/}"
  done
  copy_licences "$from" "$to/share/licenses"
}
