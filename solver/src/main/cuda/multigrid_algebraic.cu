// The algebraic levels: their set-up, as in Splitting.java and Interpolation.java, and a cycle's passes, as in SparseLoops.java.

#include "fingerprint.h"
#include "multigrid.h"
#include "sparse_rows.h"

namespace multigrid {

constexpr int GROUND_POINT = 0, FINE = -1, UNDECIDED = -2;

struct FinestPoints {
  Box own;
  int top, bottom, left, right;

  __device__ __forceinline__ int columns() const { return own.right - own.left; }
  __device__ __forceinline__ int count() const { return (own.bottom - own.top) * columns(); }
  __device__ __forceinline__ int rowOf(int point) const { return own.top + (point - 1) / columns(); }
  __device__ __forceinline__ int columnOf(int point) const { return own.left + (point - 1) % columns(); }
  __device__ __forceinline__ double* in(const Patch& patch, int point) const { return patch.stored(rowOf(point), columnOf(point)); }
};

struct Splitting {
  SparseRows links;
  double *thresholds, *priorities, *numbers;

  __device__ __forceinline__ bool isStrong(int point, int link) const { return links.values[link] >= thresholds[point]; }
  __device__ __forceinline__ bool isCoarse(int point) const { return numbers[point] >= 0; }
  __device__ __forceinline__ int number(int point) const { return static_cast<int>(numbers[point]); }
};

template <typename Visit>
__device__ __forceinline__ void forEach(const SparseRows& matrix, int row, Visit visit) {
  const Entries some = matrix.entries[row];
#pragma unroll 1
  for (int at = some.first; at < some.end; at++) visit(matrix.columns[at], at);
}

__device__ __forceinline__ void addTimes(const SparseRows& from, int point, double factor, int skipped, RowBuilder& row) {
  forEach(from, point, [&](int column, int at) {
    if (column != skipped) row.add(column, factor * from.values[at]);
  });
}

// Adds a row's terms in order. Four entries are loaded at once, since each read of the vector waits for its column.
template <typename Term>
__device__ __forceinline__ double sumOfRow(const SparseRows& matrix, int row, const double* vector, double sum, Term term) {
  constexpr int AT_ONCE = 4;
  const Entries some = matrix.entries[row];
#pragma unroll 1
  for (int first = some.first; first < some.end; first += AT_ONCE) {
    double terms[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++) {
      const int at = min(first + i, some.end - 1);
      terms[i] = term(__ldg(matrix.values + at), __ldg(vector + matrix.columns[at]));
    }
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++) sum = first + i < some.end ? sum + terms[i] : sum;
  }
  return sum;
}

__device__ __forceinline__ double inflow(const SparseRows& links, int point, const double* u) {
  const double own = u[point];
  return sumOfRow(links, point, u, 0, [own](double link, double other) { return link * (other - own); });
}

}  // namespace multigrid

extern "C" __global__ void multigrid_algebraic_finest_links(multigrid::Building building, multigrid::FinestPoints cells, multigrid::Patch stencil) {
  using namespace multigrid;
  building.run([&](int point, RowBuilder& entries) {
    if (point == GROUND_POINT) return;
    const int row = cells.rowOf(point), column = cells.columnOf(point), down = row - cells.own.top, across = column - cells.own.left;
    const auto beyond = [](int first, int along) { return first == GROUND_POINT ? GROUND_POINT : first + along; };
    const auto link = [&](int other, const double* conductance) {
      if (*conductance > 0) entries.add(other, *conductance);
    };
    link(down > 0 ? point - cells.columns() : beyond(cells.top, across), stencil.at(SOUTH, row - 1, column));
    link(across > 0 ? point - 1 : beyond(cells.left, down), stencil.at(EAST, row, column - 1));
    link(column < cells.own.right - 1 ? point + 1 : beyond(cells.right, down), stencil.at(EAST, row, column));
    link(row < cells.own.bottom - 1 ? point + cells.columns() : beyond(cells.bottom, across), stencil.at(SOUTH, row, column));
  });
}

