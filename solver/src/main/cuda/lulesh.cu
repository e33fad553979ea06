// LULESH's cycle, with a thread for each element or node. Hexahedron.java and Material.java explain the method.
// They have the same operations in the same order, and must keep them: both give the same bits.

#include "warp.h"

namespace lulesh {

constexpr int THREADS = 128;
// Blocks on a multiprocessor: the more there are, the fewer registers each thread gets.
constexpr int FORCE_BLOCKS = 4, MOTION_BLOCKS = 4, MATERIAL_BLOCKS = 8;
constexpr double THIRD = 1.0 / 3, TINY = 1e-36, NO_LIMIT = 1e20;

#define INLINE static __device__ __forceinline__

struct Vec {
  double x, y, z;
};

INLINE Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE Vec operator*(Vec a, double by) { return {a.x * by, a.y * by, a.z * by}; }
INLINE double plusProduct(double to, double a, double b) { return __fma_rn(a, b, to); }
INLINE double minusProduct(double from, double a, double b) { return __fma_rn(-a, b, from); }
INLINE Vec plusProduct(Vec to, Vec a, double b) {
  return {plusProduct(to.x, a.x, b), plusProduct(to.y, a.y, b), plusProduct(to.z, a.z, b)};
}
INLINE double dot(Vec a, Vec b) { return plusProduct(plusProduct(a.x * b.x, a.y, b.y), a.z, b.z); }
INLINE Vec cross(Vec a, Vec b) {
  return {minusProduct(a.y * b.z, a.z, b.y), minusProduct(a.z * b.x, a.x, b.z), minusProduct(a.x * b.y, a.y, b.x)};
}
INLINE double least(double a, double b) { return a < b ? a : b; }
INLINE double most(double a, double b) { return a < b ? b : a; }
INLINE double cut(double value, double below) { return __builtin_fabs(value) < below ? 0 : value; }

// By columns.
struct Matrix {
  Vec x, y, z;
};

INLINE Matrix outer(Vec a, Vec b) { return {a * b.x, a * b.y, a * b.z}; }
INLINE Matrix plusOuter(Matrix m, Vec a, Vec b) { return {plusProduct(m.x, a, b.x), plusProduct(m.y, a, b.y), plusProduct(m.z, a, b.z)}; }
INLINE Vec plusProduct(Vec to, Matrix m, Vec v) { return plusProduct(plusProduct(plusProduct(to, m.x, v.x), m.y, v.y), m.z, v.z); }

// Clock.java's record.
struct Clock {
  double time, step, courant, hydro;
  long long cycle, fault;
};

enum Fault { VOLUME, VISCOSITY };

INLINE void report(Clock* clock, Fault fault, int element) {
  atomicMin(reinterpret_cast<unsigned long long*>(&clock->fault), static_cast<unsigned long long>(2 * clock->cycle + fault) << 32 | element);
}

// Clock.next.
INLINE void advance(Clock& clock) {
  double step = clock.step;
  if (clock.cycle > 0) {
    double limit = clock.courant < NO_LIMIT ? clock.courant / 2 : NO_LIMIT;
    if (clock.hydro < limit) limit = clock.hydro * 2 / 3;
    const double growth = limit / step;
    step = least(growth > 1.2 ? step * 1.2 : growth < 1 || growth >= 1.1 ? limit : step, 0.01);
  }
  const double left = 0.01 - clock.time;
  step = left > step && left < 4 * step / 3 ? 2 * step / 3 : least(left, step);
  clock.time += step;
  clock.step = step;
  clock.courant = clock.hydro = NO_LIMIT;
  clock.cycle++;
}

INLINE void loadModes(const int (&nodes)[8], const double* __restrict__ x, const double* __restrict__ y,
                      const double* __restrict__ z, Vec (&m)[8]) {
#pragma unroll
  for (int corner = 0; corner < 8; corner++) m[corner] = {x[nodes[corner]], y[nodes[corner]], z[nodes[corner]]};
#pragma unroll
  for (int bit = 1; bit < 8; bit *= 2) {
#pragma unroll
    for (int low = 0; low < 8; low++) {
      if (low & bit) continue;
      const Vec a = m[low], b = m[low | bit];
      m[low] = a + b;
      m[low | bit] = b - a;
    }
  }
}

// Too few warps fit to hide the wait for memory, so each asks for what one will need that starts this many elements later.
constexpr int AHEAD = 32768;

INLINE void prefetchCorners(int count, long long slots, const int* corners, int e) {
  if (e + AHEAD < count && laneNumber() < 8) prefetch(corners + laneNumber() * slots + e + AHEAD);
}

// The bit of the axis that comes so many after this one.
INLINE int after(int axis, int by) { return 1 << (axis + by) % 3; }

INLINE double inverseCubeRoot(double value) {
  double y = __hiloint2double(0x553ef0ff - __double2hiint(value) / 3, 0);
#pragma unroll
  for (int i = 0; i < 4; i++) y = plusProduct(y, y * THIRD, minusProduct(1, value * y, y * y));
  return y;
}

#define NODE_ARRAYS(access)                                                                                       \
  access double *__restrict__ px, access double *__restrict__ py, access double *__restrict__ pz,                  \
      access double *__restrict__ vx, access double *__restrict__ vy, access double *__restrict__ vz

// Nodes are numbered much as elements are. If they were not, this would only be wasted.
INLINE void prefetchNodes(int count, int node, NODE_ARRAYS(const)) {
  const int later = min(node + AHEAD, count);
  prefetch(px + later), prefetch(py + later), prefetch(pz + later), prefetch(vx + later), prefetch(vy + later), prefetch(vz + later);
}

INLINE Vec ofLaneBefore(Vec v) {
  return {__shfl_up_sync(WHOLE_WARP, v.x, 1), __shfl_up_sync(WHOLE_WARP, v.y, 1), __shfl_up_sync(WHOLE_WARP, v.z, 1)};
}

// `oddSlots` is as in ForceSlots.java.
extern "C" __global__ void __launch_bounds__(THREADS, FORCE_BLOCKS)
    lulesh_forces(int count, long long slots, const int* __restrict__ corners, NODE_ARRAYS(const),
                  const double* __restrict__ pressure, const double* __restrict__ viscosity, const double* __restrict__ sound,
                  const double* __restrict__ relative, const double* __restrict__ masses, const int* __restrict__ oddSlots,
                  double* __restrict__ forces, Clock* clock) {
  // Lanes past the end stay for the shuffles.
  const int e = min(static_cast<int>(threadNumber()), count - 1), oddSlot = oddSlots[e];
  int nodes[8];
#pragma unroll
  for (int corner = 0; corner < 8; corner++) nodes[corner] = corners[corner * slots + e];
  prefetchNodes(count, nodes[7], px, py, pz, vx, vy, vz);
  const double mass = masses[e], volume = mass * relative[e];
  const double push = (pressure[e] + viscosity[e]) * (1.0 / 64);
  const double stiffness = -0.03 * sound[e] * mass * inverseCubeRoot(volume);
  const double scale = (-1.0 / 64) / volume;
  Vec x[8], u[8], slope[8], f[8];
  loadModes(nodes, px, py, pz, x);
  loadModes(nodes, vx, vy, vz, u);
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    const int i = after(axis, 0), j = after(axis, 1), k = after(axis, 2);
    const Vec flat = cross(x[j], x[k]), warp = cross(x[i | j], x[i | k]);
    slope[i] = plusProduct(flat, warp, THIRD);
    slope[j | k] = (cross(x[i | j], x[j]) + cross(x[k], x[i | k])) * THIRD;
    f[i] = (flat + warp) * push;
  }
  Matrix gradient = outer(u[1], slope[1]);
#pragma unroll
  for (int mode = 2; mode < 7; mode++) gradient = plusOuter(gradient, u[mode], slope[mode]);
  gradient = {gradient.x * scale, gradient.y * scale, gradient.z * scale};
  const int hourglass[4] = {3, 5, 6, 7};
#pragma unroll
  for (int mode : hourglass) f[mode] = plusProduct(u[mode], gradient, x[mode]) * stiffness;
  Matrix moment = outer(f[3], x[3]);
#pragma unroll
  for (int mode = 5; mode < 8; mode++) moment = plusOuter(moment, f[mode], x[mode]);
  moment = {moment.x * scale, moment.y * scale, moment.z * scale};
#pragma unroll
  for (int mode = 1; mode < 7; mode++) f[mode] = plusProduct(f[mode], moment, slope[mode]);
  f[0] = {0, 0, 0};
#pragma unroll
  for (int bit = 1; bit < 8; bit *= 2) {
#pragma unroll
    for (int low = 0; low < 8; low++) {
      if (low & bit) continue;
      const Vec a = f[low], b = f[low | bit];
      f[low] = a - b;
      f[low | bit] = a + b;
    }
  }
  const auto store = [&](int corner, int slot, Vec force) {
    if (threadNumber() >= count) return;
    forces[corner * slots + slot] = force.x;
    forces[(8 + corner) * slots + slot] = force.y;
    forces[(16 + corner) * slots + slot] = force.z;
  };
  const bool isHanded = __ballot_sync(WHOLE_WARP, oddSlot < 0) << 1 >> laneNumber() & 1;
#pragma unroll
  for (int even = 0; even < 8; even += 2) {
    const Vec handed = ofLaneBefore(f[even + 1]);
    store(even, e, isHanded ? f[even] + handed : f[even]);
    if (oddSlot >= 0) store(even + 1, oddSlot, f[even + 1]);
  }
  // No force depends on the step, so no kernel of its own is needed for that.
  if (threadNumber() == 0) advance(*clock);
}

