// The kernels of DeviceField.java and DeviceSpace.java. Pitches and offsets are in bytes.

#include "fingerprint.h"
#include "warp.h"

struct MovedBox {
  long long inField, inPacked, planes, rows, rowWords;
};

// Packs or unpacks box blockIdx.y, 32 bits at a time.
extern "C" __global__ void move_boxes(char* field, long long rowPitch, long long planePitch, char* packed,
                                      const MovedBox* boxes, int pack) {
  const MovedBox box = boxes[blockIdx.y];
  const long long words = box.planes * box.rows * box.rowWords;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < words; i += gridDim.x * blockDim.x) {
    const long long row = i / box.rowWords;
    char* rowStart = field + box.inField + row / box.rows * planePitch + row % box.rows * rowPitch;
    unsigned& cell = reinterpret_cast<unsigned*>(rowStart)[i % box.rowWords];
    unsigned& word = reinterpret_cast<unsigned*>(packed + box.inPacked)[i];
    if (pack) {
      word = cell;
    } else {
      cell = word;
    }
  }
}

// Packs or unpacks the listed doubles of each of an array's components, which are `stride` doubles apart.
extern "C" __global__ void move_listed(double* array, int components, long long stride, const int* indexes, int count,
                                       double* packed, int pack) {
  const long long i = blockIdx.x * blockDim.x + threadIdx.x;
  const int index = i < count ? indexes[i] : -1;
  for (int part = 0; part < components && index >= 0; part++) {
    if (pack) {
      packed[i * components + part] = array[part * stride + index];
    } else {
      array[part * stride + index] = packed[i * components + part];
    }
  }
}

// Adds a box's share of the fingerprint to *sum. Its first cell is number `firstIndex` of an interior whose planes are
// allRows x allColumns.
extern "C" __global__ void fingerprint(const char* first, int cellBytes, long long rowPitch, long long planePitch, int planes,
                                       int rows, int columns, long long firstIndex, int allRows, int allColumns,
                                       unsigned long long* sum) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long share = 0;
  for (int line = blockIdx.y; line < planes * rows && column < columns; line += gridDim.y) {
    const long long plane = line / rows, row = line % rows;
    const char* cells = first + plane * planePitch + row * rowPitch;
    const unsigned long long bits = cellBytes == 8 ? reinterpret_cast<const unsigned long long*>(cells)[column]
                                                   : reinterpret_cast<const unsigned*>(cells)[column];
    share += fingerprintTerm(bits, firstIndex + (plane * allRows + row) * allColumns + column);
  }
  share = warpSum(share);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, share);
}

// Where a bin begins, as in Bins.java.
static __device__ __forceinline__ int binStart(int bin, int bins, int cells) {
  return (static_cast<long long>(bin) * cells + bins - 1) / bins;
}

// Writes the share that some rows and columns of a picture's cells have in each bin's mean: a thread a bin.
extern "C" __global__ void bin_shares(const char* first, int cellBytes, long long pitch, int firstRow, int endRow, int firstColumn,
                                      int endColumn, int allRows, int allColumns, int binRows, int binColumns, int firstBinRow,
                                      double* shares) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = firstBinRow + blockIdx.y;
  if (x >= binColumns) return;
  const int top = binStart(y, binRows, allRows), bottom = binStart(y + 1, binRows, allRows);
  const int left = binStart(x, binColumns, allColumns), right = binStart(x + 1, binColumns, allColumns);
  const double weight = __ddiv_rn(1, __dmul_rn(bottom - top, right - left));
  double share = 0;
  for (int i = max(top, firstRow); i < min(bottom, endRow); i++) {
    const char* cells = first + (i - firstRow) * pitch;
    for (int j = max(left, firstColumn) - firstColumn; j < min(right, endColumn) - firstColumn; j++) {
      const double value = cellBytes == 8 ? reinterpret_cast<const double*>(cells)[j] : reinterpret_cast<const float*>(cells)[j];
      share = __dadd_rn(share, __dmul_rn(value, weight));
    }
  }
  shares[blockIdx.y * binColumns + x] = share;
}