extern "C" __global__ void multigrid_algebraic_select(multigrid::Building building, multigrid::SparseRows matrix, const int* rows) {
  using namespace multigrid;
  building.run([&](int row, RowBuilder& entries) { forEach(matrix, rows[row], [&](int column, int at) { entries.set(column, matrix.values[at]); }); });
}

extern "C" __global__ void multigrid_algebraic_seed(multigrid::FinestPoints cells, int wholeColumns, double* seeds) {
  const int point = static_cast<int>(threadNumber()) + 1;
  if (point <= cells.count()) seeds[point] = static_cast<double>(static_cast<long long>(cells.rowOf(point)) * wholeColumns + cells.columnOf(point));
}

extern "C" __global__ void multigrid_algebraic_weigh(int size, multigrid::Splitting split, double strength, double* scales) {
  const int point = static_cast<int>(threadNumber());
  if (point >= size) return;
  double strongest = 0x1p-1022, sum = 0;
  multigrid::forEach(split.links, point, [&](int, int at) {
    const double link = split.links.values[at];
    strongest = link > strongest ? link : strongest;
    sum += link > 0 ? link : 0;
  });
  split.thresholds[point] = strength * strongest;
  scales[point] = sum > 0 ? 1 / sum : 0;
}

extern "C" __global__ void multigrid_algebraic_prioritise(int size, multigrid::Splitting split, const double* seeds) {
  using namespace multigrid;
  const int point = static_cast<int>(threadNumber());
  if (point >= size) return;
  int dependents = 0;
  forEach(split.links, point, [&](int other, int at) { dependents += other != GROUND_POINT && split.links.values[at] >= split.thresholds[other]; });
  const double fraction = static_cast<double>(fingerprintTerm(__double_as_longlong(seeds[point]), 1) >> 11) * 0x1p-53;
  split.priorities[point] = point == GROUND_POINT ? 0x1p32 : dependents + fraction;
  split.numbers[point] = point == GROUND_POINT ? GROUND_POINT : UNDECIDED;
}

// Sets *waiting if a point is left undecided.
extern "C" __global__ void multigrid_algebraic_decide(int own, multigrid::Splitting split, long long* waiting) {
  using namespace multigrid;
  const int point = static_cast<int>(threadNumber()) + 1;
  volatile double* numbers = split.numbers;
  bool waits = false, isFine = false;
  if (point <= own && numbers[point] == UNDECIDED) {
    forEach(split.links, point, [&](int other, int at) {
      if (split.isStrong(point, at) && split.priorities[other] > split.priorities[point]) {
        const double number = numbers[other];
        isFine |= number >= 0, waits |= number == UNDECIDED;
      }
    });
    if (isFine || !waits) numbers[point] = isFine ? FINE : 0;
  }
  if (__syncthreads_or(waits && !isFine) && threadIdx.x == 0) *waiting = 1;
}

extern "C" __global__ void multigrid_algebraic_number(int own, double* numbers, double* origins, long long* taken) {
  const int point = static_cast<int>(threadNumber()) + 1;
  const bool isCoarse = point <= own && numbers[point] != multigrid::FINE;
  const long long number = multigrid::reserve(isCoarse, taken) + 1;
  if (isCoarse) numbers[point] = static_cast<double>(number), origins[number] = point;
}

extern "C" __global__ void multigrid_algebraic_direct(multigrid::Building building, multigrid::Splitting split) {
  using namespace multigrid;
  building.run([&](int point, RowBuilder& row) {
    if (split.isCoarse(point)) return;
    forEach(split.links, point, [&](int other, int at) {
      if (split.isStrong(point, at) && split.isCoarse(other)) row.add(split.number(other), split.links.values[at]);
    });
  });
}

