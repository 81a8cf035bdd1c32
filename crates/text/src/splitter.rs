//! Turns a document's parts into passages.
//!
//! A paragraph is a passage, because a sentence that is packed in with another topic is lost to search by meaning. Only
//! scraps are joined, and only long paragraphs are cut. So an edit changes no passage far from it.

use std::collections::BTreeSet;

use kindred_types::part::{Kind, Part, Place};
use kindred_types::{Passage, PassageKind};
use serde::{Deserialize, Serialize};

use crate::asides::{is_aside, is_blob, is_figures};
use crate::cutting::{BUDGET, TOKEN, ends_sentence, fingerprint, first_cut, weight};
use crate::tables::{header_of, records_hold_prose, rows_hold_prose};

/// Raise this whenever any parts would become other passages. Files are then read again, in the background.
pub const SPLITTER_VERSION: u32 = 3;

/// A paragraph stands alone from this weight if it ends as a sentence does, and from three times this in any case.
const SENTENCE: u32 = 16 * TOKEN;
/// With fewer words a passage is a scrap, unless it has a heading or is a sentence that its author set apart.
const FEWEST_WORDS: u32 = 12;
const FEWEST_WORDS_OF_A_SENTENCE: u32 = 4;
/// How far past the budget a scrap may take the passage that it joins.
const SLACK: u32 = BUDGET / 8;
/// How many passages of tables and data are embedded in one document, and of code. Of the rest, only rows that hold
/// prose are.
const EMBEDDED_RECORDS: u32 = 100;
const EMBEDDED_CODE: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cut {
    pub passage: Passage,
    pub embedded: bool,
    /// It is not embedded only because its document has too many of its kind.
    pub capped: bool,
    /// It is one of too many, but holds prose. So it is embedded, after all other work.
    pub deferred: bool,
}

/// A passage in the making, with the kind of the part that gives it its character.
type Draft = (Passage, Kind);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Splitter {
    /// The passage that is being filled, and the one before it, which may still take a scrap.
    open: Option<Draft>,
    previous: Option<Draft>,
    heading: Option<String>,
    section: Option<String>,
    /// The header of the table that the last part was of, and that part's page.
    table: Option<(String, Option<u32>)>,
    margins: BTreeSet<String>,
    records: u32,
    code: u32,
    #[serde(skip)]
    done: Vec<Cut>,
}

impl Splitter {
    /// Takes the next part, and returns the passages that it completes.
    pub fn push(&mut self, mut part: Part) -> Vec<Cut> {
        let text = part.text.trim_end();
        let kind = part.kind;
        let indented = matches!(kind, Kind::Code | Kind::Table);
        let text = if indented { text.trim_start_matches('\n') } else { text.trim_start() };
        let size = weight(text);
        if kind == Kind::Heading && size > BUDGET / 2 {
            part.kind = Kind::Prose;
        }
        if text.is_empty() || kind == Kind::Margin && !self.is_new_margin(text) {
            return Vec::new();
        }

        let same_section = part.place.section == self.section;
        let table = self.table.take().filter(|(_, page)| same_section && *page == part.place.page);
        let goes_on = kind == Kind::Table && table.is_some();
        if kind == Kind::Table {
            self.table = table.or_else(|| Some((header_of(text).to_owned(), part.place.page)));
        }
        let alone = size >= 3 * SENTENCE || size >= SENTENCE && ends_sentence(text);
        if !self.joins(&part, size, alone) {
            self.close();
        }
        if !same_section {
            (self.section, self.heading) = (part.place.section.clone(), None);
        }
        if part.kind == Kind::Heading {
            self.heading = Some(text.to_owned());
        }
        self.append(&part, text, goes_on);
        // A run of scraps ends where the text says, not where the count does, so that it ends there after an edit too.
        let rounded = self.open_weight() >= 3 * SENTENCE && fingerprint(text.as_bytes()).is_multiple_of(4);
        if part.kind != Kind::Heading && (alone || rounded) {
            self.close();
        }
        std::mem::take(&mut self.done)
    }

