"""Multigrid against hypre's PFMG and sine transforms, against itself on two materials, and on ten times the cells."""

import math
import os
import struct
import sys
from array import array
from collections.abc import Sequence
from pathlib import Path

from contestants import HERE, MPIRUN, Contestant, Sample, compiled, output_of, report_of
from races import Race

SIZE = 2047
TOLERANCE = 1e-6


def multigrid(size: int, *options: object, device: str = "cpu", java: Sequence[str] = ()) -> Contestant:
    def run() -> Sample:
        report = report_of(
            "--method", "multigrid", "--device", device, "--size", size, "--tolerance", TOLERANCE, *options, java=java
        )
        remark = (
            f"{report['result']['cycles']} cycles, {report['timing']['solve_seconds']:.3g} s, "
            f"{report['peak_resident_bytes'] / 1e6:.0f} MB resident"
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
            half = round(side * math.sqrt(max(0, 0.07 - (i / side - 0.45) ** 2)))
            before = side // 2 - half
            row = (
                array("d", [1]) * before + array("d", [1e4]) * (2 * half) + array("d", [1]) * (side - before - 2 * half)
            )
            row.tofile(out)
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


def gpu_races(build: Path) -> list[Race]:
    def race(size: int, others: dict[str, Contestant]) -> Race:
        return Race(
            f"N = {size}, to {TOLERANCE}", "million unknowns/s", {"Gatun": multigrid(size, device="gpu"), **others}
        )

    def transforms(size: int, *kind: str) -> Contestant:
        return lambda: Sample({"": float(output_of(sys.executable, HERE / "steady_cupy.py", size, *kind))})

    tenth = round(20_000 / 10**0.5)
    disc = multigrid(tenth, "--conductivity", write_disc(build / "disc.npy", tenth), device="gpu")
    return [
        *(
            race(size, {"CuPy's dstn": transforms(size, "cells"), "padded FFTs": transforms(size)})
            for size in [20_000, 19_997]
        ),
        race(tenth, {"two materials": disc}),
    ]