extern "C" __global__ void multigrid_algebraic_weights(multigrid::Building building, multigrid::Splitting split, multigrid::SparseRows direct, double leastWeight) {
  using namespace multigrid;
  building.run([&](int point, RowBuilder& row) {
    if (split.isCoarse(point)) return row.add(split.number(point), 1);
    forEach(split.links, point, [&](int other, int at) {
      if (!split.isStrong(point, at)) return;
      const double link = split.links.values[at];
      if (split.isCoarse(other)) return row.add(split.number(other), link);
      double all = link;
      forEach(direct, other, [&](int, int next) { all += direct.values[next]; });
      addTimes(direct, other, link / all, -1, row);
    });
    row.normalise(leastWeight);
  });
}

extern "C" __global__ void multigrid_algebraic_transposed(multigrid::Building building, multigrid::SparseRows links, multigrid::SparseRows direct, multigrid::SparseRows weights,
                                                          const double* origins) {
  using namespace multigrid;
  building.run([&](int coarse, RowBuilder& row) {
    const int origin = static_cast<int>(origins[coarse]);
    const auto take = [&](int point, int) {
      const int at = weights.find(point, coarse);
      if (at >= 0) row.set(point, weights.values[at]);
    };
    row.set(origin, 1);
    forEach(links, origin, [&](int near, int at) {
      if (direct.find(near, coarse) >= 0) take(near, at), forEach(links, near, take);
    });
  });
}

extern "C" __global__ void multigrid_algebraic_coarse_links(multigrid::Building building, multigrid::SparseRows links, multigrid::SparseRows weights, multigrid::SparseRows restriction) {
  using namespace multigrid;
  building.run([&](int coarse, RowBuilder& row) {
    forEach(restriction, coarse, [&](int point, int share) {
      double all = 0;
      forEach(links, point, [&](int other, int at) {
        const double link = restriction.values[share] * links.values[at];
        all += link;
        addTimes(weights, other, link, coarse, row);
      });
      addTimes(weights, point, -all, coarse, row);
    });
  });
}

extern "C" __global__ void multigrid_algebraic_load(multigrid::FinestPoints cells, multigrid::Patch from, double* to) {
  const int point = static_cast<int>(threadNumber()) + 1;
  if (point <= cells.count()) to[point] = *cells.in(from, point);
}

// A thread takes many points, since each warp ends in atomic sums.
extern "C" __global__ void multigrid_algebraic_store(multigrid::FinestPoints cells, multigrid::SparseRows links, const double* rhs, const double* solution,
                                                     multigrid::Patch to, multigrid::SumOfAll* products) {
  using namespace multigrid;
  ReproducibleSum withRhs, withInflow;
  for (int point = static_cast<int>(threadNumber()) + 1; point <= cells.count(); point += gridDim.x * blockDim.x) {
    const double z = solution[point];
    withRhs.add(make_double2(z * rhs[point], 0));
    withInflow.add(make_double2(z * inflow(links, point, solution), 0));
    *cells.in(to, point) = z;
  }
  withRhs.addTo(products), withInflow.addTo(products + 1);
}

extern "C" __global__ void multigrid_algebraic_relax_from_zero(int size, const double* scales, double damping, const double* rhs, double* out) {
  const int point = static_cast<int>(threadNumber());
  if (point < size) out[point] = damping * scales[point] * rhs[point];
}

extern "C" __global__ void multigrid_algebraic_relax(int size, multigrid::SparseRows links, const double* scales, double damping, const double* rhs, const double* in, double* out) {
  const int point = static_cast<int>(threadNumber());
  if (point < size) out[point] = in[point] + damping * scales[point] * (rhs[point] + multigrid::inflow(links, point, in));
}

extern "C" __global__ void multigrid_algebraic_residual(int size, multigrid::SparseRows links, const double* rhs, const double* in, double* out) {
  const int point = static_cast<int>(threadNumber());
  if (point < size) out[point] = rhs[point] + multigrid::inflow(links, point, in);
}

extern "C" __global__ void multigrid_algebraic_multiply(int rows, multigrid::SparseRows matrix, const double* in, double* out, int adds) {
  const int row = static_cast<int>(threadNumber());
  if (row < rows) out[row] = multigrid::sumOfRow(matrix, row, in, adds ? out[row] : 0, [](double weight, double value) { return weight * value; });
}
