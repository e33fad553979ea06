// Sets up the levels, as in Faces.java, Stencil.java, CoarseCell.java and Coarsening.java. A thread takes one column of a
// box, and every gridDim.y-th row.

#include "multigrid.h"

namespace multigrid {

template <typename Visit>
__device__ __forceinline__ void forMyCells(const Box& box, Visit visit) {
  const int column = box.left + blockIdx.x * blockDim.x + threadIdx.x;
  for (int row = box.top + blockIdx.y; row < box.bottom && column < box.right; row += gridDim.y) visit(row, column);
}

__device__ __forceinline__ double positive(double value) { return value > 0 ? value : 0; }

// A point's conductances to its 3 x 3 neighbourhood, row by row, with its ground in the middle.
struct Links {
  double to[9], sideGround, endGround;

  __device__ __forceinline__ Links(const Patch& stencil, int row, int column) {
    const auto link = [&](int plane, int i, int j) { return plane < stencil.planes ? __ldg(stencil.at(plane, row + i, column + j)) : 0.0; };
    to[0] = link(FALLING, -1, -1), to[1] = link(SOUTH, -1, 0), to[2] = link(RISING, -1, 0);
    to[3] = link(EAST, 0, -1), to[4] = link(GROUND, 0, 0), to[5] = link(EAST, 0, 0);
    to[6] = link(RISING, 0, -1), to[7] = link(SOUTH, 0, 0), to[8] = link(FALLING, 0, 0);
    sideGround = link(SIDE_GROUND, 0, 0), endGround = to[4] - sideGround;
  }
};

struct CoarseCell {
  enum { TOP_LINK, LEFT_LINK, FALLING_LINK, RISING_LINK, RIGHT_LINK, BOTTOM_LINK, SIDE_GROUNDS, END_GROUNDS = SIDE_GROUNDS + 4, SHARES = END_GROUNDS + 4 };
  enum { SIDES = 4, ENDS, PARTS };
  enum { CENTRE = 4, SIDE_POINT = 9, END_POINT };

  const Patch& stencil;
  const int top, left;
  double weights[END_POINT + 1][PARTS] = {};
  double shares[SHARES] = {};

  __device__ __forceinline__ CoarseCell(const Patch& stencil, int row, int column) : stencil(stencil), top(2 * row - 1), left(2 * column - 1) {
    weights[SIDE_POINT][SIDES] = weights[END_POINT][ENDS] = 1;
#pragma unroll
    for (int point = 0; point < 9; point++) {
      weights[point][ENDS] = !hasRow(point);
      weights[point][SIDES] = hasRow(point) && !isInterior(point);
      if (point % 2 == 0 && point != CENTRE) weights[point][corner(point)] = isInterior(point);
    }
    weighBetween(1, 1), weighBetween(7, 1), weighBetween(3, 3), weighBetween(5, 3);
    weighCentre();
    share(0), share(1), share(3), share(4);
  }

  __device__ __forceinline__ static int corner(int point) { return point / 6 * 2 + point % 3 / 2; }
  __device__ __forceinline__ bool hasRow(int point) const { return top + point / 3 >= 1 && top + point / 3 <= stencil.rows.cells; }
  __device__ __forceinline__ bool isInterior(int point) const { return hasRow(point) && left + point % 3 >= 1 && left + point % 3 <= stencil.columns; }
  __device__ __forceinline__ Links linksOf(int point) const { return Links(stencil, top + point / 3, left + point % 3); }

  __device__ __forceinline__ void weighBetween(int point, int step) {
    if (!isInterior(point)) return;
    const Links links = linksOf(point);
    const int across = 4 - step, fixed = step == 1 ? SIDES : ENDS;
    double before = positive(links.to[CENTRE - step] + (links.to[CENTRE - step - across] + links.to[CENTRE - step + across]));
    double after = positive(links.to[CENTRE + step] + (links.to[CENTRE + step - across] + links.to[CENTRE + step + across]));
    const double ground = positive(step == 1 ? links.sideGround : links.endGround);
    if (before + after + ground == 0) before = 1, after = isInterior(point + step);
    const double sum = before + after + ground, ofAfter = after / sum;
    weights[point][corner(point - step)] = before / sum;
    weights[point][corner(point + step)] = isInterior(point + step) ? ofAfter : 0;
    weights[point][fixed] = ground / sum + (isInterior(point + step) ? 0 : ofAfter);
  }

