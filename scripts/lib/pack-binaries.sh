# shellcheck shell=bash
# Copies programs and libraries out of a conda environment, with what they need.
# shellcheck source=scripts/lib/tools.sh
. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

need_binutils() {
  have strip && have readelf && return
  conda_env binutils binutils || die "strip and readelf are needed: install binutils"
  PATH=$PATH:$tools/binutils/bin
}

needed_libraries() { readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]$/\1/p'; }

# copy_binary FROM TO FILE: with the libraries that it needs, where FROM has them. The host has libc and the driver.
copy_binary() {
  local library
  [[ -f $1/$3 && ! -e $2/$3 ]] || return 0
  mkdir -p "$(dirname "$2/$3")"
  strip --strip-unneeded -o "$2/$3" "$1/$3"
  for library in $(needed_libraries "$1/$3"); do
    copy_binary "$1" "$2" "lib/$library"
  done
}

# copy_licences FROM TO
copy_licences() {
  local package
  sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$1"/conda-meta/*.json | while read -r package; do
    [[ ! -d $package/info/licenses ]] || cp -RL "$package/info/licenses" "$2/${package##*/}"
  done
}

# pack_stack_tools FOLDER
pack_stack_tools() {
  need_stack_tools || die "could not install elfutils and py-spy"
  copy_binary "$tools/stacks" "$1" lib/libdw.so.1
  copy_binary "$tools/stacks" "$1" bin/py-spy
  mkdir "$1/licenses"
  copy_licences "$tools/stacks" "$1/licenses"
}
