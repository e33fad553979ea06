# shellcheck shell=bash
# Installs what the route tests run against, and makes images that stand in for the Dockerfile's three, since
# the tests pull from no registry.
# shellcheck source=scripts/lib/test-stacks.sh
. "$(dirname "${BASH_SOURCE[0]}")/test-stacks.sh"

debian_release() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $(debian_release)" "Component: main" | sed -n 1p | grep . ||
    die "apt knows no mirror for $(debian_release)"
}

# A minimal root of the host's own release, from the host's own mirror. It has no Java and no MPI.
need_bare_root() {
  local release mirror
  [[ -d $tools/bare-root ]] && return
  release=$(debian_release)
  mirror=$(debian_mirror)
  say "installing a minimal $release in $tools/bare-root"
  rm -rf "$tools/bare-root.new"
  unshare --mount mmdebstrap --variant=apt "$release" "$tools/bare-root.new" "$mirror" >"$tools/bare-root.log" 2>&1 ||
    die "mmdebstrap failed: $(tail -n 20 "$tools/bare-root.log")"
  mv "$tools/bare-root.new" "$tools/bare-root"
}

# With no engine, and in a store of its own that leaves the user's images alone.
use_private_buildah() {
  local store driver=vfs
  store=$(realpath -m "$tools/buildah")
  mkdir -p "$store"
  # Overlays are many times faster, but do not stack on a container's own.
  if grep -qw overlay /proc/filesystems && [[ $(stat --file-system --format=%T "$store") =~ ^(ext2/ext3|xfs|btrfs)$ ]]; then
    driver=overlay
  fi
  printf '%s\n' '[storage]' "driver = \"$driver\"" "graphroot = \"$store/$driver\"" "runroot = \"$store/run\"" \
    '[storage.options.overlay]' 'skip_mount_home = "true"' >"$store/storage.conf"
  export CONTAINERS_STORAGE_CONF=$store/storage.conf BUILDAH_ISOLATION=chroot GATUN_ENGINE=buildah
}

# A build that fails leaves its earlier stages mounted.
remove_containers() { buildah rm --all >/dev/null; }

make_stand_in_images() {
  local container files maven_home
  container=$(buildah from scratch)
  buildah copy --quiet "$container" "$tools/bare-root/" /
  buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet "$container" gatun-test-base

  maven_home=$(maven --version | sed -n 's/^Maven home: //p')
  files=$(buildah mount "$container")
  mkdir -p "$files/etc/ssl/certs"
  # Links are followed, so that the build trusts the certificates that the host does.
  cp -RL "$JAVA_HOME" "$files/opt/jdk"
  cp -RL "$maven_home" "$files/opt/maven"
  cp -L /etc/ssl/certs/ca-certificates.crt "$files/etc/ssl/certs"
  cp -L "$tools/micromamba/bin/micromamba" "$files/bin"
  buildah config --env JAVA_HOME=/opt/jdk --env PATH=/opt/jdk/bin:/opt/maven/bin:/usr/local/bin:/usr/bin:/bin "$container"
  buildah commit --quiet --rm "$container" gatun-test-tools
}

need_route_stacks() {
  ((EUID == 0)) || die "the route tests need root, for the test cluster and for buildah"
  need_jdk
  have mvn || debian_packages maven || true
  debian_packages openmpi-bin openssh-client mpich slurm-wlm munge libpmix-dev libpmi2-0 iproute2 environment-modules \
    gcc libc6-dev libopenmpi-dev libmpich-dev zsh man-db binutils buildah mmdebstrap ca-certificates || die "the route tests need Debian's packages"
  conda_env openmpi5 openmpi=5.0.11 ucx=1.22.0
  need_intel_mpi
  conda_env apptainer apptainer=1.4.5
  conda_env micromamba micromamba
  conda_env rattler rattler-build
  # Debian's Lmod and Environment Modules cannot both be installed.
  conda_env lmod lmod
  # Debian's package would start a server on the host.
  conda_env ssh openssh
  # It has no package of its own, but Nsight Compute's carries nsys.
  conda_env nsight nsight-compute=2026.1
  need_bare_root
  use_private_buildah
  remove_containers
  # Layers are kept for a day, so that a run builds only what has changed and they do not pile up.
  [[ -z $(find "$tools/buildah" -maxdepth 1 -name made -mtime -1) ]] || return 0
  buildah rmi --all --force >/dev/null
  make_stand_in_images >/dev/null
  touch "$tools/buildah/made"
}

need_fault_stacks() {
  ((EUID == 0)) || die "the fault tests need root, for the test cluster"
  need_jdk
  have mvn || debian_packages maven || true
  debian_packages gcc libc6-dev openmpi-bin libopenmpi-dev openssh-client mpich libmpich-dev slurm-wlm munge libpmix-dev \
    libpmi2-0 slurmdbd mariadb-server-core mariadb-client-core iproute2 iptables procps python3 libseccomp-dev mmdebstrap libdw1 gfortran python3-mpi4py chromium \
    charliecloud-runtime ||
    die "the fault tests need Debian's packages"
  need_stack_tools
  need_nvml
  conda_env podman podman=5
  conda_env torch 'pytorch=2.10.0=cpu_generic_py312*'
  conda_env ssh openssh
  conda_env openmpi5 openmpi=5.0.11 ucx=1.22.0
  need_mpich5
  need_intel_mpi
  conda_env apptainer apptainer=1.4.5
  need_bare_root
}
