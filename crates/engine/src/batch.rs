//! The one place that builds a batch, and the one that reads it back.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::token::LlamaToken;

use crate::plan::MAX_SEQUENCES;
use crate::{Error, Pooling};

/// A text's tokens, with its special ones.
pub type Sequence = Vec<LlamaToken>;
/// What llama.cpp gives for one sequence: one row, or with no pooling a row for each token.
pub type Rows = Vec<Vec<f32>>;

/// Where llama.cpp puts an output.
#[derive(Debug, PartialEq, Eq)]
enum Row {
    /// By the sequence's id, which is its slot in the batch.
    Sequence(i32),
    /// By the token's place in the whole batch, not in its sequence.
    Token(i32),
}

/// Groups sequences, by their index, into batches of at most `fill` tokens. Each batch is topped up with the longest
/// sequences that still fit, and the longest go first so that the contexts finish together.
pub fn pack(lengths: &[usize], fill: usize) -> Vec<Vec<usize>> {
    let mut waiting: BTreeSet<(usize, Reverse<usize>)> =
        lengths.iter().zip(0..).map(|(&n, at)| (n, Reverse(at))).collect();
    let mut batches = Vec::new();
    while let Some((length, Reverse(first))) = waiting.pop_last() {
        let (mut batch, mut room) = (vec![first], fill.saturating_sub(length));
        while batch.len() < MAX_SEQUENCES
            && let Some(&(length, Reverse(next))) = waiting.range(..=(room, Reverse(0))).next_back()
        {
            waiting.remove(&(length, Reverse(next)));
            batch.push(next);
            room -= length;
        }
        batches.push(batch);
    }
    batches
}

/// Computes one batch, and returns the rows of each sequence.
pub fn run(context: &mut LlamaContext, pooling: Pooling, sequences: &[&Sequence]) -> Result<Vec<Rows>, Error> {
    let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.len()).collect();
    let mut batch = LlamaBatch::new(lengths.iter().sum(), 1);
    for (sequence, slot) in sequences.iter().zip(0..) {
        // Every token is flagged as an output, whatever the pooling. Otherwise llama.cpp overrides the flags.
        batch.add_sequence(sequence, slot, true).map_err(|_| Error::Compute)?;
    }
    // A causal model would attend to what the batch before left in these slots.
    context.clear_kv_cache();
    context.decode(&mut batch).map_err(|_| Error::Compute)?;

    let read = |row: Row| match row {
        Row::Sequence(slot) => context.embeddings_seq_ith(slot).map(<[f32]>::to_vec).map_err(|_| Error::Compute),
        Row::Token(index) => context.embeddings_ith(index).map(<[f32]>::to_vec).map_err(|_| Error::Compute),
    };
    (0..lengths.len()).map(|slot| output_rows(pooling, &lengths, slot).into_iter().map(read).collect()).collect()
}

/// The rows that hold the output of the sequence in `slot`, in a batch of sequences of these lengths.
fn output_rows(pooling: Pooling, lengths: &[usize], slot: usize) -> Vec<Row> {
    if pooling == Pooling::None {
        let first: usize = lengths[..slot].iter().sum();
        (first..first + lengths[slot]).map(|index| Row::Token(index as i32)).collect()
    } else {
        vec![Row::Sequence(slot as i32)]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn token_rows_count_from_the_start_of_the_batch() {
        assert_eq!(output_rows(Pooling::None, &[3, 2, 4], 1), [Row::Token(3), Row::Token(4)]);
        assert_eq!(output_rows(Pooling::Mean, &[3, 2, 4], 1), [Row::Sequence(1)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_sequence_is_packed_once_within_the_limits(
            lengths in prop::collection::vec(prop_oneof![1..4usize, 1..600usize], 0..700),
            fill in 1..3000usize,
        ) {
            let batches = pack(&lengths, fill);
            let mut packed = batches.concat();
            packed.sort();
            prop_assert_eq!(packed, (0..lengths.len()).collect::<Vec<_>>());
            for batch in batches {
                prop_assert!(batch.len() <= MAX_SEQUENCES);
                prop_assert!(batch.len() == 1 || batch.iter().map(|&at| lengths[at]).sum::<usize>() <= fill);
            }
        }
    }
}
