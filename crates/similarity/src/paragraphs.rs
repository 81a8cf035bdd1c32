//! Gives a document's paragraphs back from its passages, which join short ones and cut long ones.

use kindred_text::{ends_sentence, is_unspaced};
use kindred_types::{Passage, PassageKind, TextId};

#[derive(Debug, Clone, PartialEq)]
pub struct Paragraph {
    pub text: String,
    pub page: Option<u32>,
    /// The stored text of the passage that it starts in, if it is most of that, so that its vector can stand for it.
    pub stored: Option<TextId>,
}

impl Paragraph {
    /// Its text without what differs between formats: spacing, bullets, ligatures and the shape of quotation marks.
    /// Letter case, digits and all other punctuation stay.
    pub fn key(&self) -> String {
        let words: Vec<&str> = self.text.trim_start_matches(['•', '◦', '▪', '\u{F0B7}']).split_whitespace().collect();
        plain_type(&words.join(" "))
    }
}

/// Without ligatures, and with straight quotation marks.
pub fn plain_type(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            'ﬀ'..='ﬆ' => plain.extend(unicode_normalization::UnicodeNormalization::nfkc(letter)),
            _ => plain.push(letter),
        }
    }
    plain
}

/// A row of a table, or a line of code, counts as a paragraph.
pub fn paragraphs(passages: &[(Passage, Option<TextId>)]) -> Vec<Paragraph> {
    let mut all: Vec<Paragraph> = Vec::new();
    let mut last_prose: Option<(usize, Option<u32>)> = None;
    for (passage, stored) in passages {
        let pieces = passage.own_text().split(if passage.kind == PassageKind::Preformatted { "\n" } else { "\n\n" });
        for (at, piece) in pieces.map(str::trim).filter(|piece| !piece.is_empty()).enumerate() {
            // A sentence that runs on from the page before is still that paragraph, whatever header lies between.
            let runs_on = |&(open, page): &(usize, Option<u32>)| {
                page != passage.page && !ends_sentence(&all[open].text) && piece.starts_with(char::is_lowercase)
            };
            let open = match passage.kind {
                _ if at > 0 => None,
                PassageKind::Preformatted => None,
                _ if passage.continues_paragraph() => all.len().checked_sub(1),
                PassageKind::Prose => last_prose.filter(runs_on).map(|(open, _)| open),
                _ => None,
            };
            match open {
                Some(open) => {
                    let spaced = !piece.starts_with(is_unspaced) && !all[open].text.ends_with(is_unspaced);
                    all[open].text.extend([if spaced { " " } else { "" }, piece]);
                }
                None => {
                    let stored = stored.filter(|_| 4 * piece.len() >= 3 * passage.text.len());
                    all.push(Paragraph { text: piece.to_owned(), page: passage.page, stored });
                }
            }
            if passage.kind == PassageKind::Prose {
                last_prose = Some((open.unwrap_or(all.len() - 1), passage.page));
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paragraphs_are_whole_again_across_passages_and_pages() {
        let passage = |text: &str, page, kind, continues| {
            (Passage { text: text.into(), page: Some(page), kind, continues, ..Passage::default() }, None)
        };
        let found = paragraphs(&[
            passage("Rent\n\nIt is due monthly.", 1, PassageKind::Prose, false),
            passage("It rises by", 1, PassageKind::Prose, true),
            passage("Lease of 2024", 2, PassageKind::Aside, false),
            passage("two percent.\n\nKeys", 2, PassageKind::Prose, false),
        ]);
        let texts: Vec<&str> = found.iter().map(|paragraph| paragraph.text.as_str()).collect();
        assert_eq!(texts, ["Rent", "It is due monthly. It rises by two percent.", "Lease of 2024", "Keys"]);
    }
}
