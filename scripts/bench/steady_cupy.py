"""The baseline for multigrid on a GPU: the plate's steady state by sine transforms, which need one material.

Usage: steady_cupy.py SIZE. Prints million unknowns a second, of a second solve, whose transforms are planned already.
"""

import sys
import time
from typing import Any

import cupy  # type: ignore[import-not-found]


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


def main() -> None:
    size = int(sys.argv[1])
    # What the ring gives the cells beside it, for a corner of 100.
    heat = cupy.zeros((size, size))
    heat[:, 0] += 100 * cupy.arange(1, size + 1) / size
    heat[-1] += 100 * cupy.arange(size, 0, -1) / size
    u = cupy.pad(solve(heat), 1)
    residual = float(abs(heat + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]).max())
    if not residual < 1e-8:
        sys.exit(f"the answer leaves a residual of {residual}")
    start = time.perf_counter()
    solve(heat)
    cupy.cuda.Device().synchronize()
    print(size * size / 1e6 / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
