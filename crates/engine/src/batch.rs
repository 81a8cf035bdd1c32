//! The one place that builds a batch, and the one that reads it back.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kindred_types::Pooling;
use kindred_types::engine::Error;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::token::LlamaToken;

/// llama.cpp allows no more sequences in a batch.
pub const MAX_SEQUENCES: usize = 256;
/// The last sequence is kept for padding.
pub const MAX_TEXTS: usize = MAX_SEQUENCES - 1;
const PADDING_SEQUENCE: i32 = MAX_TEXTS as i32;
/// A padded batch's width is a multiple of this. It keeps rows aligned, and lets more batches reuse a graph.
pub const WIDTH_MULTIPLE: usize = 8;
/// A discrete GPU computes about so many tokens in the time that it takes to start another batch.
const MAX_PADDING_TOKENS: usize = 1024;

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

/// How a batch's sequences lie in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// One right after the other.
    Packed,
    /// Each is padded to the same width, so that a GPU attends within each alone. See `native/edits/padding.cpp`.
    Padded,
}

impl Layout {
    /// The tokens that a sequence of this length takes, where `longest` is the batch's longest.
    pub fn room(self, length: usize, longest: usize) -> usize {
        match self {
            Self::Packed => length,
            Self::Padded => longest.next_multiple_of(WIDTH_MULTIPLE),
        }
    }

    /// Groups sequences, by their index, into batches of at most `fill` tokens. One longer sequence goes alone.
    pub fn batches(self, lengths: &[usize], fill: usize) -> Vec<Vec<usize>> {
        match self {
            Self::Packed => pack(lengths, fill),
            Self::Padded => group_by_length(lengths, fill),
        }
    }
}

/// Each batch is topped up with the longest sequences that still fit, and the longest go first so that the contexts
/// finish together.
fn pack(lengths: &[usize], fill: usize) -> Vec<Vec<usize>> {
    let mut waiting: BTreeSet<(usize, Reverse<usize>)> =
        lengths.iter().zip(0..).map(|(&n, at)| (n, Reverse(at))).collect();
    let mut batches = Vec::new();
    while let Some((length, Reverse(first))) = waiting.pop_last() {
        let (mut batch, mut room) = (vec![first], fill.saturating_sub(length));
        while batch.len() < MAX_TEXTS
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

/// A batch takes sequences in the order of their length, and ends early once they would need too much padding.
fn group_by_length(lengths: &[usize], fill: usize) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_by_key(|&at| Reverse(lengths[at]));
    let mut waiting = order.into_iter().peekable();
    let mut batches = Vec::new();
    while let Some(first) = waiting.next() {
        let width = lengths[first].next_multiple_of(WIDTH_MULTIPLE);
        let most = (fill / width).min(MAX_TEXTS);
        let mut batch = vec![first];
        let mut padding = 0;
        while batch.len() < most
            && let Some(&next) = waiting.peek()
        {
            padding += width - lengths[next].next_multiple_of(WIDTH_MULTIPLE);
            if padding > MAX_PADDING_TOKENS {
                break;
            }
            batch.extend(waiting.next());
        }
        batches.push(batch);
    }
    batches
}

/// Computes one batch, and returns the rows of each sequence.
pub fn run(
    context: &mut LlamaContext,
    pooling: Pooling,
    layout: Layout,
    sequences: &[&Sequence],
) -> Result<Vec<Rows>, Error> {
    let lengths: Vec<usize> = sequences.iter().map(|sequence| sequence.len()).collect();
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let mut batch = LlamaBatch::new(lengths.iter().map(|&length| layout.room(length, longest)).sum(), 1);
    for (sequence, slot) in sequences.iter().zip(0..) {
        // Every token is flagged as an output, whatever the pooling. Otherwise llama.cpp overrides the flags.
        batch.add_sequence(sequence, slot, true).map_err(|_| Error::Compute)?;
        for _ in sequence.len()..layout.room(sequence.len(), longest) {
            batch.add(LlamaToken(0), 0, &[PADDING_SEQUENCE], true).map_err(|_| Error::Compute)?;
        }
    }
    // A causal model would attend to what the batch before left in these slots.
    context.clear_kv_cache_seq(None, None, None).map_err(|_| Error::Compute)?;
    context.decode(&mut batch).map_err(|_| Error::Compute)?;

    let read = |row: Row| match row {
        Row::Sequence(slot) => context.embeddings_seq_ith(slot).map(<[f32]>::to_vec).map_err(|_| Error::Compute),
        Row::Token(index) => context.embeddings_ith(index).map(<[f32]>::to_vec).map_err(|_| Error::Compute),
    };
    let rows_of = |slot: usize| output_rows(pooling, layout, &lengths, slot).into_iter().map(read).collect();
    let outputs: Vec<Rows> = (0..lengths.len()).map(rows_of).collect::<Result<_, Error>>()?;
    // Freeing the cache's slots leaves their values, and a NaN among them would pass through the next batch's mask.
    if outputs.iter().flatten().any(|row| !row[0].is_finite()) {
        context.clear_kv_cache();
    }
    Ok(outputs)
}

/// The rows that hold the output of the sequence in `slot`, in a batch of sequences of these lengths.
fn output_rows(pooling: Pooling, layout: Layout, lengths: &[usize], slot: usize) -> Vec<Row> {
    if pooling != Pooling::None {
        return vec![Row::Sequence(slot as i32)];
    }
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let first: usize = lengths[..slot].iter().map(|&length| layout.room(length, longest)).sum();
    (first..first + lengths[slot]).map(|index| Row::Token(index as i32)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn token_rows_count_from_the_start_of_the_batch() {
        assert_eq!(output_rows(Pooling::None, Layout::Packed, &[3, 2, 9], 1), [Row::Token(3), Row::Token(4)]);
        assert_eq!(output_rows(Pooling::None, Layout::Padded, &[3, 2, 9], 1), [Row::Token(16), Row::Token(17)]);
        assert_eq!(output_rows(Pooling::Mean, Layout::Padded, &[3, 2, 9], 1), [Row::Sequence(1)]);
    }

    #[test]
    fn short_texts_are_not_padded_to_a_long_one() {
        let lengths = [vec![10; 200], vec![500]].concat();
        let sizes: Vec<usize> = Layout::Padded.batches(&lengths, 16_384).iter().map(Vec::len).collect();
        assert_eq!(sizes, [3, 198]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_sequence_is_packed_once_within_the_limits(
            lengths in prop::collection::vec(prop_oneof![1..4usize, 1..600usize], 0..700),
            fill in 1..20_000usize,
            layout in prop::sample::select(vec![Layout::Packed, Layout::Padded]),
        ) {
            let batches = layout.batches(&lengths, fill);
            let mut packed = batches.concat();
            packed.sort();
            prop_assert_eq!(packed, (0..lengths.len()).collect::<Vec<_>>());
            for batch in batches {
                let longest = batch.iter().map(|&at| lengths[at]).max().unwrap();
                let tokens: usize = batch.iter().map(|&at| layout.room(lengths[at], longest)).sum();
                prop_assert!(batch.len() <= MAX_TEXTS);
                prop_assert!(batch.len() == 1 || tokens <= fill);
            }
        }
    }
}
