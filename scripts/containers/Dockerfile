# Gatun's image: a bundle in /opt/gatun, on any base that has bash and glibc. Build it with scripts/containers/build.
ARG BASE=debian:12-slim
# These two only lend their tools to the build.
ARG JDK=maven:3-eclipse-temurin-25
ARG MICROMAMBA=mambaorg/micromamba:2

FROM $MICROMAMBA AS micromamba

# The jar is the same everywhere, so it is compiled on the builder's own architecture.
FROM --platform=$BUILDPLATFORM $JDK AS jar
WORKDIR /src
COPY pom.xml ./
COPY .mvn .mvn
COPY bindings bindings
COPY solver solver
RUN mvn --batch-mode --quiet -DskipTests -Dmaven.javadoc.skip --projects solver --also-make package && uname -m >builder-arch

FROM $JDK AS bundle
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /src
COPY scripts scripts
COPY solver/examples solver/examples
COPY --from=jar /src/solver/target/solver.jar /src/builder-arch ./
# openmpi, mpich or mvapich from conda-forge, or distribution for the base's own Open MPI.
ARG MPI=openmpi
RUN MAMBA_ROOT_PREFIX=/src/.tools/mamba scripts/bundle --jar solver.jar --mpi "$(echo "$MPI" | sed s/distribution/none/)" \
      $([ "$(cat builder-arch)" = "$(uname -m)" ] || echo --emulated) /opt/gatun \
    && rm -rf .tools

FROM $BASE
ARG MPI=openmpi
USER 0
RUN if [ "$MPI" != distribution ]; then :; \
    elif command -v apt-get; then \
      apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends openmpi-bin \
      && apt-get clean && rm -rf /var/lib/apt/lists/*; \
    elif command -v dnf; then dnf install -y openmpi && dnf clean all; \
    else echo "MPI=distribution needs a base with apt-get or dnf" >&2; exit 1; fi \
    && echo 'gatun:x:10001:10001::/tmp:/bin/bash' >>/etc/passwd && echo 'gatun:x:10001:' >>/etc/group
COPY --from=bundle /opt/gatun /opt/gatun
# The last folder is where dnf puts Open MPI.
ENV PATH=/opt/gatun/bin:$PATH:/usr/lib64/openmpi/bin
# What docker run --gpus mounts. NVIDIA_VISIBLE_DEVICES stays unset: Gatun would take it for a GPU that it was given.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
WORKDIR /tmp
CMD ["gatun"]