    /// Returns the last passages.
    pub fn finish(mut self) -> Vec<Cut> {
        self.close();
        self.emit();
        self.done
    }

    /// A page's number adds nothing to find, nor does a header that was seen before with another page's number.
    fn is_new_margin(&mut self, text: &str) -> bool {
        let is_page_number = |word: &&str| word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
        let words = Vec::from_iter(text.split_whitespace().filter(|word| !is_page_number(word)));
        text.len() > 4 && self.margins.insert(words.join(" "))
    }

    fn joins(&self, part: &Part, size: u32, alone: bool) -> bool {
        let Some((open, last_kind)) = &self.open else { return false };
        let filled = self.open_weight();
        // A few words that lead in, such as "Note:" or a table's caption, belong to what follows them.
        let leads_in = || words(&open.text) < FEWEST_WORDS && (open.page.is_some() || !ends_sentence(&open.text));
        match (*last_kind, part.kind) {
            _ if (open.page, &open.section) != (part.place.page, &part.place.section) => false,
            (last, kind) if is_quoted(last) != is_quoted(kind) => false,
            (Kind::Heading, Kind::Heading) => filled + size <= BUDGET / 2,
            (Kind::Heading, kind) => kind != Kind::Margin,
            (Kind::Margin, kind) => kind == Kind::Margin && filled + size + TOKEN <= BUDGET,
            (_, Kind::Heading | Kind::Margin) => false,
            (last, kind) if last != kind || alone => filled <= BUDGET / 2 && leads_in(),
            _ => filled + size + TOKEN <= BUDGET,
        }
    }

    /// With `goes_on`, the part has more rows of the table before it.
    fn append(&mut self, part: &Part, text: &str, goes_on: bool) {
        let lines = !matches!(part.kind, Kind::Prose | Kind::Heading | Kind::Quoted);
        let mut rest = text;
        let mut line = part.place.line;
        while !rest.is_empty() {
            let is_later = rest.len() < text.len();
            if is_later {
                self.close();
            }
            let Place { page, page_label, section, .. } = part.place.clone();
            let mut blank =
                Passage { continues: is_later || goes_on, page, page_label, section, line, ..Passage::default() };
            if let Some((header, _)) = self.table.as_ref().filter(|(header, _)| blank.continues && !header.is_empty()) {
                (blank.text, blank.heading_bytes) = (format!("{header}\n"), header.len() as u32);
            }
            let mut open = self.open.take().map_or(blank, |(open, _)| Passage { text: open.text + "\n\n", ..open });
            let piece;
            (piece, rest) = rest.split_at(first_cut(rest, BUDGET.saturating_sub(weight(&open.text)), lines));
            line = line.map(|line| line.saturating_add(piece.matches('\n').count() as u32));
            open.text.push_str(piece);
            open.text.truncate(open.text.trim_end().len().max(open.heading_bytes as usize));
            open.heading.clone_from(&self.heading);
            if part.kind == Kind::Heading {
                open.heading_bytes = open.text.len() as u32;
            }
            self.open = Some((open, part.kind));
        }
    }

    fn open_weight(&self) -> u32 {
        self.open.as_ref().map_or(0, |(open, _)| weight(&open.text))
    }

    fn close(&mut self) {
        let Some((passage, kind)) = self.open.take().filter(|(open, _)| !open.own_text().trim().is_empty()) else {
            return;
        };
        match &mut self.previous {
            Some((previous, its_kind))
                if is_scrap(&passage, kind)
                    && *its_kind != Kind::Margin
                    && is_quoted(*its_kind) == is_quoted(kind)
                    && (previous.page, &previous.section) == (passage.page, &passage.section)
                    && weight(&previous.text) + weight(&passage.text) <= BUDGET + SLACK
                    && !passage.continues =>
            {
                previous.text.extend(["\n\n", &passage.text]);
            }
            _ => {
                self.emit();
                self.previous = Some((passage, kind));
            }
        }
    }