// As in Mesh.java.
constexpr int SHARED = 8;

extern "C" __global__ void __launch_bounds__(THREADS)
    lulesh_nodes(int count, int isBorder, long long nodeSlots, long long slots, const int* __restrict__ around, const int* __restrict__ flags,
                 const double* __restrict__ masses, const double* __restrict__ forces, NODE_ARRAYS(), const Clock* __restrict__ clock) {
  // From the end, since the forces that were written last are still in the cache.
  const int n = (gridDim.x - 1 - blockIdx.x) * THREADS + threadIdx.x;
  // A border's threads are mostly idle, and ask first. The others ask last, so that no load waits for the answer.
  if (n >= count || (isBorder && !(flags[n] & SHARED))) return;
  const auto one = [&](int corner) {
    const int at = around[corner * nodeSlots + n];
    return Vec{forces[at], forces[8 * slots + at], forces[16 * slots + at]};
  };
  const auto two = [&](int even) { return one(even) + one(even + 1); };
  const Vec force = (two(0) + two(2)) + (two(4) + two(6));
  const double step = clock->step;
  const int fixed = flags[n];
  Vec v = plusProduct({vx[n], vy[n], vz[n]}, force, step / masses[n]);
  v = {fixed & 1 ? 0 : cut(v.x, 1e-7), fixed & 2 ? 0 : cut(v.y, 1e-7), fixed & 4 ? 0 : cut(v.z, 1e-7)};
  const Vec p = plusProduct({px[n], py[n], pz[n]}, v, step);
  if (!isBorder && fixed & SHARED) return;
  vx[n] = v.x, vy[n] = v.y, vz[n] = v.z;
  px[n] = p.x, py[n] = p.y, pz[n] = p.z;
}

