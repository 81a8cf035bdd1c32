//! Lays the markup of a note's file over the passages that the library stores of it.

use kindred_extract::{self as extract, Markup};
use kindred_types::{DocumentId, DocumentRef, Note, Passage, PassageId, Result, Stale, Style, Styled};

use crate::Reader;
use crate::stored::headings_and_body;

impl Reader {
    /// A note's properties and styles. `None` for any other kind of document.
    pub async fn note(&self, id: DocumentRef) -> Result<Option<Note>> {
        let Some(file) = self.whole_file(id, |content| extract::has_markup(&content.reader))? else { return Ok(None) };
        // Where the file cannot be read, its stored text is still shown.
        let mut markup = Markup::default();
        if self.staleness(&file) != Some(Stale::Offline) {
            markup = self.with_worker(async |worker| Ok(worker.markup(&file.path).await.unwrap_or_default())).await?;
        }
        if markup.letters.is_empty() {
            return Ok(Some(Note::default()));
        }
        let first = PassageId::new(DocumentId(id.document), 0);
        let passages = self.database.read(|snapshot| Ok(snapshot.passages(first, PassageId::PER_DOCUMENT)?))?;
        Ok(Some(laid_over(markup, &passages).unwrap_or_default()))
    }
}

/// The text in which a passage's styles count their offsets: its headings, and then its body.
pub(crate) fn styled_text(passage: &Passage) -> String {
    let text = passage.own_text();
    let (headings, body) = headings_and_body(passage);
    [&text[headings], &text[body]].concat()
}

/// `None` where the file no longer says what the passages do.
fn laid_over(Markup { properties, letters, styles }: Markup, passages: &[Passage]) -> Option<Note> {
    // For each byte of `stored`: its passage, and the UTF-16 range of its letter there.
    let mut stored = String::new();
    let mut places = Vec::new();
    for (passage, index) in passages.iter().zip(0..) {
        let mut end = 0;
        for letter in styled_text(passage).chars() {
            let start = end;
            end += letter.len_utf16() as u32;
            if !letter.is_whitespace() {
                stored.push(letter);
                places.resize(stored.len(), (index, start, end));
            }
        }
    }
    // Properties of a few letters are not stored.
    let text_end = styles.iter().find(|(_, style)| *style == extract::Style::Properties).map(|(range, _)| range.start);
    if stored != letters && text_end.and_then(|end| letters.get(..end)) != Some(&stored) {
        return None;
    }
    let place = |(range, style): (std::ops::Range<usize>, extract::Style)| {
        let first = places.get(range.start)?;
        let last = places.get(range.end.checked_sub(1)?)?;
        let (style, value) = named(style);
        Some(Styled { style, value, start: (first.0, first.1), end: (last.0, last.2) })
    };
    Some(Note { properties, styles: styles.into_iter().filter_map(place).collect() })
}

fn named(style: extract::Style) -> (Style, String) {
    use extract::Style::*;
    let bare = match style {
        Link(target) => return (Style::Link, target),
        Block(id) => return (Style::Block, id),
        Tag(tag) => return (Style::Tag, tag),
        Callout(kind) => return (Style::Callout, kind),
        Heading(level) => return (Style::Heading, level.to_string()),
        Nested(depth) => return (Style::Nested, depth.to_string()),
        CalloutTitle => Style::CalloutTitle,
        Quotation => Style::Quotation,
        Highlight => Style::Highlight,
        Strong => Style::Strong,
        Emphasis => Style::Emphasis,
        Struck => Style::Struck,
        Code => Style::Code,
        CodeBlock => Style::CodeBlock,
        Task(false) => Style::Task,
        Task(true) => Style::Done,
        Line => Style::Line,
        Addresses => Style::Addresses,
        Properties => Style::Properties,
    };
    (bare, String::new())
}
