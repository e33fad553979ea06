# rattler-build build --recipe packaging/conda --channel conda-forge
package:
  name: gatun
  version: 0.3.0

source:
  path: ../..

build:
  script:
    interpreter: bash
    env:
      MAVEN_OPTS: ${{ env.get("MAVEN_OPTS", default="") }}
    content: scripts/install --link "$PREFIX" "$PREFIX"

requirements:
  build:
    - asciidoctor
    - maven
  # No MPI: Gatun loads the one that belongs to the launcher.
  host:
    - openjdk 25.*
    - if: x86_64
      then: [elfutils, py-spy]
  run:
    - openjdk 25.*
    - if: x86_64
      then: [elfutils, py-spy]

tests:
  - script:
      - gatun --size 10 --device cpu

about:
  summary: Says why an MPI or GPU job dies, hangs or is slow
