# Spack gives a package its names by this import, and is not there when we lint.
# ruff: noqa: F403, F405
# mypy: disable-error-code="name-defined"
from pathlib import Path

from spack.package import *


class Gatun(Package):
    """Says why an MPI or GPU job dies, hangs or is slow."""

    # The checkout that holds this file.
    git = Path(__file__).resolve().parents[4].as_uri()

    version("main", branch="main")

    depends_on("maven", type="build")
    depends_on("ruby-asciidoctor", type="build")
    # No MPI: Gatun loads the one that belongs to the launcher.
    # These three are linked to, and so are not loaded with it.
    depends_on("openjdk@25:", type=("build", "link"))
    depends_on("elfutils", type="link", when="target=x86_64:")
    depends_on("py-py-spy", type="link", when="target=x86_64:")

    def install(self, spec: "Spec", prefix: "Prefix") -> None:
        folders = [spec["openjdk"].home, *(spec[name].prefix for name in ("elfutils", "py-py-spy") if name in spec)]
        Executable("scripts/install")(*(word for folder in folders for word in ("--link", folder)), prefix)

    def test_solves(self) -> None:
        """solve a small plate"""
        assert "fingerprint" in Executable(self.prefix.bin.gatun)("--size", "10", "--device", "cpu", output=str)
