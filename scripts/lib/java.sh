# shellcheck shell=bash
# The JVM's options for every script, the images and the bundle. They are written nowhere else.

# runs_alone SOLVER_ARGUMENT...: true of the commands that need no MPI, which all tasks but the first leave at once.
runs_alone() { [[ ${1:-} =~ ^(fft|compare|explain|help|manual)$ || (${1:-} == doctor && " $* " == *" --from"[\ =]*) ]]; }

takes_launch_line() { [[ ${1:-} == watch || ${1:-} == attach || (${1:-} == doctor && " $* " == *" -- "*) ]]; }

# Sets `java_options` for a JVM that this process will start.
choose_java_options() {
  # Its warnings would go to standard output and spoil --report -.
  # Its performance file in /tmp is named by process id, which containers repeat.
  java_options=(-Xlog:all=off:stdout -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr -XX:-UsePerfData)
  [[ $(ulimit -v) != unlimited ]] || return 0
  # The heap reserves half of the limit. By default classes would reserve 1 GB more, and malloc 64 MB a thread.
  java_options+=(-XX:CompressedClassSpaceSize=128m)
  export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}
}

# exec_jar JAVA JAR SOLVER_ARGUMENT...: the command's class archive beside the jar is used, if there is one.
# Help and fixes name the command in `started_as`, if that is set.
exec_jar() {
  choose_java_options
  # A solve keeps its fields outside the heap. Unlike -Xmx, this yields to the user's own -Xmx.
  [[ $(ulimit -v) == unlimited ]] || runs_alone "${@:3}" || java_options+=("-XX:ErgoHeapSizeLimit=$(($(ulimit -v) / 8))k")
  # The job inherits the limit on open files, which Java would raise.
  [[ ${3:-} != watch ]] || java_options+=(-XX:-MaxFDLimit)
  # The optimising compiler and a large young heap would only take from the job that is looked at.
  [[ ! ${3:-} =~ ^(watch|attach)$ ]] || java_options+=(-XX:TieredStopAtLevel=1 -XX:InitialRAMPercentage=0)
  # With one processor Java takes the serial collector, which is small and starts soonest. To name it would clash with the user's own choice.
  [[ ! ${3:-} =~ ^(watch|attach|explain)$ ]] || java_options+=(-XX:ActiveProcessorCount=1)
  # On a rank bound to one core, compiling start-up code takes longer than it saves. What computes and communicates keeps the usual thresholds.
  local hot=(dev.gatun.{solver.{workload,rank.{grid,halo,measure,check},base.host},mpi,cuda,ucx} jdk.incubator.vector jdk.internal.vm.vector) package
  if ! runs_alone "${@:3}" && ! takes_launch_line "${@:3}"; then
    java_options+=(-XX:CompileThresholdScaling=10 -XX:CompileCommand=quiet)
    for package in "${hot[@]}"; do java_options+=("-XX:CompileCommand=CompileThresholdScaling,$package.*::*,0.1"); done
  fi
  local archive=${2%.jar}.jsa
  if runs_alone "${@:3}" || [[ " ${*:3:2} " =~ \ (-h|--help|--version)\  ]]; then archive=${2%.jar}-alone.jsa; fi
  [[ ! -f $archive ]] || java_options+=("-XX:SharedArchiveFile=$archive")
  [[ -z ${started_as:-} ]] || java_options+=("-Dgatun.command=$started_as")
  exec "$1" "${java_options[@]}" -jar "${@:2}"
}
