//! Where a passage stands in the word index.
//!
//! FTS5 stores the gap from each row of a term to the next. Under passages' own ids, a gap between two documents takes
//! four or five bytes, which makes up half of the index. So the rows come in tiers. The first holds the first few
//! passages of every document, close together, the next holds more of each, and the last holds the rest.

use kindred_types::{DocumentId, PassageId};

/// A tier has room for this many bits of a document's id.
const DOCUMENT_BITS: u32 = 31;
/// For each tier, the bits of a row that hold the passage's place in its document. Notes and mails fit in the first,
/// and most papers and books in the second.
pub const BITS: [u32; 3] = [4, 10, PassageId::INDEX_BITS];

/// Each tier's first row and its bits.
fn each() -> impl DoubleEndedIterator<Item = (i64, u32)> {
    let start = |tier: usize| if tier == 0 { 0 } else { 1 << (DOCUMENT_BITS + BITS[tier - 1]) };
    (0..BITS.len()).map(move |tier| (start(tier), BITS[tier]))
}

pub fn row(passage: PassageId) -> i64 {
    let (start, bits) = each().find(|(_, bits)| passage.index() >> bits == 0).unwrap_or_default();
    start + (passage.document().0 << bits | i64::from(passage.index()))
}

/// The inverse of [`row`].
pub fn passage(row: i64) -> PassageId {
    let (start, bits) = each().rfind(|(start, _)| row >= *start).unwrap_or_default();
    passage_in_tier(row, start, bits)
}

fn passage_in_tier(row: i64, start: i64, bits: u32) -> PassageId {
    let offset = row - start;
    PassageId::new(DocumentId(offset >> bits), offset as u32 & ((1 << bits) - 1))
}

/// For each tier, the rows of the documents from `first` on.
pub fn rows_from(first: DocumentId) -> impl Iterator<Item = (i64, i64)> {
    each().map(move |(start, bits)| (start + (first.0 << bits), (1 << (DOCUMENT_BITS + bits)) - 1))
}

/// Turns rows that rise into passages that rise.
pub fn passages<T>(rows: &[T], row: impl Fn(&T) -> i64, mut take: impl FnMut(PassageId, &T)) {
    let passage = |item: &T, start: i64, bits: u32| passage_in_tier(row(item), start, bits);
    let mut runs = Vec::new();
    let mut rest = rows;
    for (start, bits) in each().rev() {
        let (before, run) = rest.split_at(rest.partition_point(|item| row(item) < start));
        runs.extend(run.first().map(|first| (passage(first, start, bits), run, start, bits)));
        rest = before;
    }
    while !runs.is_empty() {
        runs.sort_unstable_by_key(|(next, ..)| *next);
        let until = runs.get(1).map_or(PassageId(i64::MAX), |(next, ..)| *next);
        let (next, run, start, bits) = &mut runs[0];
        while *next <= until {
            take(*next, &run[0]);
            *run = &run[1..];
            let Some(first) = run.first() else { break };
            *next = passage(first, *start, *bits);
        }
        runs.retain(|(_, run, ..)| !run.is_empty());
    }
}

/// The row of the passage `id`, in SQL.
pub fn row_in_sql() -> String {
    let shift = PassageId::INDEX_BITS;
    let index = format!("(id & {})", PassageId::PER_DOCUMENT - 1);
    let case =
        |(start, bits)| format!("WHEN {index} >> {bits} = 0 THEN {start} + (id >> {shift} << {bits}) + {index} ");
    format!("CASE {}END", String::from_iter(each().map(case)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn rows_give_back_their_passages_in_order(
            places in prop::collection::btree_set(
                (prop_oneof![0..5_i64, 0..1_i64 << 30], prop_oneof![0..20_u32, 1020..1030_u32, 0..PassageId::PER_DOCUMENT]),
                0..60,
            )
        ) {
            let in_order = Vec::from_iter(places.into_iter().map(|(id, index)| PassageId::new(DocumentId(id), index)));
            let mut rows = Vec::from_iter(in_order.iter().copied().map(row));
            rows.sort_unstable();
            let mut back = Vec::new();
            passages(&rows, |row| *row, |passage, _| back.push(passage));
            prop_assert_eq!(&back, &in_order);
            for passage in in_order {
                prop_assert_eq!(super::passage(row(passage)), passage);
                let within = |(first, last)| (first..=last).contains(&row(passage));
                prop_assert_eq!(rows_from(DocumentId(3)).any(within), passage.document().0 >= 3);
            }
        }
    }
}
