//! Turns a document's parts into passages.
//!
//! A paragraph is a passage, because a sentence that is packed in with another topic is lost to search by meaning. Only
//! scraps are joined, and only long paragraphs are cut. So an edit changes no passage far from it.

use std::collections::HashSet;

use kindred_extract::{self as extract, Part};
use kindred_store::{Kind, Passage};

use crate::asides::{is_aside, is_blob, is_figures};
use crate::cutting::{BUDGET, TOKEN, ends_sentence, fingerprint, first_cut, weight};

/// A paragraph stands alone from this weight if it ends as a sentence does, and from three times this in any case.
const SENTENCE: u32 = 16 * TOKEN;
/// How many passages of tables and data are embedded in one document, and of code. The rest is found by its words.
const EMBEDDED_RECORDS: u32 = 100;
const EMBEDDED_CODE: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cut {
    pub passage: Passage,
    pub embedded: bool,
}

#[derive(Default)]
pub struct Splitter {
    /// The passage that is being filled, and the kind of its last part.
    open: Option<(Passage, extract::Kind)>,
    heading: Option<String>,
    section: Option<String>,
    margins: HashSet<String>,
    records: u32,
    code: u32,
    done: Vec<Cut>,
}

impl Splitter {
    /// Takes the next part, and returns the passages that it completes.
    pub fn push(&mut self, mut part: Part) -> Vec<Cut> {
        let (text, kind) = (part.text.trim_end(), part.kind);
        let text = if kind == extract::Kind::Code { text.trim_start_matches('\n') } else { text.trim_start() };
        let size = weight(text);
        if kind == extract::Kind::Heading && size > BUDGET / 2 {
            part.kind = extract::Kind::Prose;
        }
        // A page's number, or a header that was seen before, adds nothing to find.
        let repeats = kind == extract::Kind::Margin && (text.len() <= 4 || !self.margins.insert(text.to_owned()));
        if text.is_empty() || repeats {
            return Vec::new();
        }

        let alone = size >= 3 * SENTENCE || size >= SENTENCE && ends_sentence(text);
        if !self.joins(&part, size, alone) {
            self.close();
        }
        if part.place.section != self.section {
            (self.section, self.heading) = (part.place.section.clone(), None);
        }
        if part.kind == extract::Kind::Heading {
            self.heading = Some(text.to_owned());
        }
        self.append(&part, text);
        // A run of scraps ends where the text says, not where the count does, so that it ends there after an edit too.
        let rounded = self.open_weight() >= 3 * SENTENCE && fingerprint(text.as_bytes()).is_multiple_of(4);
        if part.kind != extract::Kind::Heading && (alone || rounded) {
            self.close();
        }
        std::mem::take(&mut self.done)
    }

    /// Returns the last passage.
    pub fn finish(mut self) -> Vec<Cut> {
        self.close();
        self.done
    }

    fn joins(&self, part: &Part, size: u32, alone: bool) -> bool {
        let Some((open, last_kind)) = &self.open else { return false };
        let filled = self.open_weight();
        match (*last_kind, part.kind) {
            _ if (open.page, &open.section) != (part.place.page, &part.place.section) => false,
            (extract::Kind::Heading, extract::Kind::Heading) => filled + size <= BUDGET / 2,
            (extract::Kind::Heading, kind) => kind != extract::Kind::Margin,
            (last, kind) if last != kind => false,
            // A few words that lead in, such as "Note:", belong to the paragraph after them.
            _ if alone => filled <= SENTENCE && !ends_sentence(&open.text),
            _ => filled + size + TOKEN <= BUDGET,
        }
    }

    fn append(&mut self, part: &Part, text: &str) {
        let lines = !matches!(part.kind, extract::Kind::Prose | extract::Kind::Heading);
        let (mut rest, mut line) = (text, part.place.line);
        while !rest.is_empty() {
            let continues = rest.len() < text.len();
            if continues {
                self.close();
            }
            let extract::Place { page, page_label, section, .. } = part.place.clone();
            let blank = Passage { continues, page, page_label, section, line, ..Passage::default() };
            let (mut open, _) = self.open.take().unwrap_or((blank, part.kind));
            if !open.text.is_empty() {
                open.text.push_str("\n\n");
            }
            let piece;
            (piece, rest) = rest.split_at(first_cut(rest, BUDGET.saturating_sub(weight(&open.text)), lines));
            line = line.map(|line| line.saturating_add(piece.matches('\n').count() as u32));
            open.text.push_str(piece.trim_end());
            open.heading.clone_from(&self.heading);
            if part.kind == extract::Kind::Heading {
                open.heading_bytes = open.text.len() as u32;
            }
            self.open = Some((open, part.kind));
        }
    }

    fn open_weight(&self) -> u32 {
        self.open.as_ref().map_or(0, |(open, _)| weight(&open.text))
    }

    fn close(&mut self) {
        let Some((mut passage, kind)) = self.open.take().filter(|(open, _)| !open.text.is_empty()) else { return };
        let within = |count: &mut u32, most: u32| {
            *count += 1;
            *count <= most
        };
        let embedded = match kind {
            extract::Kind::Margin => false,
            _ if is_blob(&passage.text) => false,
            extract::Kind::Code => within(&mut self.code, EMBEDDED_CODE),
            extract::Kind::Table | extract::Kind::Data => within(&mut self.records, EMBEDDED_RECORDS),
            _ if is_figures(&passage.text) => within(&mut self.records, EMBEDDED_RECORDS),
            _ => true,
        };
        passage.kind = match kind {
            extract::Kind::Margin => Kind::Aside,
            extract::Kind::Table | extract::Kind::Code | extract::Kind::Data => Kind::Preformatted,
            _ if is_aside(&passage.text, passage.heading.as_deref()) => Kind::Aside,
            _ => Kind::Prose,
        };
        self.done.push(Cut { passage, embedded });
    }
}

