# shellcheck shell=bash
# Installs the emulator and the aarch64 system of scripts/arm-machine.
# shellcheck source=scripts/lib/route-stacks.sh
. "$(dirname "${BASH_SOURCE[0]}")/route-stacks.sh"

arm_root=$tools/arm-root

# It is only unpacked, so that nothing need be emulated yet. Trixie is Debian's first release with JDK 25.
need_arm_stacks() {
  local packages=base-files,bash,coreutils,dash,findutils,grep,mawk,sed,tar,libc-bin,binutils,asciidoctor,mpich,openjdk-25-jdk-headless
  need_jdk
  have mvn || debian_packages maven || true
  debian_packages qemu-user-static mmdebstrap debian-archive-keyring iproute2 binutils || die "the Arm tests need Debian's packages"
  [[ -d $arm_root ]] && return
  say "unpacking an aarch64 system in $arm_root"
  rm -rf "$arm_root.new"
  mmdebstrap --variant=extract --architectures=arm64 --include="$packages" trixie "$arm_root.new" "$(debian_mirror)" >"$arm_root.log" 2>&1 ||
    die "mmdebstrap failed: $(tail -n 20 "$arm_root.log")"
  # What the packages' own scripts would have made.
  ln -s mawk "$arm_root.new/usr/bin/awk"
  ln -s ../lib/jvm/java-25-openjdk-arm64/bin/{java,javac} "$arm_root.new/usr/bin"
  echo 'root:x:0:0::/tmp:/bin/bash' >"$arm_root.new/etc/passwd"
  echo '127.0.0.1 localhost arm' >"$arm_root.new/etc/hosts"
  mv "$arm_root.new" "$arm_root"
}
