//! Many short texts in one string, which is searched far sooner than each of them would be.

use memchr::memmem::Finder;

#[derive(Default)]
pub struct TextList {
    joined: String,
    /// Where each text ends.
    ends: Vec<usize>,
}

impl FromIterator<String> for TextList {
    fn from_iter<T: IntoIterator<Item = String>>(texts: T) -> Self {
        let mut list = Self::default();
        for text in texts {
            list.joined.push_str(&text);
            list.ends.push(list.joined.len());
        }
        list
    }
}

impl TextList {
    /// The texts that hold `part`, in order and with their places.
    pub fn holding<'a>(&'a self, part: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        let finder = Finder::new(part);
        let mut place = 0;
        std::iter::from_fn(move || {
            loop {
                let from = self.start_of(place);
                let found = from + finder.find(&self.joined.as_bytes()[from..])?;
                place += self.ends[place..].iter().position(|&end| found + part.len() <= end)?;
                // A match that starts in an earlier text is none, so the search goes on from this one.
                if found >= self.start_of(place) {
                    let text = &self.joined[self.start_of(place)..self.ends[place]];
                    place += 1;
                    return Some((place - 1, text));
                }
            }
        })
    }

    fn start_of(&self, place: usize) -> usize {
        place.checked_sub(1).map_or(0, |before| self.ends[before])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]
        #[test]
        fn it_finds_what_searching_each_text_finds(
            texts in prop::collection::vec("[abé]{0,5}", 0..12),
            part in "[abé]{0,3}",
        ) {
            let list = TextList::from_iter(texts.clone());
            let expected = texts.iter().map(String::as_str).enumerate().filter(|(_, text)| text.contains(&part));
            prop_assert_eq!(Vec::from_iter(list.holding(&part)), Vec::from_iter(expected));
        }
    }
}
