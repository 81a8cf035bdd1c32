//! A model's vectors have length 1 wherever they are kept or compared.

use crate::ModelId;

/// An embedded query, with what ranking needs to know of its model.
#[derive(Debug, Clone)]
pub struct QueryVector {
    pub model: ModelId,
    pub vector: Vec<f32>,
    pub multilingual: bool,
    /// The model's cosine for two texts with nothing in common. It is 0 for some models, and 0.7 for others.
    pub unrelated: f32,
}

/// Scales a vector to length 1. It returns false, and changes nothing, for one that has no direction: zeros or NaN.
pub fn to_unit_length(vector: &mut [f32]) -> bool {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    if length.is_normal() {
        vector.iter_mut().for_each(|value| *value /= length);
    }
    length.is_normal()
}

/// The direction of a weighted sum of vectors.
pub fn centroid<'a>(weighted: impl Iterator<Item = (&'a [f32], f32)>) -> Option<Vec<f32>> {
    let mut sum: Vec<f32> = Vec::new();
    for (vector, weight) in weighted {
        sum.resize(vector.len(), 0.0);
        sum.iter_mut().zip(vector).for_each(|(total, value)| *total += weight * value);
    }
    to_unit_length(&mut sum).then_some(sum)
}
