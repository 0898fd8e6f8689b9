// Three floats and a fourth that is usually 0, in one SSE2 register where there is one. Placing instances and fitting
// their tree take most of a frame's update, and compilers do not vectorise either of them.
#ifndef SPECULA_CORE_PROXY_LANES_H
#define SPECULA_CORE_PROXY_LANES_H

#include <math.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

typedef __m128 spci_lanes;

static inline spci_lanes spci_lanes_of(float x, float y, float z, float w) { return _mm_setr_ps(x, y, z, w); }
static inline spci_lanes spci_lanes_load3(const float v[3]) {
  return _mm_movelh_ps(_mm_castsi128_ps(_mm_loadu_si64(v)), _mm_load_ss(v + 2));
}
static inline void spci_lanes_store(float to[4], spci_lanes a) { _mm_storeu_ps(to, a); }
static inline spci_lanes spci_lanes_add(spci_lanes a, spci_lanes b) { return _mm_add_ps(a, b); }
static inline spci_lanes spci_lanes_sub(spci_lanes a, spci_lanes b) { return _mm_sub_ps(a, b); }
static inline spci_lanes spci_lanes_mul(spci_lanes a, spci_lanes b) { return _mm_mul_ps(a, b); }
static inline spci_lanes spci_lanes_min(spci_lanes a, spci_lanes b) { return _mm_min_ps(a, b); }
static inline spci_lanes spci_lanes_max(spci_lanes a, spci_lanes b) { return _mm_max_ps(a, b); }
static inline spci_lanes spci_lanes_abs(spci_lanes a) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), a); }
static inline spci_lanes spci_lanes_yzx(spci_lanes a) {
  return _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), _MM_SHUFFLE(3, 0, 2, 1)));
}
static inline float spci_lanes_x(spci_lanes a) { return _mm_cvtss_f32(a); }

#else

typedef struct spci_lanes {
  float x, y, z, w;
} spci_lanes;

static inline spci_lanes spci_lanes_of(float x, float y, float z, float w) { return (spci_lanes){x, y, z, w}; }
static inline spci_lanes spci_lanes_load3(const float v[3]) { return (spci_lanes){v[0], v[1], v[2], 0}; }
static inline void spci_lanes_store(float to[4], spci_lanes a) { to[0] = a.x, to[1] = a.y, to[2] = a.z, to[3] = a.w; }
static inline spci_lanes spci_lanes_add(spci_lanes a, spci_lanes b) {
  return (spci_lanes){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
static inline spci_lanes spci_lanes_sub(spci_lanes a, spci_lanes b) {
  return (spci_lanes){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
static inline spci_lanes spci_lanes_mul(spci_lanes a, spci_lanes b) {
  return (spci_lanes){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}
static inline spci_lanes spci_lanes_min(spci_lanes a, spci_lanes b) {
  return (spci_lanes){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z, a.w < b.w ? a.w : b.w};
}
static inline spci_lanes spci_lanes_max(spci_lanes a, spci_lanes b) {
  return (spci_lanes){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z, a.w > b.w ? a.w : b.w};
}
static inline spci_lanes spci_lanes_abs(spci_lanes a) {
  return (spci_lanes){fabsf(a.x), fabsf(a.y), fabsf(a.z), fabsf(a.w)};
}
static inline spci_lanes spci_lanes_yzx(spci_lanes a) { return (spci_lanes){a.y, a.z, a.x, a.w}; }
static inline float spci_lanes_x(spci_lanes a) { return a.x; }

#endif

static inline spci_lanes spci_lanes_load(const float v[4]) { return spci_lanes_of(v[0], v[1], v[2], v[3]); }

static inline spci_lanes spci_lanes_times(spci_lanes a, float by) {
  return spci_lanes_mul(a, spci_lanes_of(by, by, by, by));
}

static inline float spci_lanes_dot(spci_lanes a, spci_lanes b) {
  const spci_lanes x = spci_lanes_mul(a, b), y = spci_lanes_yzx(x);
  return spci_lanes_x(x) + spci_lanes_x(y) + spci_lanes_x(spci_lanes_yzx(y));
}

static inline spci_lanes spci_lanes_cross(spci_lanes a, spci_lanes b) {
  return spci_lanes_yzx(spci_lanes_sub(spci_lanes_mul(a, spci_lanes_yzx(b)), spci_lanes_mul(spci_lanes_yzx(a), b)));
}

/// `x * by[0] + y * by[1] + z * by[2]`
static inline spci_lanes spci_lanes_combine(spci_lanes x, spci_lanes y, spci_lanes z, const float by[3]) {
  return spci_lanes_add(spci_lanes_add(spci_lanes_times(x, by[0]), spci_lanes_times(y, by[1])),
                        spci_lanes_times(z, by[2]));
}

#endif
