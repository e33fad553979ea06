/* The plate's steady state by hypre's PFMG, in row blocks. It is told the fewest iterations that bring the true error
 * under ERROR, and prints the millions of unknowns a second, set-up included, of the fastest of its usual settings. */
#include <HYPRE_struct_ls.h>
#include <math.h>
#include <mpi.h>

#include "plate.h"

enum { PLENTY = 40 };

struct settings {
  int under_cg, five_point_levels;
};

static HYPRE_Int low[2], high[2];
static HYPRE_StructMatrix matrix;
static HYPRE_StructVector rhs, solution;
static long cells;

static HYPRE_StructVector vector_of(HYPRE_StructGrid grid, double *values) {
  HYPRE_StructVector vector;
  HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &vector);
  HYPRE_StructVectorInitialize(vector);
  HYPRE_StructVectorSetBoxValues(vector, low, high, values);
  HYPRE_StructVectorAssemble(vector);
  return vector;
}

static void pose(int n) {
  HYPRE_Int offsets[5][2] = {{0, 0}, {-1, 0}, {0, -1}, {1, 0}, {0, 1}}, stored[3] = {0, 1, 2};
  HYPRE_StructGrid grid;
  HYPRE_StructGridCreate(MPI_COMM_WORLD, 2, &grid);
  HYPRE_StructGridSetExtents(grid, low, high);
  HYPRE_StructGridAssemble(grid);
  HYPRE_StructStencil stencil;
  HYPRE_StructStencilCreate(2, 3, &stencil);
  for (int entry = 0; entry < 3; entry++) HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);

  const struct plate plate = {n, n, 0};
  double *u = plate_allocate(plate), *entries = calloc(3 * cells, sizeof(double)), *values = calloc(cells, sizeof(double));
  for (long cell = 0; cell < cells; cell++) {
    const long i = low[1] + cell / n, j = 1 + cell % n;
    entries[3 * cell] = 4;
    for (int entry = 1; entry < 5; entry++) {
      const long row = i + offsets[entry][1], column = j + offsets[entry][0];
      if (row < 1 || row > n || column < 1 || column > n) values[cell] += u[row * (n + 2) + column];
      else if (entry < 3) entries[3 * cell + entry] = -1;
    }
  }
  HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &matrix);
  HYPRE_StructMatrixSetSymmetric(matrix, 1);
  HYPRE_StructMatrixInitialize(matrix);
  HYPRE_StructMatrixSetBoxValues(matrix, low, high, 3, stored, entries);
  HYPRE_StructMatrixAssemble(matrix);
  rhs = vector_of(grid, values);
  solution = vector_of(grid, values);
  free(u), free(entries), free(values);
}

/* Returns the seconds. */
static double solve(struct settings settings, int iterations, double *result) {
  HYPRE_StructVectorSetConstantValues(solution, 0.5);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  HYPRE_StructSolver pfmg, cg;
  HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
  HYPRE_StructPFMGSetTol(pfmg, 0);
  HYPRE_StructPFMGSetMaxIter(pfmg, settings.under_cg ? 1 : iterations);
  HYPRE_StructPFMGSetRAPType(pfmg, settings.five_point_levels);
  /* Red-black needs five points, and under CG it must be symmetric. The other is weighted Jacobi. */
  HYPRE_StructPFMGSetRelaxType(pfmg, !settings.five_point_levels ? 1 : settings.under_cg ? 2 : 3);
  if (settings.under_cg) {
    HYPRE_StructPFMGSetZeroGuess(pfmg);
    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &cg);
    HYPRE_StructPCGSetTol(cg, 0);
    HYPRE_StructPCGSetMaxIter(cg, iterations);
    HYPRE_StructPCGSetPrecond(cg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
    HYPRE_StructPCGSetup(cg, matrix, rhs, solution);
    HYPRE_StructPCGSolve(cg, matrix, rhs, solution);
  } else {
    HYPRE_StructPFMGSetup(pfmg, matrix, rhs, solution);
    HYPRE_StructPFMGSolve(pfmg, matrix, rhs, solution);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  const double seconds = MPI_Wtime() - start;
  if (settings.under_cg) HYPRE_StructPCGDestroy(cg);
  HYPRE_StructPFMGDestroy(pfmg);
  HYPRE_StructVectorGetBoxValues(solution, low, high, result);
  return seconds;
}

static double largest_difference(const double *a, const double *b) {
  double largest = 0;
  for (long cell = 0; cell < cells; cell++) largest = fmax(largest, fabs(a[cell] - b[cell]));
  MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return largest;
}

int main(int argc, char **argv) {
  if (argc != 3 || atoi(argv[1]) < 1 || !(atof(argv[2]) > 0)) {
    fprintf(stderr, "usage: %s N ERROR\n", argv[0]);
    return 2;
  }
  const int n = atoi(argv[1]);
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  HYPRE_Init();
  low[0] = 1, high[0] = n;
  low[1] = 1 + (long)n * rank / ranks, high[1] = (long)n * (rank + 1) / ranks;
  cells = (long)n * (high[1] - low[1] + 1);
  pose(n);

  double *exact = malloc(cells * sizeof(double)), *result = malloc(cells * sizeof(double)), best = INFINITY;
  solve((struct settings){1, 0}, PLENTY, exact);
  for (int variant = 0; variant < 4; variant++) {
    const struct settings settings = {variant / 2, variant % 2};
    for (int too_few = 0, enough = PLENTY + 1; enough - too_few > 1;) {
      const int iterations = (too_few + enough) / 2;
      const double seconds = solve(settings, iterations, result);
      if (largest_difference(result, exact) <= atof(argv[2])) enough = iterations, best = fmin(best, seconds);
      else too_few = iterations;
    }
  }
  if (rank == 0) printf("%g\n", 1e-6 * n * n / best);
  HYPRE_Finalize();
  MPI_Finalize();
}
