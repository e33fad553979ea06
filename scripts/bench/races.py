"""What is compared with what."""

import os
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from contestants import (
    HERE,
    SOLVER,
    Contestant,
    Sample,
    compiled,
    dd,
    fft,
    jmh_basics,
    jmh_exchanges,
    jmh_packing,
    jmh_share,
    native_basics,
    native_exchange,
    native_fft,
    native_sweep,
    output_of,
    solver,
    start_up,
    workload,
    writer,
)

MESSAGE_BYTES = [8, 512, 4096, 32_768, 262_144, 4_194_304]
TOLERANCE_RUNS = [(20_000, 8000), (4096, 100_000), (1024, 1_500_000), (256, 5_000_000)]
CPU_RUNS = [(8000, 200), (500, 20_000)]
GPU_RUNS = [(20_000, 1000), (19_997, 1000), (4096, 1000), (1024, 20_000), (1024, 1000), (256, 50_000)]
STEADY = "--method multigrid --tolerance 1e-6 --size"
CPU_WORKLOADS = [f"{STEADY} 2047", f"{STEADY} 6473", "lulesh -s 10", "lulesh -s 45 -i 100", "himeno M --steps 400"]
GPU_WORKLOADS = [
    f"{STEADY} 20000",
    f"{STEADY} 20000 --source 3e-6",
    "lulesh -s 150 -i 200",
    "lulesh -s 45",
    "himeno XL --steps 300",
    "hpcg --nx=256 --rt=2",
    "hpcg --nx=104 --rt=1",
]
EXACT = ["-O3", "-march=native", "-ffp-contract=off"]


@dataclass(frozen=True)
class Result:
    title: str
    unit: str
    medians: dict[str, float]


@dataclass(frozen=True)
class Race:
    """The first contestant is ours: a ratio is its figure over another's."""

    title: str
    unit: str
    contestants: dict[str, Contestant]

    def run(self, rounds: int) -> list[Result]:
        samples: dict[str, list[Sample]] = {name: [] for name in self.contestants}
        waits: dict[str, list[float]] = {name: [] for name in self.contestants}
        for _ in range(rounds):
            for name, contestant in self.contestants.items():
                start = time.monotonic()
                samples[name].append(contestant())
                waits[name].append(time.monotonic() - start)
        if len({sample.fingerprint for runs in samples.values() for sample in runs} - {None}) > 1:
            sys.exit(f"{self.title}: the fields differ: {samples}")
        results = [self.show(samples, case) for case in next(iter(samples.values()))[0].figures]
        for name, runs in samples.items():
            whole = f"{statistics.median(waits[name]):.3g} s as a process"
            print(f"  {name}: {', '.join(filter(None, [whole, runs[-1].remark]))}", flush=True)
        return results

    def show(self, samples: dict[str, list[Sample]], case: str) -> Result:
        figures = {name: [sample.figures[case] for sample in runs] for name, runs in samples.items()}
        medians = {name: statistics.median(runs) for name, runs in figures.items()}
        ours = next(iter(medians.values()))
        result = Result(f"{self.title} {case}".strip(), self.unit, medians)
        print(result.title)
        for name, runs in figures.items():
            spread = f"({min(runs):.4g} to {max(runs):.4g})"
            print(
                f"  {name:20} {medians[name]:8.4g} {self.unit}  {spread:22} ratio {ours / medians[name]:.2f}",
                flush=True,
            )
        return result


def cpu_races(build: Path) -> list[Race]:
    openmp = compiled(build, "sweep_openmp.c", "gcc", *EXACT, "-fopenmp")
    races = [
        Race(
            f"N = {n}, {steps} steps",
            "GLUP/s",
            {"Gatun": solver("cpu", n, steps), "C + OpenMP": native_sweep(openmp, n, n, steps)},
        )
        for n, steps in CPU_RUNS
    ]
    # The cores that mpirun gives two ranks: left to itself, one rank would take the idlest two.
    pinned = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]
    split = {
        "2 ranks x 1 thread": solver("cpu", 8000, 200, "--threads", 1, ranks=2),
        "1 rank x 2 threads": solver("cpu", 8000, 200, "--threads", 2, under=pinned),
    }
    return [*races, Race("N = 8000, 2 cores", "GLUP/s", split)]


