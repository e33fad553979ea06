# shellcheck shell=bash
# The few things that differ between docker, podman and buildah. GATUN_ENGINE chooses one.

engine=${GATUN_ENGINE:-}

need_engine() {
  local candidate
  for candidate in docker podman buildah; do
    [[ -n $engine ]] || ! have "$candidate" || engine=$candidate
  done
  [[ -n $engine ]] || die "there is no docker, podman or buildah on the PATH"
  [[ $engine =~ ^(docker|podman|buildah)$ ]] || die "GATUN_ENGINE must be docker, podman or buildah, not '$engine'"
  have "$engine" || die "there is no $engine on the PATH"
}

# save_image TAG FILE
save_image() {
  if [[ $engine == buildah ]]; then
    buildah push --quiet "$1" "docker-archive:$2"
  else
    "$engine" save --output "$2" "$1"
  fi
}

# run_image TAG COMMAND...
run_image() {
  local container status=0
  if [[ $engine != buildah ]]; then
    "$engine" run --rm --shm-size=1g "$@"
    return
  fi
  container=$(buildah from --pull-never "$1") || return
  buildah run "$container" -- "${@:2}" || status=$?
  buildah rm "$container" >/dev/null
  return "$status"
}