  __device__ __forceinline__ void weighCentre() {
    if (!isInterior(CENTRE)) return;
    const Links links = linksOf(CENTRE);
    double diagonal = 0;
#pragma unroll
    for (int point = 0; point < 9; point++) diagonal += links.to[point];
#pragma unroll
    for (int part = 0; part < PARTS; part++) {
      double sum = part == SIDES ? links.sideGround : part == ENDS ? links.endGround : 0;
#pragma unroll
      for (int point = 0; point < 9; point++) sum += links.to[point] * weights[point][part];
      weights[CENTRE][part] = sum / diagonal;
    }
  }

  __device__ __forceinline__ void share(int point) {
    const auto held = [&](int plane) { return __ldg(stencil.at(plane, top + point / 3, left + point % 3)); };
    addLink(point, point + 1, held(EAST));
    addLink(point, point + 3, held(SOUTH));
    if (stencil.planes > FALLING) {
      addLink(point, point + 4, held(FALLING));
      addLink(point + 3, point + 1, held(RISING));
      addLink(point, SIDE_POINT, held(SIDE_GROUND));
      addLink(point, END_POINT, held(GROUND) - held(SIDE_GROUND));
    }
  }

  __device__ __forceinline__ void addLink(int from, int to, double conductance) {
    if (conductance == 0) return;
    const auto drop = [&](int part) { return weights[from][part] - weights[to][part]; };
    const double a = drop(0), b = drop(1), c = drop(2), d = drop(3);
    shares[TOP_LINK] -= conductance * a * b, shares[LEFT_LINK] -= conductance * a * c, shares[FALLING_LINK] -= conductance * a * d;
    shares[RISING_LINK] -= conductance * b * c, shares[RIGHT_LINK] -= conductance * b * d, shares[BOTTOM_LINK] -= conductance * c * d;
#pragma unroll
    for (int fixed = SIDES; fixed <= ENDS; fixed++) {
      const double flow = conductance * drop(fixed);
      const int grounds = fixed == SIDES ? SIDE_GROUNDS : END_GROUNDS;
      if (flow != 0) shares[grounds] -= flow * a, shares[grounds + 1] -= flow * b, shares[grounds + 2] -= flow * c, shares[grounds + 3] -= flow * d;
    }
  }
};

// A block of threads has a coarse cell each, and its first row and column only serve the others.
constexpr int COARSENING_ROWS = 8, COARSENING_COLUMNS = 32;

}  // namespace multigrid

extern "C" __global__ void multigrid_fill_patch(multigrid::Box box, multigrid::Patch patch, double value) {
  multigrid::forMyCells(box, [&](int row, int column) { *patch.stored(row, column) = value; });
}

extern "C" __global__ void multigrid_add_patch(multigrid::Box box, multigrid::Patch from, multigrid::Patch to) {
  multigrid::forMyCells(box, [&](int row, int column) { *to.stored(row, column) += __ldg(from.stored(row, column)); });
}

// Blend.terms. The sides are the top, bottom, left and right.
extern "C" __global__ void
    multigrid_blend_terms(int rows, int columns, int fixedDown, int fixedAcross, const double* sides, double2* ofRows, double2* ofColumns) {
  const long long cell = threadNumber();
  const auto weights = [&](int fixed, int cells) {
    return fixed == 3 ? make_double2((cells - cell) / (cells + 1.0), (cell + 1) / (cells + 1.0)) : make_double2(fixed & 1, fixed >> 1);
  };
  const double *top = sides, *bottom = top + columns, *left = bottom + columns, *right = left + rows;
  if (cell < rows) {
    const double2 ends = ofRows[2 * cell] = weights(fixedDown, rows);
    const auto rest = [&](const double* side, int column) { return side[cell] - (ends.x * top[column] + ends.y * bottom[column]); };
    ofRows[2 * cell + 1] = make_double2(rest(left, 0), rest(right, columns - 1));
  }
  if (cell < columns) {
    ofColumns[2 * cell] = make_double2(top[cell], bottom[cell]);
    ofColumns[2 * cell + 1] = weights(fixedAcross, columns);
  }
}

// Blend.Terms.write.
extern "C" __global__ void multigrid_blend_sides(multigrid::Box box, multigrid::Patch field, const double2* ofRows, const double2* ofColumns) {
  multigrid::forMyCells(box, [&](int row, int column) {
    using multigrid::operator*;
    const double2 ends = __ldg(ofRows + 2 * row - 2) * __ldg(ofColumns + 2 * column - 2);
    const double2 sides = __ldg(ofRows + 2 * row - 1) * __ldg(ofColumns + 2 * column - 1);
    *field.stored(row, column) = (ends.x + ends.y) + (sides.x + sides.y);
  });
}

