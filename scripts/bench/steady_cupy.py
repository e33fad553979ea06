"""The baseline for multigrid on a GPU: the plate's steady state by sine transforms, which need one material.

Usage: steady_cupy.py SIZE [cells]. Prints million unknowns a second, of the best of three solves, planned beforehand.
CuPy's own transforms hold the sides half a cell nearer than the plate does. "cells" asks for those: it is as much work.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import cupy  # type: ignore[import-not-found]
from cupyx.scipy import fft  # type: ignore[import-not-found]


def transformed(rows: Any) -> Any:
    """Each row's sine transform, from the Fourier transform of the row and as many zeros, as a column."""
    size = rows.shape[1]
    padded = cupy.zeros((len(rows), 2 * size + 2))
    padded[:, 1 : size + 1] = rows
    return cupy.fft.rfft(padded).imag[:, 1 : size + 1].T


def solve(heat: Any) -> Any:
    size = len(heat)
    eigenvalues = (2 * cupy.sin(cupy.arange(1, size + 1) * (cupy.pi / (2 * size + 2)))) ** 2 * ((size + 1) / 2) ** 2
    return transformed(transformed(transformed(transformed(heat)) / (eigenvalues[:, None] + eigenvalues)))


def solve_cells(heat: Any) -> Any:
    size = len(heat)
    eigenvalues = (2 * cupy.sin(cupy.arange(1, size + 1) * (cupy.pi / (2 * size)))) ** 2
    return fft.idstn(fft.dstn(heat) / (eigenvalues[:, None] + eigenvalues))


def seconds_of(method: Callable[[Any], Any], heat: Any) -> float:
    start = time.perf_counter()
    method(heat)
    cupy.cuda.Device().synchronize()
    return time.perf_counter() - start


def main() -> None:
    size = int(sys.argv[1])
    method = solve_cells if sys.argv[2:] == ["cells"] else solve
    # What the ring gives the cells beside it, for a corner of 100.
    heat = cupy.zeros((size, size))
    heat[:, 0] += 100 * cupy.arange(1, size + 1) / size
    heat[-1] += 100 * cupy.arange(size, 0, -1) / size
    u = cupy.pad(method(heat), 1)
    if method is solve_cells:
        u[0], u[-1], u[:, 0], u[:, -1] = -u[1], -u[-2], -u[:, 1], -u[:, -2]
    residual = float(abs(heat + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]).max())
    if not residual < 1e-8:
        sys.exit(f"the answer leaves a residual of {residual}")
    print(size * size / 1e6 / min(seconds_of(method, heat) for _ in range(3)))


if __name__ == "__main__":
    main()
