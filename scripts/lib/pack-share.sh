# shellcheck shell=bash
# The share folder of a bundle: man pages, completion and the module file.
# shellcheck source=scripts/lib/tools.sh
. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

# pack_share BUNDLE SCRATCH
pack_share() {
  local share=$1/share version
  if ! have asciidoctor; then
    conda_env asciidoctor asciidoctor || die "the man pages need asciidoctor: install it"
    local -x PATH=$tools/asciidoctor/bin:$PATH GEM_HOME=$tools/asciidoctor/share/rubygems
  fi
  mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/site-functions,modulefiles/gatun}
  # Inside a job, the jar would take itself for one of its tasks.
  env -i LC_ALL=C.UTF-8 "$JAVA_HOME/bin/java" "${java_options[@]}" -jar "$1/solver.jar" manual "$2" >"$2/log" 2>&1 ||
    die "cannot write the manual: $(<"$2/log")"
  asciidoctor --backend manpage --attribute reproducible --destination-dir "$share/man/man1" "$2"/*.adoc
  cp "$2/gatun.bash" "$share/bash-completion/completions/gatun"
  cp "$root/scripts/packaged/_gatun" "$share/zsh/site-functions"
  version=$(sed -n 's/^:revnumber: Gatun //p' "$2/gatun.adoc")
  cp "$root/scripts/packaged/modulefile" "$share/modulefiles/gatun/$version"
}