def gpu_races(build: Path) -> list[Race]:
    cuda = compiled(build, "sweep_cuda.cu", "nvcc", "-O3", "-arch=native", "-fmad=false")
    offload = [
        "-fopenacc",
        "-foffload=nvptx-none",
        "-foffload-options=nvptx-none=-misa=sm_70",
        "-fcf-protection=none",
        "-no-pie",
    ]
    openacc = compiled(build, "sweep_openacc.c", "gcc", "-O3", "-ffp-contract=off", *offload)

    def race(title: str, ours: Contestant, rows: int, columns: int, steps: int) -> Race:
        rivals = {
            "one step a launch": native_sweep(cuda, rows, columns, steps),
            # Its launches are so slow that a long run on a small grid would take minutes.
            "OpenACC": native_sweep(openacc, rows, columns, min(steps, 1000), solves=steps <= 1000),
            "copy roofline": native_sweep(cuda, rows, columns, steps // 10, "copy", solves=False),
        }
        return Race(title, "GLUP/s", {"Gatun": ours, **rivals})

    races = [race(f"N = {n}, {steps} steps", solver("gpu", n, steps), n, n, steps) for n, steps in GPU_RUNS]
    return [*races, race("2500 x 4000", jmh_share(build, 20_000, 40), 2500, 4000, 2000)]


def himeno_cpu_races(build: Path) -> list[Race]:
    openmp = compiled(build, "himeno_openmp.c", "gcc", *EXACT, "-fopenmp")
    contestants = {
        "Gatun": workload("cpu", "himeno", "M", "--steps", 400),
        "C + OpenMP": native_sweep(openmp, "M", 400),
    }
    return [Race("Himeno M, 400 sweeps", "GFLOP/s", contestants)]


def himeno_gpu_races(build: Path) -> list[Race]:
    cuda = compiled(build, "himeno_cuda.cu", "nvcc", "-O3", "-arch=native", "-fmad=false")
    return [
        Race(
            f"Himeno {size}, {steps} sweeps",
            "GFLOP/s",
            {"Gatun": workload("gpu", "himeno", size, "--steps", steps), "plain CUDA": native_sweep(cuda, size, steps)},
        )
        for size, steps in [("XL", 300), ("L", 2000), ("M", 10_000)]
    ]


def with_results(words: str, folder: Path) -> list[object]:
    return [*words.split(), *(["--results", folder] if words.startswith("hpcg") else [])]


def release_races(device: str, build: Path) -> list[Race]:
    """The workloads and start-up, against an earlier jar."""
    jars = {"this jar": SOLVER, "earlier jar": build / "earlier.jar"}
    example = [HERE.parents[1] / "solver/examples/jacobian.in", "--device", device, "--halo", "staged"]
    sweeps = [
        Race(
            f"N = {n}, {steps} steps", "GLUP/s", {name: solver(device, n, steps, jar=jar) for name, jar in jars.items()}
        )
        for n, steps in (GPU_RUNS if device == "gpu" else CPU_RUNS)
    ]
    starts = [
        Race(
            f"start-up on {ranks}", "s", {name: start_up(*example, ranks=ranks, jar=jar) for name, jar in jars.items()}
        )
        for ranks in [1, 2]
    ]
    # Multigrid and LULESH have changed their bits since 0.2.0.
    others = [
        Race(
            words,
            "in its own unit",
            {
                name: workload(device, *with_results(words, build), jar=jar, same_bits=words.startswith("himeno"))
                for name, jar in jars.items()
            },
        )
        for words in (GPU_WORKLOADS if device == "gpu" else CPU_WORKLOADS)
    ]
    return [*sweeps, *others, *starts]


def halo_races(build: Path) -> list[Race]:
    native = compiled(build, "exchange_mpi.c", "mpicc", "-O3")
    library = compiled(build, "exchange_mpi.c", "mpicc", "-O3", "-shared", "-fPIC", name="exchange_mpi.so")
    ours, beside = jmh_exchanges(
        build, ["host", "c"], MESSAGE_BYTES, "-wi 3 -w 300ms", java=[f"-Dgatun.bench.baseline={library}"]
    )
    contestants = {"Gatun": ours, "C, same launch": beside, "C, own launch": native_exchange(native, MESSAGE_BYTES)}
    return [Race("host,", "us", contestants)]


def packing_races(build: Path) -> list[Race]:
    rows = [256, 2500, 20_000]
    contestants = {"packed": jmh_packing(build, rows, True), "contiguous": jmh_packing(build, rows, False)}
    return [Race("12 columns of", "us", contestants)]


def library_races(build: Path) -> list[Race]:
    native = compiled(build, "basics_mpi.c", "mpicc", "-O3")
    return [Race("8 bytes,", "us", {"Gatun": jmh_basics(build), "C": native_basics(native)})]


def fft_races(build: Path) -> list[Race]:
    flags = ["-O3", "-march=native", "-fcx-limited-range", "-fopenmp", "-lm"]
    plain = compiled(build, "fft_native.c", "gcc", *flags)
    fftw = compiled(build, "fft_native.c", "gcc", *flags, "-DFFTW", "-lfftw3_omp", "-lfftw3", name="fftw")
    n = 1 << 22
    return [
        Race("FFT of 2^22", "ms", {"Gatun": fft(n), "C + OpenMP": native_fft(plain, n), "FFTW": native_fft(fftw, n)})
    ]


def write_races(build: Path) -> list[Race]:
    n = 16_000
    contestants = {
        ".npy": writer(build / "a.npy", n, "--output", build / "a.npy"),
        ".vti": writer(build / "a.vti", n, "--output", build / "a.vti"),
        "checkpoint": writer(build / "saved", n, "--checkpoint", build / "saved"),
        "dd conv=fsync": dd(build / "zeros", 8 * (n + 2) ** 2),
    }
    return [Race("writing 2 GB", "s", contestants)]


def tolerance_race(device: str, n: int, steps: int) -> Race:
    checked = solver(device, n, steps, "--tolerance", 1e-300)
    return Race(f"{device}, N = {n}", "GLUP/s", {"with --tolerance": checked, "without": solver(device, n, steps)})


def compiler_races(build: Path) -> list[Race]:
    """Their fingerprints must agree too."""
    files = {compiler: build / f"{compiler}.ptx" for compiler in ["nvcc", "clang"]}
    for compiler, file in files.items():
        if not file.exists():
            output_of(HERE.parent / "build-ptx", compiler, file)
    return [
        Race(
            f"N = {n}",
            "GLUP/s",
            {name: solver("gpu", n, steps, java=[f"-Dgatun.ptx={file}"]) for name, file in files.items()},
        )
        for n, steps in [(20_000, 1000), (4096, 5000), (256, 50_000)]
    ]


def paths_races(build: Path) -> list[Race]:
    paths = ["staged", "device", "ucx-device", "host", "ucx-host"]
    sizes = [8, 262_144, 4_194_304]
    return [Race("exchange,", "us", {path: jmh_exchanges(build, [path], sizes, "-wi 2 -w 700ms")[0] for path in paths})]
