//! Finds the sketches with the least Hamming distance from a query's, in one pass.

/// The `count` nearest sketches so far, and those that tie with the last of them.
pub(crate) struct Shortlist {
    count: usize,
    /// The distance and the place of each, in the order of their places.
    near: Vec<(u32, usize)>,
    furthest: u32,
}

impl Shortlist {
    /// `bits` has one sketch after another, from the place `first` on.
    pub fn of(bits: &[u64], first: usize, query: &[u64], count: usize, is_allowed: impl Fn(usize) -> bool) -> Self {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("popcnt") {
            // SAFETY: the CPU has the instruction.
            return unsafe { Self::with_popcnt(bits, first, query, count, is_allowed) };
        }
        Self::unrolled(bits, first, query, count, is_allowed)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt")]
    fn with_popcnt(
        bits: &[u64],
        first: usize,
        query: &[u64],
        count: usize,
        is_allowed: impl Fn(usize) -> bool,
    ) -> Self {
        Self::unrolled(bits, first, query, count, is_allowed)
    }

    /// Knowing the length unrolls the loop, for the usual 384 dimensions.
    #[inline(always)]
    fn unrolled(bits: &[u64], first: usize, query: &[u64], count: usize, is_allowed: impl Fn(usize) -> bool) -> Self {
        match <[u64; 6]>::try_from(query) {
            Ok(query) => Self::scan(bits, first, &query, count, is_allowed),
            Err(_) => Self::scan(bits, first, query, count, is_allowed),
        }
    }

    #[inline(always)]
    fn scan(bits: &[u64], first: usize, query: &[u64], count: usize, is_allowed: impl Fn(usize) -> bool) -> Self {
        let mut list = Self { count, near: Vec::new(), furthest: u32::MAX };
        let mut full = 2 * count;
        for (sketch, place) in bits.chunks_exact(query.len()).zip(first..) {
            let distance = sketch.iter().zip(query).map(|(a, b)| (a ^ b).count_ones()).sum();
            if distance <= list.furthest && is_allowed(place) {
                list.near.push((distance, place));
                if list.near.len() >= full {
                    list.trim();
                    full = 2 * list.near.len();
                }
            }
        }
        list
    }

    pub fn merged(mut self, later: Self) -> Self {
        self.near.extend(later.near);
        self
    }

    pub fn into_places(mut self) -> Vec<usize> {
        self.trim();
        self.near.into_iter().map(|(_, place)| place).collect()
    }

    fn trim(&mut self) {
        if self.near.len() > self.count {
            let mut distances = Vec::from_iter(self.near.iter().map(|&(distance, _)| distance));
            self.furthest = *distances.select_nth_unstable(self.count.saturating_sub(1)).1;
            self.near.retain(|&(distance, _)| distance <= self.furthest);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn two_shares_give_what_sorting_all_gives(
            bits in prop::collection::vec(any::<u64>(), 6..900),
            words in prop::sample::select(&[1_usize, 6][..]),
            count in 1..40_usize,
            split in any::<prop::sample::Index>(),
        ) {
            let (query, bits) = bits.split_at(words);
            let is_allowed = |place: usize| !place.is_multiple_of(3);
            let distance = |place: usize| (0..words).map(|at| (bits[place * words + at] ^ query[at]).count_ones()).sum::<u32>();
            let mut expected = Vec::from_iter((0..bits.len() / words).filter(|&place| is_allowed(place)));
            let mut distances = Vec::from_iter(expected.iter().map(|&place| distance(place)));
            distances.sort_unstable();
            expected.retain(|&place| distances.get(count - 1).is_none_or(|&last| distance(place) <= last));

            let split = split.index(bits.len() / words + 1);
            let (early, late) = bits.split_at(split * words);
            let early = Shortlist::of(early, 0, query, count, is_allowed);
            prop_assert_eq!(early.merged(Shortlist::of(late, split, query, count, is_allowed)).into_places(), expected);
        }
    }
}