// The box counts the rows that are stored.
extern "C" __global__ void multigrid_stretch_model(multigrid::Box box, multigrid::Patch model, multigrid::Patch patch) {
  const multigrid::Stretch down = {patch.rows.modelCells, model.rows.cells}, across = {patch.columns, model.columns};
  multigrid::forMyCells(box, [&](int row, int column) {
    for (int plane = 0; plane < patch.planes; plane++) {
      *patch.stored(row, column, plane) = *model.at(plane, down.of(row), across.of(column));
    }
  });
}

// Sets the links to the east or to the south.
extern "C" __global__ void
    multigrid_find_faces(multigrid::Box box, multigrid::Patch stencil, int plane, multigrid::Patch conductivity, double unit) {
  const int down = plane == multigrid::SOUTH;
  multigrid::forMyCells(box, [&](int row, int column) {
    const double a = unit * *conductivity.at(0, row, column), b = unit * *conductivity.at(0, row + down, column + 1 - down);
    *stencil.at(plane, row, column) = 2 * (a * b) / (a + b);
  });
}

extern "C" __global__ void multigrid_find_scales(multigrid::Box box, multigrid::Patch stencil) {
  using namespace multigrid;
  forMyCells(box, [&](int row, int column) {
    const Links links(stencil, row, column);
    const auto opposite = [&](int point) { return positive(links.to[point]) + positive(links.to[8 - point]); };
    *stencil.at(SCALE, row, column) = 1 / (opposite(3) + opposite(1) + opposite(0) + opposite(2) + positive(links.to[4]));
  });
}

// Finds the weights in a box of the coarse level, and the links of those of its points that are `mine`.
extern "C" __global__ void __launch_bounds__(multigrid::COARSENING_ROWS * multigrid::COARSENING_COLUMNS)
    multigrid_coarsen(multigrid::Box box, multigrid::Box mine, multigrid::Patch fine, multigrid::Patch weights,
                      multigrid::Patch coarse) {
  using namespace multigrid;
  using Cell = CoarseCell;
  __shared__ double shares[Cell::SHARES][COARSENING_ROWS][COARSENING_COLUMNS];
  const int x = threadIdx.x, y = threadIdx.y, column = box.left - 1 + blockIdx.x * (COARSENING_COLUMNS - 1) + x;
  for (int first = box.top - 1 + blockIdx.y * (COARSENING_ROWS - 1); first < box.bottom - 1; first += gridDim.y * (COARSENING_ROWS - 1)) {
    const int row = first + y;
    if (row < box.bottom && column < box.right) {
      const Cell cell(fine, row, column);
#pragma unroll
      for (int share = 0; share < Cell::SHARES; share++) shares[share][y][x] = cell.shares[share];
      if (x > 0 && y > 0) {
        const auto weight = [&](int plane) -> double& { return *weights.at(plane, row, column); };
        weight(LEFT) = cell.weights[1][0], weight(RIGHT) = cell.weights[1][1];
        weight(ABOVE) = cell.weights[3][0], weight(BELOW) = cell.weights[3][2];
#pragma unroll
        for (int corner = 0; corner < 4; corner++) weight(CORNERS + corner) = cell.weights[Cell::CENTRE][corner];
      }
    }
    __syncthreads();
    if (x > 0 && y > 0 && mine.has(row, column)) {
      const auto link = [&](int plane) -> double& { return *coarse.at(plane, row, column); };
      const auto ground = [&](int at) { return (shares[at + 3][y - 1][x - 1] + shares[at + 2][y - 1][x]) + (shares[at + 1][y][x - 1] + shares[at][y][x]); };
      link(EAST) = shares[Cell::BOTTOM_LINK][y - 1][x] + shares[Cell::TOP_LINK][y][x];
      link(SOUTH) = shares[Cell::RIGHT_LINK][y][x - 1] + shares[Cell::LEFT_LINK][y][x];
      link(FALLING) = shares[Cell::FALLING_LINK][y][x];
      link(RISING) = shares[Cell::RISING_LINK][y][x];
      link(SIDE_GROUND) = ground(Cell::SIDE_GROUNDS);
      link(GROUND) = ground(Cell::SIDE_GROUNDS) + ground(Cell::END_GROUNDS);
    }
    __syncthreads();
  }
}
