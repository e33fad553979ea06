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

# UCX wherever MPI has it, with every transport that UCX can find.
default_transports() {
  # Debian's Open MPI excludes UCX. Excluding the unused pml v instead lifts that, and needs no UCX to be there.
  export_defaults OMPI_MCA_pml=^v
  # Open MPI passes UCX over on a node with no InfiniBand card.
  export_defaults OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
  # hcoll's collectives are known to hang.
  export_defaults OMPI_MCA_coll_hcoll_enable=0 MPIR_CVAR_ENABLE_HCOLL=0
}

# UCX over InfiniBand and nothing else between nodes, so that a fault stops the job instead of slowing it.
infiniband_transports() {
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
  # Its PMIx lacks munge, and says so at length on every rank if Slurm offers it.
  export_defaults PMIX_MCA_psec=^munge
}

# The names of the variables in force that steer a transport, whoever set them.
transport_variables() {
  compgen -e | grep -E '^(UCX|OMPI_MCA|MPIR_CVAR|MVP|I_MPI|FI|HCOLL)_' || true
}
