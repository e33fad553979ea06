"""Multigrid against hypre's PFMG and sine transforms, against itself on two materials, and on ten times the cells."""

import math
import os
import random
import struct
import sys
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path

from contestants import HERE, MPIRUN, SOLVER, Contestant, Sample, compiled, output_of, report_of
from races import Race

SIZE = 2047
TOLERANCE = 1e-6
CONTRAST = 1e4


def multigrid(
    size: int, *options: object, device: str = "cpu", java: Sequence[str] = (), jar: Path = SOLVER
) -> Contestant:
    def run() -> Sample:
        problem = ["--method", "multigrid", "--size", size, "--tolerance", TOLERANCE, *options]
        report = report_of(*problem, "--device", device, java=java, jar=jar)
        remark = (
            f"{report['result']['cycles']} cycles, {report['timing']['solve_seconds']:.3g} s, "
            f"{report['peak_resident_bytes'] / 1e6:.0f} MB resident"
        )
        return Sample({"": report["merit"]["value"]}, remark=remark)

    return run


def write_conductivity(file: Path, size: int, row: Callable[[int, int], list[float]]) -> Path:
    """A .npy, given each row by its number and length."""
    side = size + 2
    header = f"{{'descr': '=f8', 'fortran_order': False, 'shape': ({side}, {side})}}\n".encode()
    with file.open("wb") as out:
        out.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header)
        for i in range(side):
            array("d", row(i, side)).tofile(out)
    return file


def write_disc(file: Path, size: int) -> Path:
    def row(i: int, side: int) -> list[float]:
        half = round(side * math.sqrt(max(0, 0.07 - (i / side - 0.45) ** 2)))
        before = side // 2 - half
        return [1.0] * before + [CONTRAST] * (2 * half) + [1.0] * (side - before - 2 * half)

    return write_conductivity(file, size, row)


def mixture_races(build: Path, device: str, *sizes: int) -> list[Race]:
    """Two materials at random, cell by cell, against an earlier jar."""
    dice = random.Random(1)
    jars = {"this jar": SOLVER, "earlier jar": build / "earlier.jar"}

    def race(size: int) -> Race:
        file = write_conductivity(build / f"mixed{size}.npy", size, lambda _, side: dice.choices([1, CONTRAST], k=side))
        contestants = {
            name: multigrid(size, "--conductivity", file, device=device, jar=jar) for name, jar in jars.items()
        }
        return Race(f"a mixture, N = {size}", "million unknowns/s", contestants)

    return [race(size) for size in sizes]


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