    fn emit(&mut self) {
        let Some((mut passage, kind)) = self.previous.take() else { return };
        let past = |count: &mut u32, most: u32| {
            *count += 1;
            *count > most
        };
        let meaningless = kind == Kind::Margin || is_blob(&passage.text);
        let is_surplus = match kind {
            // What is printed on pages was made to be read, however many tables it has.
            _ if meaningless || passage.page.is_some() => false,
            Kind::Code => past(&mut self.code, EMBEDDED_CODE),
            Kind::Table | Kind::Data => past(&mut self.records, EMBEDDED_RECORDS),
            _ => is_figures(&passage.text) && past(&mut self.records, EMBEDDED_RECORDS),
        };
        let deferred = match kind {
            Kind::Table => is_surplus && rows_hold_prose(passage.own_text()),
            Kind::Data => is_surplus && records_hold_prose(&passage.text),
            _ => false,
        };
        let capped = is_surplus && !deferred;
        passage.kind = match kind {
            Kind::Margin => PassageKind::Aside,
            Kind::Quoted => PassageKind::Quoted,
            Kind::Table | Kind::Code | Kind::Data => PassageKind::Preformatted,
            _ if is_aside(&passage.text, passage.heading.as_deref()) => PassageKind::Aside,
            _ => PassageKind::Prose,
        };
        self.done.push(Cut { passage, embedded: !meaningless && !capped, capped, deferred });
    }
}

/// What a reply quotes never shares a passage with what it says.
fn is_quoted(kind: Kind) -> bool {
    kind == Kind::Quoted
}

/// Too little to be shown as a hit. On a printed page, where a paragraph ends is only the reader's guess.
fn is_scrap(passage: &Passage, kind: Kind) -> bool {
    let is_sentence = passage.page.is_none() && ends_sentence(&passage.text);
    match kind {
        Kind::Margin => false,
        Kind::Heading => true,
        _ if passage.heading_bytes > 0 => false,
        _ => words(&passage.text) < if is_sentence { FEWEST_WORDS_OF_A_SENTENCE } else { FEWEST_WORDS },
    }
}

/// Counts no further than `FEWEST_WORDS`. In a script without spaces, two characters make about a word.
fn words(text: &str) -> u32 {
    let run = |run: &str| (run.chars().filter(|&letter| crate::is_unspaced(letter)).count() as u32 / 2).max(1);
    text.split_whitespace().take(FEWEST_WORDS as usize).map(run).sum()
}

