//! A document's table of contents: a PDF's bookmarks where it has any, and else the headings of its stored text.

use kindred_extract::Bookmark;
use kindred_store::Snapshot;
use kindred_text::is_title_block;
use kindred_types::{DocumentId, DocumentRef, Heading, Match, Passage, PassageId, Result, Style};

use crate::Reader;
use crate::notes::styled_text;
use crate::stored::headings_and_body;

const MAX_HEADINGS: u32 = 5000;
/// How much of a paragraph's start is compared with a bookmark, whose title may be cut short or run over several lines.
const COMPARED_LETTERS: usize = 24;
/// In a document this long, a first page with so many lines in large type, or with all of them, is a cover.
const COVERED_PAGES: usize = 10;
const COVER_HEADINGS: usize = 6;
/// What statutes, contracts and reports call their numbered divisions.
const DIVISIONS: [&str; 6] = ["part", "title", "chapter", "article", "section", "item"];

impl Reader {
    /// A document's headings, in reading order.
    pub async fn headings(&self, id: DocumentRef) -> Result<Vec<Heading>> {
        let document = DocumentId(id.document);
        let mut bookmarks = Vec::new();
        if let Some(path) = self.drawable(id)? {
            bookmarks = self.with_worker(async |worker| Ok(worker.bookmarks(&path).await.unwrap_or_default())).await?;
        }
        // A single bookmark only names the file.
        if bookmarks.len() > 1 {
            return self.database.read(|snapshot| placed(snapshot, document, bookmarks));
        }
        let styles = self.note(id).await?.unwrap_or_default().styles;
        if styles.is_empty() {
            return self.database.read(|snapshot| stored(snapshot, document));
        }
        // A note's markup also knows the levels, and the headings that no text follows.
        self.database.read(|snapshot| {
            let mut headings = Vec::new();
            for styled in styles.iter().filter(|styled| styled.style == Style::Heading) {
                let (index, start) = styled.start;
                let (_, end) = styled.end;
                let passage = snapshot.passage(PassageId::new(document, index))?.unwrap_or_default();
                let units =
                    Vec::from_iter(styled_text(&passage).encode_utf16().take(end as usize).skip(start as usize));
                let text = String::from_utf16_lossy(&units);
                let level = styled.value.parse().unwrap_or(1);
                headings.push(Heading { text, level, at: Match { index, page: None }, opens_passage: true });
            }
            Ok(headings)
        })
    }
}

/// Sheets and chapters are the first level. Below them, only its number or its division tells a heading's.
fn stored(snapshot: &Snapshot, document: DocumentId) -> Result<Vec<Heading>> {
    let mut all = Vec::new();
    let mut section = None;
    let mut divisions = Divisions::default();
    for id in snapshot.opening_passages(document, MAX_HEADINGS)? {
        let Some(passage) = snapshot.passage(id)? else { continue };
        let at = Match { index: id.index(), page: passage.page };
        let mut add = |text: &str, level| all.push(Heading { text: text.to_owned(), level, at, opens_passage: true });
        if passage.section != section {
            section.clone_from(&passage.section);
            section.iter().for_each(|name| add(name, 1));
        }
        let lines = passage.own_text()[headings_and_body(&passage).0].lines();
        let lines = lines.filter(|&text| text.contains(char::is_alphanumeric) && Some(text) != section.as_deref());
        // A paper's authors are printed like a second heading.
        for text in lines.take(if at.index == 0 && is_title_block(&passage.text) { 1 } else { usize::MAX }) {
            add(text, u32::from(section.is_some()) + divisions.level(text));
        }
    }
    let on_first_page = all.iter().take_while(|heading| heading.at.page == Some(1)).count();
    let is_long = snapshot.passages_by_page(document)?.len() >= COVERED_PAGES;
    let has_cover = is_long && (on_first_page >= COVER_HEADINGS || on_first_page == all.len());
    Ok(all.split_off(if has_cover { on_first_page } else { 0 }))
}

/// The kinds of division that are open, the outermost first.
#[derive(Default)]
struct Divisions(Vec<&'static str>);

impl Divisions {
    /// "Item 2" is level with the last item, and what has no such word lies within the last division.
    fn level(&mut self, heading: &str) -> u32 {
        let mut words = heading.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let number = words.next().unwrap_or_default();
        let is_number = number.starts_with(|digit: char| digit.is_ascii_digit())
            || !number.is_empty() && number.chars().all(|numeral| "IVXL".contains(numeral));
        let Some(kind) = DIVISIONS.into_iter().find(|kind| is_number && kind.eq_ignore_ascii_case(first)) else {
            return self.0.len() as u32 + numbered_level(heading);
        };
        self.0.truncate(self.0.iter().position(|open| *open == kind).unwrap_or(self.0.len()));
        self.0.push(kind);
        self.0.len() as u32
    }
}

/// 3 for "2.1.4 Tides" or "A.1.4 Tides", and 1 for a heading with no number.
fn numbered_level(heading: &str) -> u32 {
    let steps = heading.split(' ').next().unwrap_or_default().split('.').skip(1);
    1 + steps.take_while(|step| step.len() <= 2 && step.parse::<u8>().is_ok()).count() as u32
}

fn placed(snapshot: &Snapshot, document: DocumentId, bookmarks: Vec<Bookmark>) -> Result<Vec<Heading>> {
    let pages = snapshot.passages_by_page(document)?;
    let start = |text: &str| {
        String::from_iter(
            text.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).take(COMPARED_LETTERS),
        )
    };
    let mut all = Vec::new();
    let mut on_page: Vec<Passage> = Vec::new();
    for Bookmark { title, level, page } in bookmarks {
        let next = pages.get(pages.partition_point(|(other, ..)| *other < page)).or(pages.last());
        let (first, last) = next.map_or((0, 0), |(_, first, last)| (first.index(), last.index()));
        if on_page.first().is_none_or(|passage| passage.page != Some(page)) {
            on_page = snapshot.passages(PassageId::new(document, first), last - first + 1)?;
        }
        let wanted = start(&title);
        let is_it = |passage: &Passage| passage.page == Some(page) && !wanted.is_empty();
        let titled = |passage: &Passage| passage.own_text().lines().any(|line| start(line) == wanted);
        let found = on_page.iter().position(|passage| is_it(passage) && titled(passage));
        let found = found
            .or(on_page.iter().position(|passage| is_it(passage) && start(passage.own_text()).starts_with(&wanted)));
        let at = Match { index: first + found.unwrap_or(0) as u32, page: Some(page) };
        all.push(Heading { text: title, level, at, opens_passage: found.is_some() });
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_a_division_lies_within_it() {
        let headings = ["Notice", "PART I", "Item 1—Business", "General", "Item 1A", "Part of the cost", "Part II"];
        let mut divisions = Divisions::default();
        assert_eq!(headings.map(|heading| divisions.level(heading)), [1, 1, 2, 3, 2, 3, 1]);
    }

    #[test]
    fn a_heading_s_number_tells_its_level() {
        let headings = ["Tides", "2. Tides", "2.1 Tides", "A.1.4. Tides", "U.S. Tides", "1.500 boats"];
        assert_eq!(headings.map(numbered_level), [1, 1, 2, 3, 1, 1]);
    }
}
