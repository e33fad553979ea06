"""Multigrid against hypre's PFMG, against itself on two materials, and on ten times the cells."""

import os
import struct
import time
from array import array
from collections.abc import Sequence
from pathlib import Path

from contestants import MPIRUN, Contestant, Sample, compiled, output_of, report_of
from races import Race

SIZE = 2047
TOLERANCE = 1e-6


def multigrid(size: int, *options: object, java: Sequence[str] = ()) -> Contestant:
    def run() -> Sample:
        start = time.monotonic()
        report = report_of(
            "--method", "multigrid", "--device", "cpu", "--size", size, "--tolerance", TOLERANCE, *options, java=java
        )
        remark = (
            f"{report['result']['cycles']} cycles, {report['timing']['solve_seconds']:.3g} s, "
            f"{time.monotonic() - start:.3g} s as a process, {report['peak_resident_bytes'] / 1e6:.0f} MB resident"
        )
        return Sample({"": report["merit"]["value"]}, remark=remark)

    return run


def write_disc(file: Path, size: int) -> Path:
    """A disc that conducts 10,000 times better than the rest, as a .npy."""
    side = size + 2
    header = f"{{'descr': '=f8', 'fortran_order': False, 'shape': ({side}, {side})}}\n".encode()
    with file.open("wb") as out:
        out.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header)
        for i in range(side):
            inside = ((i / side - 0.45) ** 2 + (j / side - 0.5) ** 2 < 0.07 for j in range(side))
            array("d", (1e4 if good else 1 for good in inside)).tofile(out)
    return file


def cpu_races(build: Path) -> list[Race]:
    hypre = compiled(build, "steady_hypre.c", "mpicc", "-O3", "-I/usr/include/hypre", "-lHYPRE", "-lm")
    cores = len(os.sched_getaffinity(0))
    contestants = {
        "Gatun": multigrid(SIZE),
        "vector kernels": multigrid(SIZE, java=["-Dgatun.cpu.sweep=vector"]),
        "hypre's PFMG": lambda: Sample({"": float(output_of(*MPIRUN, "-n", cores, hypre, SIZE, TOLERANCE))}),
        "two materials": multigrid(SIZE, "--conductivity", write_disc(build / "disc.npy", SIZE)),
        "ten times the cells": multigrid(round(SIZE * 10**0.5)),
    }
    return [Race(f"N = {SIZE}, to {TOLERANCE}", "million unknowns/s", contestants)]