#[cfg(test)]
mod tests {
    use kindred_types::part::Kind::{Code, Data, Heading, Margin, Prose, Table};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn part(text: &str, kind: Kind) -> Part {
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

    #[test]
    fn what_is_quoted_shares_no_passage_with_the_reply() {
        let quoted = |text| part(text, Kind::Quoted);
        let cuts = split(&[part("Agreed", Prose), quoted("Ines wrote:"), quoted("May we leave?"), part("Bye", Prose)]);
        let passages = Vec::from_iter(cuts.iter().map(|cut| (cut.passage.text.as_str(), cut.passage.kind)));
        assert_eq!(
            passages,
            [
                ("Agreed", PassageKind::Prose),
                ("Ines wrote:\n\nMay we leave?", PassageKind::Quoted),
                ("Bye", PassageKind::Prose)
            ]
        );
    }

    /// Each character that is not white space, with its page.
    fn placed<'a>(texts: impl Iterator<Item = (&'a str, Option<u32>)>) -> Vec<(char, Option<u32>)> {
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
            "Crop\tFarm\n([a-z]{1,9}\t[0-9]{1,5}\n){1,200}",
            " {5000}y"
        ];
        let one = (
            text,
            prop::sample::select(&[Prose, Prose, Prose, Heading, Table, Code, Data][..]),
            prop::bool::weighted(0.2),
        );
        prop::collection::vec(one, 0..16).prop_map(|all| {
            let mut page = 1;
            let placed = |(text, kind, turns): (String, Kind, bool)| {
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
                placed(cuts.iter().map(|cut| (cut.passage.own_text(), cut.passage.page))),
                placed(parts.iter().map(|part| (&*part.text, part.place.page)))
            );
            for Cut { passage, .. } in cuts {
                prop_assert!(weight(&passage.text) <= BUDGET + SLACK && !passage.text.trim().is_empty());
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
        let pets = "No cats, dogs or other animals may be kept anywhere in the flat or the yard.";
        let rent = "The rent is due monthly. ".repeat(9);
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
            [
                (first.as_str(), PassageKind::Prose, true),
                ("ACME Ltd", PassageKind::Aside, false),
                (pets, PassageKind::Prose, true)
            ]
        );
        assert_eq!(cuts[2].passage.heading.as_deref(), Some("Terms"));
    }

    #[test]
    fn every_passage_of_a_table_has_its_header() {
        let rows = |from: u32| (from..from + 150).map(|row| format!("Field {row}\t{}\n", row * 7)).collect::<String>();
        let cuts = split(&[
            part("Yields", Prose),
            part(&format!("Field\tTonnes\n{}", rows(0)), Table),
            part(&rows(150), Table),
        ]);
        assert!(cuts.len() > 6 && cuts[0].passage.text.starts_with("Yields\n\nField\tTonnes\nField 0"));
        for Cut { passage, .. } in &cuts[1..] {
            assert_eq!(passage.text, format!("Field\tTonnes\n{}", passage.own_text()));
        }
    }

    #[test]
    fn scraps_join_a_neighbour_and_a_short_section_or_sentence_does_not() {
        let long = "The tenant keeps the flat in good order, and tells the landlord of any damage at once.";
        let note = "The plumber came today.";
        let section = [part("Pets", Heading), part("None.", Prose)];
        let parts = [&[part(long, Prose), part(note, Prose), part(long, Prose), part("Figure 2", Prose)], &section[..]]
            .concat();
        assert_eq!(texts(&parts), [long, note, &format!("{long}\n\nFigure 2"), "Pets\n\nNone."]);

        let on = |page: u32, text: &str, kind| Part {
            place: Place { page: Some(page), ..Place::default() },
            ..part(text, kind)
        };
        let pages = [
            on(1, long, Prose),
            on(1, "V.", Heading),
            on(1, "Lease 1", Margin),
            on(2, long, Prose),
            on(2, "Lease 2", Margin),
        ];
        assert_eq!(texts(&pages), [&format!("{long}\n\nV."), "Lease 1", long]);
    }

    #[test]
    fn rows_of_prose_are_embedded_however_late_they_come() {
        let rows = "heron\t12\tmarsh\n".repeat(10_000) + "egret\t3\tIt flew off when the dog barked\n";
        let cuts = split(&[part(&rows.repeat(2), Table)]);
        let late = &cuts[EMBEDDED_RECORDS as usize..];
        assert_eq!(late.iter().filter(|cut| cut.deferred).count(), 2);
        for cut in late {
            let has_prose = cut.passage.text.contains("barked");
            assert_eq!((cut.embedded, cut.deferred, cut.capped), (has_prose, has_prose, !has_prose));
        }
    }

    #[test]
    fn blobs_and_endless_tables_are_kept_but_not_embedded() {
        let embedded = |cuts: Vec<Cut>| (cuts.len() > 200, cuts.iter().filter(|cut| cut.embedded).count() as u32);
        assert_eq!(embedded(split(&[part(&"heron\t12\tmarsh\n".repeat(20_000), Table)])), (true, EMBEDDED_RECORDS));
        assert_eq!(embedded(split(&[part(&"TWFueSBoYW5kcyBtYWtl".repeat(20_000), Prose)])), (true, 0));
    }
}
