# shellcheck shell=bash
# The Java half of a bundle: a trimmed runtime, and archives of the classes that start-up loads.
# shellcheck source=scripts/lib/pack-binaries.sh
. "$(dirname "${BASH_SOURCE[0]}")/pack-binaries.sh"

# java.desktop writes images, jdk.unsupported takes signals, java.logging prints for --verbose, and JMH and JUnit need the last two.
runtime_modules=java.base,jdk.incubator.vector,java.desktop,jdk.unsupported,java.logging,java.management,jdk.management

# pack_jre FOLDER [JMODS]
pack_jre() {
  local said library needed
  if [[ -z ${2:-} && ! -d $JAVA_HOME/jmods && -d $JAVA_HOME/../../conda-meta ]]; then
    # conda-forge's JDK cannot link a runtime, so it is copied whole.
    mkdir -p "$1/bin"
    cp "$JAVA_HOME/bin/java" "$1/bin"
    cp -RL "$JAVA_HOME"/{conf,legal,lib,release} "$1"
    rm -rf "$1"/lib/{src.zip,ct.sym,fonts,server/classes_*.jsa}
  else
    said=$("$JAVA_HOME/bin/jlink" "${java_options[@]/#/-J}" ${2:+--module-path "$2"} --add-modules "$runtime_modules" \
      --strip-java-debug-attributes --no-header-files --no-man-pages --output "$1" 2>&1) ||
      die "jlink failed: $said"$'\n'"Install this JDK's jmods, or set JAVA_HOME to a JDK 25 that can link a runtime, such as Eclipse Temurin."
  fi
  # Windows, fonts and sound; and the certificates of the machine that packed it.
  rm -f "$1"/lib/lib{awt_xawt,jawt,splashscreen,fontmanager,freetype,jsound}.so "$1/lib/security/cacerts"
  [[ -z ${2:-} ]] || return 0
  strip --strip-unneeded "$1/lib/server/libjvm.so"
  [[ -d $JAVA_HOME/../../conda-meta ]] || return 0
  for library in "$1"/lib/{*,server/libjvm}.so; do
    for needed in $(needed_libraries "$library"); do copy_binary "$JAVA_HOME/../.." "$1" "lib/$needed"; done
  done
}

# listing_classes BUNDLE SOLVER_ARGUMENT...: runs it, and leaves a list of its classes here.
listing_classes() {
  env -i PATH="$PATH" timeout 300 "$1/jre/bin/java" "-XX:DumpLoadedClassList=$PWD/%p.classes" "${java_options[@]}" -jar "$1/solver.jar" "${@:2}"
}

# An archive of linked classes, not an AOT cache: that holds machine code for the CPU that made it, and gains little more.
# dump_archive BUNDLE NAME: of the classes in the lists here.
dump_archive() {
  # Each list numbers its classes in its own way.
  sed 's/ id: .*//' ./*.classes | awk '!seen[$0]++' >classes &&
    "$1/jre/bin/java" "${java_options[@]}" -Xshare:dump -XX:+AOTClassLinking -XX:SharedClassListFile=classes \
      -XX:SharedArchiveFile="$1/$2" -cp "$1/solver.jar"
}

# Every start loads a whole archive, so the commands that need no MPI have a smaller one of their own.
# archive_classes BUNDLE SCRATCH [LAUNCHER_WORD]...
archive_classes() {
  local bundle=$1 scratch=$2
  (
    cd "$scratch"
    # The trial run stays on this machine, even if it is packed inside a Slurm job.
    env -i PATH="$PATH" HOME="$scratch" UCX_TLS=self,sm OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe timeout 300 "${@:3}" \
      env 'JDK_JAVA_OPTIONS=-XX:DumpLoadedClassList=%p.classes -Dgatun.cpu.sweep=vector' \
      "$bundle/bin/gatun" --size 100 --steps 100 --device cpu --output field.npy --report report.json || exit
    # Its agent lists its classes too, and needs a rank to look at.
    listing_classes "$bundle" watch -- env PMI_RANK=0 PMI_SIZE=1 timeout 4 sha256sum /dev/zero || (($? == 124)) || exit
    # All of Gatun's own are added, for the paths that only a GPU takes, but not their thousands of lambdas.
    "$JAVA_HOME/bin/jar" "${java_options[@]/#/-J}" --list --file "$bundle/solver.jar" |
      sed -n '/[$][$]Lambda/d; s/^\(\(dev\|picocli\)\/.*\)\.class$/\1/p' >own.classes
    dump_archive "$bundle" solver.jsa || exit

    rm ./*.classes
    echo 'srun: error: node1: task 0: Segmentation fault' >job.log
    printf '%s\n' '#!/bin/bash' '#SBATCH --nodes=2' 'srun ./app' >job.sh
    listing_classes "$bundle" explain job.log job.sh || (($? == 3)) || exit
    listing_classes "$bundle" compare report.json report.json &&
      listing_classes "$bundle" fft &&
      listing_classes "$bundle" help watch &&
      dump_archive "$bundle" solver-alone.jsa
  ) >"$scratch/log" 2>&1 </dev/null || die "the bundle failed its trial run: $(tail -n 40 "$scratch/log")"
}