// MeshArrays.motion's parts. The jumps along the three axes come first.
enum Motion { RATE = 3, LENGTH };

extern "C" __global__ void __launch_bounds__(THREADS, MOTION_BLOCKS)
    lulesh_motion(int count, long long slots, const int* __restrict__ corners, NODE_ARRAYS(const), double* __restrict__ volumes,
                  double* __restrict__ gradients, double* __restrict__ motion, Clock* clock) {
  const int e = threadNumber();
  if (e >= count) return;
  prefetchCorners(count, slots, corners, e);
  int nodes[8];
#pragma unroll
  for (int corner = 0; corner < 8; corner++) nodes[corner] = corners[corner * slots + e];
  prefetchNodes(count, nodes[7], px, py, pz, vx, vy, vz);
  const double back = -0.5 * clock->step;
  Vec x[8], u[8], flat[3], half[3];
  loadModes(nodes, px, py, pz, x);
  loadModes(nodes, vx, vy, vz, u);
  double warped = 0, widest = 0;
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    const int i = after(axis, 0), j = after(axis, 1), k = after(axis, 2);
    flat[axis] = cross(x[j], x[k]);
    half[axis] = plusProduct(x[i], u[i], back);
    warped = warped + dot(x[i], cross(x[i | j], x[i | k]));
    const Vec front = cross(x[j] + x[i | j], x[k] + x[i | k]), rear = cross(x[j] - x[i | j], x[k] - x[i | k]);
    widest = most(widest, most(dot(front, front), dot(rear, rear)));
  }
  const double jacobian = dot(x[1], flat[0]), volume = plusProduct(jacobian, warped, THIRD) * (1.0 / 64);
  const double inverse = (1.0 / 64) / (volume + TINY);
  double spread = 0;
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    const Vec along = u[1 << axis];
    spread = spread + dot(along, cross(half[(axis + 1) % 3], half[(axis + 2) % 3]));
    const double gradient = dot(flat[axis], along) * inverse;
    gradients[axis * slots + e] = gradient;
    motion[axis * slots + e] =
        gradient < 0 ? gradient * (volume / __dsqrt_rn(plusProduct(TINY, dot(flat[axis], flat[axis]), 1.0 / 256))) : 0;
  }
  volumes[e] = volume;
  motion[RATE * slots + e] = spread * (1 / dot(half[0], cross(half[1], half[2])));
  motion[LENGTH * slots + e] = 16 * volume / __dsqrt_rn(widest);
  if (!(least(jacobian, volume) > 0)) report(clock, VOLUME, e);
}

INLINE double pressureOf(double energy, double factor) {
  const double pressure = factor * energy;
  return pressure < 1e-7 ? 0 : pressure;
}

INLINE double soundOf(double energy, double pressure, double volume, double factor) {
  const double square = plusProduct(energy * (2.0 / 3), volume * volume * factor, pressure);
  return 0.1111111e-36 < square ? __dsqrt_rn(square) : 0.3333333e-18;
}

