// Vectors of 128 bits on ARM.
#pragma once

#include <arm_neon.h>

namespace kindred {
namespace {

using Floats = float32x4_t;
using Ints   = int32x4_t;

constexpr int LANES = 4, REGISTERS = 32;

inline Floats load(const float * from) { return vld1q_f32(from); }
inline void store(float * to, Floats v) { vst1q_f32(to, v); }
inline Floats splat(float x) { return vdupq_n_f32(x); }
inline Floats add(Floats a, Floats b) { return vaddq_f32(a, b); }
inline Floats subtract(Floats a, Floats b) { return vsubq_f32(a, b); }
inline Floats times(Floats a, Floats b) { return vmulq_f32(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
inline Floats divide(Floats a, Floats b) { return vdivq_f32(a, b); }
inline Floats larger(Floats a, Floats b) { return vmaxq_f32(a, b); }
inline Floats smaller(Floats a, Floats b) { return vminq_f32(a, b); }
inline Floats magnitude(Floats v) { return vabsq_f32(v); }
inline float sum(Floats v) { return vaddvq_f32(v); }
inline float largest(Floats v) { return vmaxvq_f32(v); }
inline float square_root(float x) { return vget_lane_f32(vsqrt_f32(vdup_n_f32(x)), 0); }
inline Floats square_roots(Floats v) { return vsqrtq_f32(v); }
inline Floats zero_below(Floats x, Floats limit, Floats v) { return vbslq_f32(vcltq_f32(x, limit), splat(0), v); }

inline float from_half(uint16_t half) {
    return vgetq_lane_f32(vcvt_f32_f16(vreinterpret_f16_u16(vdup_n_u16(half))), 0);
}
inline Floats load_halves(const void * from) {
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(static_cast<const uint16_t *>(from))));
}

inline Ints load_ints(const void * from) { return vreinterpretq_s32_u8(vld1q_u8(static_cast<const uint8_t *>(from))); }
inline void store_ints(void * to, Ints v) { vst1q_u8(static_cast<uint8_t *>(to), vreinterpretq_u8_s32(v)); }
inline Ints splat_int(int32_t x) { return vdupq_n_s32(x); }
inline Ints add_ints(Ints a, Ints b) { return vaddq_s32(a, b); }
inline Ints to_exponent(Ints v) { return vshlq_n_s32(v, 23); }
inline Ints as_ints(Floats v) { return vreinterpretq_s32_f32(v); }
inline Floats as_floats(Ints v) { return vreinterpretq_f32_s32(v); }
inline Floats to_floats(Ints v) { return vcvtq_f32_s32(v); }
inline Ints load_bytes(const int8_t * from) {
    uint32_t bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(bytes))));
}
inline void store_low_halves(void * to, Ints v) { vst1_s16(static_cast<int16_t *>(to), vmovn_s32(v)); }
// The low half of each lane of `a`, and then that of `b`.
inline Ints to_pairs(Ints a, Ints b) { return vsliq_n_s32(a, b, 16); }
inline void prefetch(const char * at) { __builtin_prefetch(at, 0, 2); }

inline void store_low_bytes(int8_t * to, Ints v) {
    const int16x4_t halves = vmovn_s32(v);
    const int32_t   bytes  = vget_lane_s32(vreinterpret_s32_s8(vmovn_s16(vcombine_s16(halves, halves))), 0);
    std::memcpy(to, &bytes, sizeof bytes);
}

// NEON's dot products take both factors as signed.
constexpr int WEIGHT_OFFSET = 0;

// Adds to each lane the dot product of its two halves in `a` and `b`. All lanes of `b` must be the same.
inline Ints add_pair_dots(Ints total, Ints a, Ints b) {
    const int16x8_t pair = vreinterpretq_s16_s32(b);
    return vmlal_laneq_s16(vmlal_laneq_s16(total, vmovn_s32(a), pair, 0), vshrn_n_s32(a, 16), pair, 1);
}

// The first and the second halves of two vectors.
inline Ints low_halves(Ints a, Ints b) { return vcombine_s32(vget_low_s32(a), vget_low_s32(b)); }
inline Ints high_halves(Ints a, Ints b) { return vcombine_s32(vget_high_s32(a), vget_high_s32(b)); }

inline void transpose(Floats (&v)[LANES]) {
    const Floats a = vzip1q_f32(v[0], v[2]), b = vzip1q_f32(v[1], v[3]), c = vzip2q_f32(v[0], v[2]),
                 d = vzip2q_f32(v[1], v[3]);
    v[0]           = vzip1q_f32(a, b);
    v[1]           = vzip2q_f32(a, b);
    v[2]           = vzip1q_f32(c, d);
    v[3]           = vzip2q_f32(c, d);
}

}  // namespace
}  // namespace kindred
