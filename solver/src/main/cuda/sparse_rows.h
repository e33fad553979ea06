// Sparse matrices, and how a kernel makes one with a thread for each row, as RowBuilder.java does.

#pragma once

#include "warp.h"

namespace multigrid {

// A block's threads, in every kernel that makes rows or calls reserve().
constexpr int ROW_THREADS = 256;

struct alignas(8) Entries {
  int first, end;
};

// Rows lie in any order, and may have gaps between them.
struct SparseRows {
  Entries* entries;
  int* columns;
  double* values;

  __device__ __forceinline__ int find(int row, int column) const {
    const Entries some = entries[row];
    for (int at = some.first; at < some.end; at++) {
      if (columns[at] == column) return at;
    }
    return -1;
  }
};

// Takes so many of a sequence whose length is *taken, and returns the first. All of a block's threads must call it, once. They get theirs in order.
__device__ __forceinline__ long long reserve(int count, long long* taken) {
  __shared__ long long firsts[ROW_THREADS / 32];
  long long upToMine = count;
  for (int by = 1; by < 32; by *= 2) {
    const long long before = __shfl_up_sync(WHOLE_WARP, upToMine, by);
    if (laneNumber() >= by) upToMine += before;
  }
  if (laneNumber() == 31) firsts[threadIdx.x / 32] = upToMine;
  __syncthreads();
  if (threadIdx.x == 0) {
    long long all = 0;
    for (long long ofWarp : firsts) all += ofWarp;
    long long first = atomicAdd(reinterpret_cast<unsigned long long*>(taken), static_cast<unsigned long long>(all));
    for (long long& ofWarp : firsts) first += ofWarp, ofWarp = first - ofWarp;
  }
  __syncthreads();
  return firsts[threadIdx.x / 32] + upToMine - count;
}

// Past its room it only counts, and then has at least the row's length.
struct RowBuilder {
  int* columns;
  double* values;
  int room, count = 0;

  __device__ __forceinline__ bool isWhole() const { return count <= room; }

  __device__ __forceinline__ void add(int column, double value) {
    const int at = place(column);
    if (at < room) values[at] += value;
  }

  __device__ __forceinline__ void set(int column, double value) {
    const int at = place(column);
    if (at < room) values[at] = value;
  }

  __device__ __forceinline__ int place(int column) {
    // With no early way out, a warp's lanes stay in step.
    int found = -1;
#pragma unroll 4
    for (int at = 0; at < min(count, room); at++) found = columns[at] == column ? at : found;
    if (found >= 0) return found;
    if (count < room) columns[count] = column, values[count] = 0;
    return count++;
  }

  __device__ __forceinline__ void normalise(double leastShare) {
    if (!isWhole()) return;
    double largest = 0, sum = 0;
    for (int at = 0; at < count; at++) largest = values[at] > largest ? values[at] : largest;
    int kept = 0;
    for (int at = 0; at < count; at++) {
      if (values[at] >= leastShare * largest) sum += values[at], columns[kept] = columns[at], values[kept++] = values[at];
    }
    count = kept;
#pragma unroll 1
    for (int at = 0; at < count; at++) values[at] /= sum;
  }
};

// *taken gets the entries in all. If that is more than the room in `out`, the kernel must run again with more.
struct Building {
  SparseRows out;
  long long *taken, room;
  // Rows up to this long are made in a thread's own memory. A longer one is first only counted, and then made in its place.
  int rows, shortRow;

  template <typename Rule>
  __device__ __forceinline__ void run(Rule rule) const {
    constexpr int LONGEST_SHORT_ROW = 48;
    int columns[LONGEST_SHORT_ROW];
    double values[LONGEST_SHORT_ROW];
    const int row = static_cast<int>(threadNumber());
    RowBuilder builder{columns, values, min(shortRow, LONGEST_SHORT_ROW)};
    if (row < rows) rule(row, builder);
    const long long first = reserve(builder.count, taken);
    if (row >= rows || first + builder.count > room) return;
    int count = builder.count;
    if (builder.isWhole()) {
#pragma unroll 1
      for (int at = 0; at < count; at++) out.columns[first + at] = columns[at], out.values[first + at] = values[at];
    } else {
      RowBuilder inPlace{out.columns + first, out.values + first, count};
      rule(row, inPlace);
      count = inPlace.count;
    }
    out.entries[row] = {static_cast<int>(first), static_cast<int>(first + count)};
  }
};

}  // namespace multigrid
