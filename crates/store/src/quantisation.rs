//! The two short forms of a vector in a large library. Both are of its offset from the model's centre, because some
//! models keep all their vectors in a narrow cone, where most of the precision would go to what they have in common.

use crate::dot;

/// The greatest value of nine bits with a sign. With eight, one in 130 of the ten nearest of a million is lost.
const MOST_STEPS: f32 = 255.0;
const STEP_BYTES: usize = size_of::<f32>();

/// Binary quantisation: for each dimension, whether the vector lies above the centre.
pub(crate) fn sketch(vector: &[f32], centre: &[f32]) -> Vec<u64> {
    let word = |(values, centre): (&[f32], &[f32])| {
        values.iter().zip(centre).rev().fold(0, |word, (value, centre)| word << 1 | u64::from(value > centre))
    };
    vector.chunks(64).zip(centre.chunks(64)).map(word).collect()
}

pub(crate) fn code_bytes(dimensions: usize) -> usize {
    dimensions + dimensions.div_ceil(8) + STEP_BYTES
}

/// Scalar quantisation: the offset in each dimension as a number of steps. The code holds the upper eight bits of each
/// number, then the lowest bit of each, and then the length of a step.
pub(crate) fn encode(vector: &[f32], centre: &[f32]) -> Vec<u8> {
    let offsets = || vector.iter().zip(centre).map(|(value, centre)| value - centre);
    let step = offsets().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max) / MOST_STEPS;
    let mut code = vec![0; code_bytes(centre.len()) - STEP_BYTES];
    for (at, offset) in offsets().enumerate() {
        let steps = (offset / step).round().clamp(-MOST_STEPS, MOST_STEPS) as i16;
        code[at] = (steps >> 1) as u8;
        code[centre.len() + at / 8] |= (steps as u8 & 1) << (at % 8);
    }
    code.extend(step.to_le_bytes());
    code
}

/// The vector of length 1 that a code stands for. `None` if it is not of these dimensions.
pub(crate) fn decode(code: &[u8], centre: &[f32]) -> Option<Vec<f32>> {
    let (numbers, step) = code.split_last_chunk().filter(|_| code.len() == code_bytes(centre.len()))?;
    let (upper, lowest) = numbers.split_at(centre.len());
    let step = f32::from_le_bytes(*step);
    let mut vector = centre.to_vec();
    for ((values, upper), lowest) in vector.chunks_mut(8).zip(upper.chunks(8)).zip(lowest) {
        for (lane, (value, &upper)) in values.iter_mut().zip(upper).enumerate() {
            *value += step * f32::from(i16::from(upper as i8) * 2 + i16::from(lowest >> lane & 1));
        }
    }
    let scale = dot(&vector, &vector).sqrt().recip();
    vector.iter_mut().for_each(|value| *value *= scale);
    Some(vector)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_code_gives_its_vector_back_to_within_half_a_step(
            pairs in prop::collection::vec((prop_oneof![30 => -1.0..1.0_f32, 1 => -20.0..20.0_f32], -1.0..1.0_f32), 2..400),
            spread in prop_oneof![Just(0.0), 0.0..0.2_f32],
        ) {
            let (mut vector, noise): (Vec<f32>, Vec<f32>) = pairs.into_iter().unzip();
            let length = dot(&vector, &vector).sqrt();
            vector.iter_mut().for_each(|value| *value /= length);
            let centre = Vec::from_iter(vector.iter().zip(noise).map(|(value, noise)| value + spread * noise));

            let back = decode(&encode(&vector, &centre), &centre).unwrap();
            let error = Vec::from_iter(back.iter().zip(&vector).map(|(back, value)| back - value));
            prop_assert!((dot(&back, &back) - 1.0).abs() < 1e-5);
            prop_assert!(dot(&error, &error).sqrt() <= spread / 510.0 * (vector.len() as f32).sqrt() + 1e-6);
            prop_assert_eq!(decode(&encode(&vector, &centre), &centre[1..]), None);
        }
    }
}