INLINE double bounded(double energy) { return most(cut(energy, 1e-7), -1e15); }

// Positive doubles have the order of their bits.
INLINE void lowerTo(double* limit, double mine) {
  for (int lanes = 16; lanes > 0; lanes /= 2) mine = least(mine, __shfl_down_sync(WHOLE_WARP, mine, lanes));
  if (laneNumber() == 0 && mine < *limit) atomicMin(reinterpret_cast<unsigned long long*>(limit), __double_as_longlong(mine));
}

// `zero` is 0. The compiler cannot know, and so must make each repeat: they are the regions' extra work.
extern "C" __global__ void __launch_bounds__(THREADS, MATERIAL_BLOCKS)
    lulesh_materials(int count, int isBorder, long long slots, const int* __restrict__ beside, const int* __restrict__ repeats,
                     const double* __restrict__ masses, const double* __restrict__ volumes, const double* __restrict__ gradients,
                     const double* __restrict__ motion, double* __restrict__ energies, double* __restrict__ pressures,
                     double* __restrict__ viscosities, double* __restrict__ sounds, double* __restrict__ relatives, int zero,
                     Clock* clock) {
  const int e = threadNumber();
  double courant = NO_LIMIT, hydro = NO_LIMIT;
  // Negated for the border's elements.
  const int times = e >= count ? 0 : isBorder ? -repeats[e] : repeats[e];
  if (times > 0) {
    const double rate = motion[RATE * slots + e], length = motion[LENGTH * slots + e];
    const double oldEnergy = energies[e], oldStress = pressures[e] + viscosities[e], oldRelative = relatives[e];
    const double relative = volumes[e] / masses[e], change = relative - oldRelative;
    double linear = 0, quadratic = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
      const double* along = gradients + axis * slots;
      const double inverse = 1 / (along[e] + TINY), jump = motion[axis * slots + e];
      const double before = along[beside[2 * axis * slots + e]] * inverse, next = along[beside[(2 * axis + 1) * slots + e]] * inverse;
      const double limiter = least(most(least(0.5 * (before + next), 2 * least(before, next)), 0), 1);
      linear = plusProduct(linear, jump, 1 - limiter);
      quadratic = plusProduct(quadratic, jump * jump, minusProduct(1, limiter, limiter));
    }
    const double density = 0 < most(rate, change) ? 0 : 1 / relative;
    linear = -0.5 * density * linear;
    quadratic = (2.0 / 3) * density * quadratic;
    double volume = least(most(relative, 1e-9), 1e9), energy = 0, pressure = 0, viscosity = 0, sound = 0;
#pragma unroll 1
    for (int time = 0; time < times; time++) {
      volume = __hiloint2double(__double2hiint(volume), __double2loint(volume) | (__double2loint(viscosity) & zero));
      const double halfDensity = 1 / minusProduct(volume, 0.5, change);
      const double halfFactor = (2.0 / 3) * halfDensity, factor = (2.0 / 3) * (1 / volume);
      energy = most(minusProduct(oldEnergy, 0.5 * change, oldStress), -1e15);
      pressure = pressureOf(energy, halfFactor);
      const double halfStress = pressure + plusProduct(quadratic, linear, soundOf(energy, pressure, 1 / halfDensity, halfFactor));
      energy = bounded(plusProduct(energy, 0.5 * change, minusProduct(3 * oldStress, 4, halfStress)));
      pressure = pressureOf(energy, factor);
      const double stress = pressure + plusProduct(quadratic, linear, soundOf(energy, pressure, volume, factor));
      energy = bounded(minusProduct(energy, change * (1.0 / 6), minusProduct(7 * oldStress, 8, halfStress) + stress));
      pressure = pressureOf(energy, factor);
      sound = soundOf(energy, pressure, volume, factor);
      viscosity = cut(plusProduct(quadratic, linear, sound), 1e-7);
    }
    energies[e] = energy;
    pressures[e] = pressure;
    viscosities[e] = viscosity;
    sounds[e] = sound;
    relatives[e] = __builtin_fabs(relative - 1) < 1e-10 ? 1 : relative;
    if (viscosity > 1e12) report(clock, VISCOSITY, e);
    if (0 < __builtin_fabs(rate)) {
      const double squeeze = 16 * length * least(rate, 0);
      courant = length / __dsqrt_rn(plusProduct(sound * sound, squeeze, squeeze));
      hydro = 0.1 / (__builtin_fabs(rate) + 1e-20);
    }
  }
  if (__all_sync(WHOLE_WARP, hydro == NO_LIMIT)) return;
  lowerTo(&clock->courant, courant);
  lowerTo(&clock->hydro, hydro);
}

}  // namespace lulesh
