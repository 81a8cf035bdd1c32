//! The similarity of two vectors, with the CPU's SIMD instructions.

use simsimd::SpatialSimilarity;

/// The cosine of two vectors of length 1.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    f32::dot(a, b).unwrap_or(0.0) as f32
}
