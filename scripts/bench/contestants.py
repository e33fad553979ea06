"""Launches one program and reads its figures."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[1] / "solver/target"
SOLVER = TARGET / "solver.jar"
# Open MPI 4's mpirun rewrites the arguments of a program named java.
JAVA = ["env", str(Path(os.environ["JAVA_HOME"], "bin/java")) if "JAVA_HOME" in os.environ else "java"]
MPIRUN = os.environ.get("MPIRUN", "mpirun").split()
TIME_LIMIT_SECONDS = 900
# A first size whose figure is dropped: on a rank bound to one core, the JIT is busy for longer than one warm-up.
COMPILING_BYTES = 16


@dataclass(frozen=True)
class Sample:
    """One launch's figure for each case, such as a message size; the only case of a solve is ""."""

    figures: dict[str, float]
    fingerprint: str | None = None
    remark: str = ""


Contestant = Callable[[], Sample]


# With a GPU open, UCX asks the driver about every host pointer. The C baseline opens none, so neither side gets one.
HIDE_GPU = ["env", "CUDA_VISIBLE_DEVICES="]


def output_of(*command: object, folder: str | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def compiled(build: Path, source: str, compiler: str, *flags: str, name: str = "") -> Path:
    program = build / (name or Path(source).stem)
    if not program.exists():
        output_of(compiler, HERE / source, *flags, "-o", program)
    return program


def report_of(*arguments: object, launcher: Sequence[object] = (), java: Sequence[str] = (), jar: Path = SOLVER) -> Any:
    return json.loads(output_of(*launcher, *JAVA, *java, "-jar", jar, *arguments, "--report", "-"))


def solver(
    device: str,
    size: int,
    steps: int,
    *options: object,
    ranks: int = 1,
    java: Sequence[str] = (),
    under: Sequence[str] = (),
    jar: Path = SOLVER,
) -> Contestant:
    def run() -> Sample:
        launcher: list[object] = [*under, *MPIRUN, "-n", ranks] if ranks > 1 else [*under]
        report = report_of(
            "--device", device, "--size", size, "--steps", steps, *options, launcher=launcher, java=java, jar=jar
        )
        remark = f"{report['timing']['exchanges']} exchanges" if ranks > 1 else ""
        return Sample({"": report["timing"]["glups"]}, report["result"]["fingerprint"], remark)

    return run


def workload(
    device: str, *arguments: object, launcher: Sequence[object] = (), jar: Path = SOLVER, same_bits: bool = True
) -> Contestant:
    def run() -> Sample:
        report = report_of(*arguments, "--device", device, launcher=launcher, jar=jar)
        return Sample({"": report["merit"]["value"]}, report["result"].get("fingerprint") if same_bits else None)

    return run


def original(figure: str, *command: object) -> Contestant:
    """A benchmark's own program, whose figure follows this pattern in its output or in a file that it writes."""

    def run() -> Sample:
        with tempfile.TemporaryDirectory() as folder:
            text = output_of(*command, folder=folder) + "".join(file.read_text() for file in Path(folder).iterdir())
        found = re.search(figure + r"\s*=\s*(\S+)", text)
        if not found:
            sys.exit(f"{command} gave no figure:\n{text}")
        return Sample({"": float(found[1])})

    return run


def start_up(*arguments: object, ranks: int = 1, jar: Path = SOLVER) -> Contestant:
    def run() -> Sample:
        start = time.monotonic()
        output_of(*([*MPIRUN, "-n", ranks] if ranks > 1 else []), *JAVA, "-jar", jar, *arguments)
        return Sample({"": time.monotonic() - start})

    return run


def native_sweep(*command: object, solves: bool = True) -> Contestant:
    def run() -> Sample:
        speed, fingerprint, *_ = output_of(*command).split()
        return Sample({"": float(speed)}, fingerprint if solves else None)

    return run


def fft(size: int) -> Contestant:
    return lambda: Sample({"": 1e3 * report_of("fft", size)["fft"]["threaded_seconds"]})


def native_fft(program: Path, size: int) -> Contestant:
    return lambda: Sample({"": float(output_of(program, size))})


def writer(file: Path, size: int, *options: object) -> Contestant:
    def run() -> Sample:
        report = report_of("--device", "cpu", "--size", size, "--steps", 0, *options)
        output_of("rm", "-r", file)
        return Sample(
            {"": report["timing"]["output_seconds"]}, remark=f"{report['peak_resident_bytes'] / 1e6:.0f} MB resident"
        )

    return run


def dd(file: Path, byte_count: int) -> Contestant:
    def run() -> Sample:
        start = time.monotonic()
        output_of("dd", "if=/dev/zero", f"of={file}", "bs=1M", f"count={byte_count}", "iflag=count_bytes", "conv=fsync")
        seconds = time.monotonic() - start
        file.unlink()
        return Sample({"": seconds})

    return run


def native_basics(program: Path) -> Contestant:
    def run() -> Sample:
        lines = output_of(*HIDE_GPU, *MPIRUN, "-n", 2, program).splitlines()
        return Sample({name: float(microseconds) for name, microseconds in map(str.split, lines)})

    return run


def native_exchange(program: Path, sizes: list[int]) -> Contestant:
    def run() -> Sample:
        lines = output_of(*HIDE_GPU, *MPIRUN, "-n", 2, program, *sizes).splitlines()
        return Sample({f"{size} B": float(microseconds) for size, microseconds in map(str.split, lines)})

    return run


def jmh(build: Path, ranks: int, options: str, gpu: bool = True, java: Sequence[str] = ()) -> str:
    results = build / "jmh.json"
    launcher = [*([] if gpu else HIDE_GPU), *MPIRUN, "-n", ranks] if ranks > 1 else []
    output_of(
        *launcher, *JAVA, *java, "-jar", TARGET / "benchmarks.jar", *options.split(), "-rf", "json", "-rff", results
    )
    return results.read_text()


def jmh_exchanges(
    build: Path, paths: list[str], sizes: list[int], warm_up: str, java: Sequence[str] = ()
) -> list[Contestant]:
    """One for each path. They share a launch, so they must run by turns."""
    unread: dict[str, Sample] = {}

    def launch() -> None:
        cases = ",".join(map(str, [COMPILING_BYTES, *sizes]))
        options = f"Halo -p path={','.join(paths)} -p bytes={cases} {warm_up} -i 5 -r 100ms -prof gc"
        results = json.loads(jmh(build, 2, options, gpu="host" not in paths[0], java=java))
        for path in paths:
            rows = {int(row["params"]["bytes"]): row for row in results if row["params"]["path"] == path}
            medians = {f"{size} B": rows[size]["primaryMetric"]["scorePercentiles"]["50.0"] for size in sizes}
            allocated = rows[sizes[0]]["secondaryMetrics"]["gc.alloc.rate.norm"]["scorePercentiles"]["50.0"]
            unread[path] = Sample(medians, remark=f"{allocated:.2f} B allocated an exchange at {sizes[0]} B")

    def read(path: str) -> Sample:
        if path not in unread:
            launch()
        return unread.pop(path)

    return [partial(read, path) for path in paths]


def jmh_packing(build: Path, rows: list[int], packed: bool) -> Contestant:
    """The exchange of 12 columns of so many rows, or of as many bytes that need no packing."""
    name, key, each = ("Packing -p packedPath", "rows", 1) if packed else ("Halo -p path", "bytes", 96)

    def run() -> Sample:
        cases = ",".join(str(count * each) for count in [1, *rows])
        results = json.loads(jmh(build, 2, f"{name}=host -p {key}={cases} -wi 3 -w 500ms -i 5 -r 100ms", gpu=False))
        medians = {int(row["params"][key]): row["primaryMetric"]["scorePercentiles"]["50.0"] for row in results}
        return Sample({f"{count} rows": medians[count * each] for count in rows})

    return run


def jmh_basics(build: Path) -> Contestant:
    def run() -> Sample:
        results = json.loads(jmh(build, 2, "MpiBenchmark -wi 4 -w 1s -i 5 -r 100ms", gpu=False))
        return Sample(
            {row["benchmark"].split(".")[-1]: row["primaryMetric"]["scorePercentiles"]["50.0"] for row in results}
        )

    return run


def jmh_share(build: Path, size: int, ranks: int) -> Contestant:
    def run() -> Sample:
        options = f"Sweep -p device=gpu -p size={size} -p ranks={ranks} -wi 2 -w 200ms -i 3 -r 200ms"
        return Sample({"": json.loads(jmh(build, 1, options))[0]["secondaryMetrics"]["updates"]["score"]})

    return run
