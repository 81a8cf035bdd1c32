//! Compares the vectors that Kindred gives with those that it should.

use serde_json::Value;

use crate::answers::{list, number};

#[track_caller]
pub fn vector(value: &Value) -> Vec<f64> {
    list(value).iter().map(number).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
pub fn cosine(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len(), "the dimensions differ");
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

/// Asserts that `given` has length 1, and a cosine of at least `least` with `expected`.
#[track_caller]
pub fn assert_near(given: &Value, expected: &[f64], least: f64, what: &str) {
    let given = vector(given);
    assert!((dot(&given, &given) - 1.0).abs() < 1e-3, "the vector of {what:?} is not of length 1");
    let cosine = cosine(&given, expected);
    assert!(cosine >= least, "the cosine is {cosine:.5} for {what:?}");
}