#[cfg(test)]
mod tests {
    use kindred_extract::Kind::{Code, Data, Heading, Margin, Prose, Table};
    use kindred_extract::Place;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn part(text: &str, kind: extract::Kind) -> Part {
        Part { text: text.to_owned(), kind, place: Place::default() }
    }

    fn split(parts: &[Part]) -> Vec<Cut> {
        let mut splitter = Splitter::default();
        let mut cuts: Vec<Cut> = parts.iter().flat_map(|part| splitter.push(part.clone())).collect();
        cuts.extend(splitter.finish());
        cuts
    }

    fn texts(parts: &[Part]) -> Vec<String> {
        split(parts).into_iter().map(|cut| cut.passage.text).collect()
    }

    /// Each character that is not white space, with its page.
    fn placed<'a>(texts: impl Iterator<Item = (&'a String, Option<u32>)>) -> Vec<(char, Option<u32>)> {
        texts
            .flat_map(|(text, page)| {
                text.chars().filter(|letter| !letter.is_whitespace()).map(move |letter| (letter, page))
            })
            .collect()
    }

    fn parts() -> impl Strategy<Value = Vec<Part>> {
        let text = prop_oneof![
            "[a-z]{1,9}( [a-z]{1,9}){0,12}\\.?",
            "([A-Z][a-z ]{5,120}[.?\n] ){1,40}",
            "[語🐘e\u{301}A0 \n]{0,900}",
            "x{3000}",
            " {5000}y"
        ];
        let one = (
            text,
            prop::sample::select(&[Prose, Prose, Prose, Heading, Table, Code, Data][..]),
            prop::bool::weighted(0.2),
        );
        prop::collection::vec(one, 0..16).prop_map(|all| {
            let mut page = 1;
            let placed = |(text, kind, turns): (String, extract::Kind, bool)| {
                page += u32::from(turns);
                Part { text, kind, place: Place { page: Some(page), ..Place::default() } }
            };
            all.into_iter().map(placed).collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]
        #[test]
        fn no_text_is_lost_and_each_passage_keeps_its_budget_and_page(parts in parts()) {
            let cuts = split(&parts);
            prop_assert_eq!(
                placed(cuts.iter().map(|cut| (&cut.passage.text, cut.passage.page))),
                placed(parts.iter().map(|part| (&part.text, part.place.page)))
            );
            for Cut { passage, .. } in cuts {
                prop_assert!(weight(&passage.text) <= BUDGET && !passage.text.trim().is_empty());
                prop_assert!(passage.text.is_char_boundary(passage.heading_bytes as usize));
            }
        }
    }

    #[test]
    fn a_passage_knows_the_line_that_it_starts_on() {
        let text: String = (1..=400).map(|line| format!("let value = {line};\n")).collect();
        let cuts = split(&[Part { text, kind: Code, place: Place { line: Some(1), ..Place::default() } }]);
        assert!(cuts.len() > 5);
        assert!(
            cuts.iter().all(|cut| cut.passage.text.starts_with(&format!("let value = {};", cut.passage.line.unwrap())))
        );
    }

    #[test]
    fn boundaries_settle_soon_after_an_insertion() {
        let sentences: Vec<String> =
            (0..600).map(|n| format!("The {}th keeper counted {} gulls.", n * 7, n % 13)).collect();
        let mut edited = sentences.clone();
        edited.insert(40, "A narwhal went by, which nobody had expected that day.".to_owned());
        let as_paragraphs = |all: &[String]| texts(&all.iter().map(|text| part(text, Prose)).collect::<Vec<_>>());
        let as_one = |all: &[String]| texts(&[part(&all.join(" "), Prose)]);
        for (before, after) in
            [(as_paragraphs(&sentences), as_paragraphs(&edited)), (as_one(&sentences), as_one(&edited))]
        {
            let new = after.iter().filter(|text| !before.contains(text)).count();
            assert!(before.len() > 30 && (1..=5).contains(&new), "{new} of {}", before.len());
        }
    }

    #[test]
    fn a_heading_opens_its_passage_and_a_sentence_stands_alone() {
        let (pets, rent) = (
            "No cats, dogs or other animals may be kept anywhere in the flat or the yard.",
            "The rent is due monthly. ".repeat(9),
        );
        let cuts = split(&[
            part("Terms", Heading),
            part(&rent, Prose),
            part("ACME Ltd", Margin),
            part(pets, Prose),
            part("ACME Ltd", Margin),
        ]);
        let seen: Vec<_> = cuts.iter().map(|cut| (cut.passage.text.as_str(), cut.passage.kind, cut.embedded)).collect();
        let first = format!("Terms\n\n{}", rent.trim());
        assert_eq!(
            seen,
            [(first.as_str(), Kind::Prose, true), ("ACME Ltd", Kind::Aside, false), (pets, Kind::Prose, true)]
        );
        assert_eq!(cuts[2].passage.heading.as_deref(), Some("Terms"));
    }

    #[test]
    fn blobs_and_endless_tables_are_kept_but_not_embedded() {
        let embedded = |cuts: Vec<Cut>| (cuts.len() > 200, cuts.iter().filter(|cut| cut.embedded).count() as u32);
        assert_eq!(embedded(split(&[part(&"heron\t12\tmarsh\n".repeat(20_000), Table)])), (true, EMBEDDED_RECORDS));
        assert_eq!(embedded(split(&[part(&"TWFueSBoYW5kcyBtYWtl".repeat(20_000), Prose)])), (true, 0));
    }
}
