# shellcheck shell=bash
# Finds or installs the tools that the scripts need. Nothing here needs root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=${GATUN_TOOLS:-$root/.tools}
# shellcheck source=scripts/lib/java.sh
. "$root/scripts/lib/java.sh"

say() { echo "gatun: $*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# conda_env NAME PACKAGE...: installs conda-forge packages in $tools/NAME, unless they are there.
conda_env() {
  local prefix=$tools/$1 installer
  shift
  [[ -f $prefix/.packages && $(<"$prefix/.packages") == "$*" ]] && return
  for installer in "${MAMBA_EXE:-micromamba}" mamba "${CONDA_EXE:-conda}"; do
    have "$installer" || continue
    say "installing $* in $prefix"
    rm -rf "$prefix"
    mkdir -p "$tools"
    if ! "$installer" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >"$prefix.log" 2>&1; then
      cat "$prefix.log" >&2
      return 1
    fi
    echo "$*" >"$prefix/.packages"
    return
  done
  say "cannot install $*: there is no micromamba, mamba or conda"
  return 1
}

# What the agent takes stacks with.
need_stack_tools() { conda_env stacks elfutils py-spy; }

is_jdk25() {
  [[ -x $1/bin/javac && -f $1/release ]] &&
    (($(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release") + 0 >= 25))
}

# Sets JAVA_HOME to a JDK 25 or newer.
need_jdk() {
  local home on_path=
  have javac && on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
  for home in "${JAVA_HOME:-}" "$on_path" "$tools/jdk/lib/jvm" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    ~/.sdkman/candidates/java/* ~/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_jdk25 "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  conda_env jdk openjdk=25 || die "no JDK 25 found. Install one and set JAVA_HOME to it:" \
    "'apt install openjdk-25-jdk-headless', 'dnf install java-25-openjdk-devel'," \
    "or, without root, unpack Eclipse Temurin 25 anywhere."
  export JAVA_HOME=$tools/jdk/lib/jvm
}

# maven ARGUMENT...: runs Maven on the project, under the right JDK.
maven() {
  local mvn=mvn
  need_jdk
  if ! have mvn; then
    conda_env maven maven || die "no Maven found. Install Apache Maven 3.8 or newer and put mvn on PATH."
    mvn=$tools/maven/bin/mvn
  fi
  (cd "$root" && choose_java_options &&
    MAVEN_OPTS="${java_options[*]} -Djansi.noreset=true ${MAVEN_OPTS:-}" "$mvn" --batch-mode --no-transfer-progress "$@")
}

jar=$root/solver/target/solver.jar

# Builds the solver's jar if it is missing or older than its sources.
need_jar() {
  # Several tasks may be running this at once. A read-only checkout has nothing to guard.
  if have flock && mkdir -p "$tools" 2>/dev/null && [[ -w $tools ]]; then
    { flock 9 || true; build_jar_if_stale 9>&-; } 9>"$tools/build.lock"
  else
    build_jar_if_stale
  fi
}

build_jar_if_stale() {
  need_jdk
  [[ -f $jar && -z $(find "$root"/{.,bindings,solver}/pom.xml "$root"/bindings/src/{main,generated} \
    "$root/solver/src/main" -newer "$jar" -print -quit) ]] && return
  say "building $jar"
  maven --quiet -DskipTests -Dmaven.javadoc.skip --projects solver --also-make package >&2 </dev/null
  touch "$jar"
}

# The oldest CUDA 12: its PTX (ISA 8.0) loads on every driver from 525 on.
need_cuda() { conda_env cuda cuda-nvcc-impl=12.0.76 cuda-cudart-dev=12.0.107; }

need_nvtx() { conda_env nvtx cuda-nvtx-dev=12.4.127; }
need_nvml() { conda_env nvml cuda-nvml-dev=12.1.105; }
need_mpich5() { conda_env mpich5 mpich=5.0.2; }
