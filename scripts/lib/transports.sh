# shellcheck shell=bash
# The transport settings of every route, the images and the bundle. They are written nowhere else.

# A value that is already in the environment stays.
export_defaults() {
  local setting name
  for setting; do
    name=${setting%%=*}
    [[ -n ${!name:-} ]] || export "${setting?}"
  done
}

# active_rdma_drivers [CARD]: the kernel driver of each active RDMA port. A software device has none, and gives "software".
active_rdma_drivers() {
  local state driver
  # shellcheck disable=SC2231
  for state in /sys/class/infiniband/${1:-*}/ports/*/state; do
    [[ -r $state && $(<"$state") == *ACTIVE* ]] || continue
    driver=$(readlink "${state%/ports/*}/device/driver") || driver=software
    echo "${driver##*/}"
  done
}

# The name of this node's fabric, if libfabric or PSM2 drives it and UCX does not.
fabric_without_ucx() {
  local cards=(/sys/class/cxi/cxi*)
  [[ ! -e ${cards[0]} ]] || { echo Slingshot; return; }
  case $'\n'$(active_rdma_drivers)$'\n' in
    *$'\nefa\n'*) echo EFA ;;
    *$'\nhfi1\n'*) echo Omni-Path ;;
  esac
}

# As export_defaults, for settings that suit only this node. They are listed, so that a node that inherits them can tell
# them from the user's; the list's name makes Open MPI forward it wherever it forwards them.
export_node_defaults() {
  local setting name
  for setting; do
    name=${setting%%=*}
    [[ -n ${!name:-} ]] || export "${setting?}" "OMPI_MCA_gatun_defaults=${OMPI_MCA_gatun_defaults:-}$setting:"
  done
}

forget_node_defaults() {
  local rest=${OMPI_MCA_gatun_defaults:-} setting name
  while [[ $rest == *:* ]]; do
    setting=${rest%%:*} rest=${rest#*:} name=${setting%%=*}
    [[ ! $name =~ ^OMPI_MCA_[a-z_]+$ || $name=${!name:-} != "$setting" ]] || unset "$name"
  done
  unset OMPI_MCA_gatun_defaults
}

# UCX wherever MPI has it, with every transport that UCX can find, unless this node's fabric has a better driver.
default_transports() {
  forget_node_defaults
  case $(fabric_without_ucx) in
    '')
      # Debian's Open MPI excludes UCX. Excluding the unused pml v instead lifts that, and needs no UCX to be there.
      export_node_defaults OMPI_MCA_pml=^v
      # Open MPI passes UCX over on a node with no Mellanox card. With these, even UCX's TCP outbids libfabric and PSM2.
      export_node_defaults OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
      ;;
    # Debian's excludes libfabric too. Excluding PSM2's forerunner instead lifts that.
    EFA | Slingshot) export_node_defaults OMPI_MCA_mtl=^psm ;;
  esac
  # hcoll's collectives are known to hang.
  export_defaults OMPI_MCA_coll_hcoll_enable=0 MPIR_CVAR_ENABLE_HCOLL=0
}

# UCX over InfiniBand and nothing else between nodes, so that a fault stops the job instead of slowing it.
infiniband_transports() {
  forget_node_defaults
  export_defaults OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
  # Without the two CUDA transports UCX takes GPU memory for host memory.
  export_defaults UCX_TLS=self,sm,ib,cuda_copy,cuda_ipc
  export OMPI_MCA_pml=ucx OMPI_MCA_osc=ucx OMPI_MCA_btl=^tcp,openib,uct,ofi
  export MPIR_CVAR_CH4_NETMOD=ucx I_MPI_OFI_PROVIDER=mlx
  default_transports
}

# For conda-forge's MPIs, which the bundle and the images hold.
packaged_transports() {
  default_transports
  # Its Open MPI ships with CUDA switched off. One built without CUDA would abort on this.
  export_defaults OMPI_MCA_opal_cuda_support=1
  # Open MPI's libfabric BTL sleeps for a second when it is passed over, and looking for providers takes a tenth more.
  [[ -n $(fabric_without_ucx) || -n ${OMPI_MCA_btl:-}${OMPI_MCA_mtl:-} || $OMPI_MCA_pml != ^v ]] ||
    export_node_defaults OMPI_MCA_btl=^ofi OMPI_MCA_mtl=^ofi
  # Its PMIx lacks munge, and says so at length on every rank if Slurm offers it.
  export_defaults PMIX_MCA_psec=^munge
}

# The names of the variables in force that steer a transport, whoever set them.
transport_variables() {
  compgen -e | grep -E '^(UCX|OMPI_MCA|MPIR_CVAR|MPICH|MVP|I_MPI|FI|HCOLL)_' || true
}
