# shellcheck shell=bash
# How a rank enters the site's image, under Apptainer or Singularity.
# shellcheck source=scripts/lib/host-mpi.sh
. "$(dirname "${BASH_SOURCE[0]}")/host-mpi.sh"

container_variables=()

container_engine() {
  command -v apptainer || command -v singularity ||
    fault "there is no apptainer or singularity on the PATH: add its module to the site file"
}

# Sites can switch off the passing of ordinary variables, and LD_LIBRARY_PATH never gets through.
pass_into_container() {
  local name
  for name; do
    [[ -n ${!name+set} ]] || continue
    export "APPTAINERENV_$name=${!name}" "SINGULARITYENV_$name=${!name}"
    container_variables+=({APPTAINER,SINGULARITY}"ENV_$name")
  done
}

# One that would hide the image's own files if it were bound.
is_system_folder() { [[ $1 =~ ^/(usr|var|opt|((usr/)?(s?bin|lib|lib64)|etc|dev|proc|sys|opt/gatun)(/.*)?)?$ ]]; }

# The folders of the arguments that are paths.
folders_named() {
  local path
  for path; do
    [[ $path != --*=* ]] || path=${path#*=}
    [[ $path == */* ]] || continue
    # A path that climbs out of a folder needs that folder too.
    [[ $path != */../* ]] || folders_named "${path%/../*}/"
    [[ -d $path ]] || path=$(dirname -- "$path")
    [[ ! -d $path ]] || realpath --no-symlinks -- "$path"
  done
}

# The host MPI's install, and those of the libraries that it and its plugins may load.
host_mpi_folders() {
  local folder
  {
    dirname "$GATUN_LIBMPI"
    ldd "$GATUN_LIBMPI" | sed -n 's|.* => \(/.*\)/[^/]* (0x.*|\1|p'
    tr : '\n' <<<"${LD_LIBRARY_PATH:-}"
  } | while read -r folder; do
    [[ $folder == /* && -d $folder ]] || continue
    folder=$(realpath --no-symlinks "$folder")
    is_system_folder "$folder" && continue
    # The whole install, for its settings and help texts.
    [[ ! $folder =~ ^(/.+)/lib(64)?(/release)?$ ]] || folder=${BASH_REMATCH[1]}
    echo "$folder"
  done | sort -u
}

# container_command [ARGUMENT]...: sets `container` to the words that run a program in the image, where it can
# reach the working directory and any paths among the arguments.
container_command() {
  local engine folder folders names
  need_image
  mapfile -t folders < <(folders_named "$PWD" "$@")
  engine=$(container_engine)
  if [[ ${site[use_host_mpi]} == yes ]]; then
    name_host_library
    if is_system_folder "$(dirname "$GATUN_LIBMPI")"; then
      fault "$GATUN_LIBMPI is among the host's system libraries, which cannot be bound over the image's:" \
        "load an MPI module, or set use_host_mpi = no"
    fi
    mapfile -t -O "${#folders[@]}" folders < <(host_mpi_folders)
    pass_into_container GATUN_LIBMPI OPAL_PREFIX PMIX_PREFIX
    # --nv puts the driver in the last folder.
    LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/.singularity.d/libs pass_into_container LD_LIBRARY_PATH
    container=()
  else
    container=(env -u GATUN_LIBMPI -u GATUN_LIBUCP -u OPAL_PREFIX -u PMIX_PREFIX)
  fi
  container+=("$root/scripts/lib/enter-container" "$engine")
  mapfile -t names < <(transport_variables)
  pass_into_container "${names[@]}" SLURM_JOB_END_TIME
  if ((site[gpus_per_node] > 0)) || [[ -e /dev/nvidiactl ]]; then
    container+=(--nv)
  fi
  while read -r folder; do
    [[ $folder != *[,:]* ]] || refuse "cannot bind $folder into a container: its name has a comma or a colon"
    is_system_folder "$folder" || container+=(--bind "$folder")
  done < <(printf '%s\n' "${folders[@]}" | sort -u)
  container+=(--pwd "$PWD")
  add_options container container_options
  container+=("${site[image]}")
}
