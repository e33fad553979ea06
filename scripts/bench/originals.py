"""HPCG and LULESH against their original programs, where --prebuilt has those. Without them, Gatun runs alone."""

import os
from pathlib import Path

from contestants import MPIRUN, original, workload
from races import Race

HPCG_RATING = "VALID with a GFLOP/s rating of"
CORES = len(os.sched_getaffinity(0))


def hpcg_race(build: Path, device: str, side: int, seconds: int, ranks: int = 1) -> Race:
    options = [f"--nx={side}", f"--ny={side}", f"--nz={side}", f"--rt={seconds}"]
    launcher: list[object] = [*MPIRUN, "-n", ranks, "env", "OMP_NUM_THREADS=1"] if ranks > 1 else []
    contestants = {"Gatun": workload(device, "hpcg", *options, "--results", build, launcher=launcher)}
    if device == "cpu" and (build / "xhpcg").exists():
        contestants["the reference"] = original(HPCG_RATING, *launcher, build / "xhpcg", *options)
    if device == "gpu" and (build / "xhpcg-nvidia").exists():
        # It skips the reference solve, which takes minutes on the host, and takes 52 iterations a set as Gatun does.
        contestants["NVIDIA's"] = original(HPCG_RATING, build / "xhpcg-nvidia", *options, "--b=1", "--bi=2")
    return Race(f"HPCG, {ranks} x {side}^3", "GFLOP/s", contestants)


def hpcg_cpu_races(build: Path) -> list[Race]:
    """The reference's smoother has one thread, so a rank for each core suits it far better."""
    return [hpcg_race(build, "cpu", 104, 0), hpcg_race(build, "cpu", 104, 0, ranks=CORES)]


def lulesh_race(program: Path, device: str, *options: object) -> Race:
    contestants = {"Gatun": workload(device, "lulesh", *options)}
    if program.exists():
        contestants[program.name] = original("FOM", program, *options)
    return Race(" ".join(map(str, ["LULESH", *options])), "FOM", contestants)


def lulesh_gpu_races(build: Path) -> list[Race]:
    program = build / "lulesh-cuda"
    return [lulesh_race(program, "gpu", "-s", 150, "-i", 200), lulesh_race(program, "gpu", "-s", 45)]
