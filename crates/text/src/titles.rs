//! Finds the titles that a format does not mark: "15.6 Governing Law." before its clause, or a heading in plain text.

use crate::cutting::is_abbreviation;
use crate::markers::{Marker, Style};

const MOST_BYTES: usize = 100;
/// The most words of a title in title case. Where only its first word has a capital, it must be shorter to be told
/// from a sentence, and shorter still if it ends as one does.
const TITLE_CASE_WORDS: usize = 12;
const LINE_WORDS: usize = 7;
const RUN_IN_WORDS: usize = 3;
/// What stays in lower case in a title.
#[rustfmt::skip]
const SMALL_WORDS: &[&str] = &[
    "a", "an", "and", "as", "at", "by", "for", "from", "in", "not", "of", "on", "or", "the", "to", "upon", "with",
    "und", "des", "von", "de", "du", "et", "y",
];
/// With a capital, these start the sentence after a title that has no full stop.
#[rustfmt::skip]
const SENTENCE_OPENERS: &[&str] = &[
    "The", "This", "These", "Each", "Either", "Neither", "Any", "All", "If", "Except", "Subject", "Unless", "Nothing",
    "Notwithstanding", "During", "You", "We", "It",
];

/// The marker with which `text` starts, and the end of the title after it.
pub fn marker_and_title(text: &str) -> Option<(Marker, Option<usize>)> {
    let marker = Marker::of(text)?;
    let title = if marker.style == Style::Bullet { None } else { title_after(text, &marker) };
    (title.is_some() || !marker.needs_title).then_some((marker, title))
}

fn title_after(text: &str, marker: &Marker) -> Option<usize> {
    let rest = text[marker.bytes..].trim_start_matches(|sign: char| sign.is_whitespace() || "-–—:".contains(sign));
    let is_division = matches!(marker.style, Style::Division(_));
    if rest.is_empty() && is_division {
        return Some(marker.bytes);
    }
    if !rest.starts_with(char::is_uppercase) {
        return None;
    }
    // "12 Marsh Lane. It is" has the form of a title too.
    let may_run_in = is_division || !marker.needs_title;
    let length = title_line(rest).or_else(|| may_run_in.then(|| run_in(rest).or_else(|| unpunctuated(rest)))?)?;
    Some(text.len() - rest.len() + length)
}

/// The length of the first line, without its punctuation, if that line is a title.
pub fn title_line(text: &str) -> Option<usize> {
    let line = start_of(text).lines().next()?.trim_end();
    let rest = text[line.len()..].trim_start();
    let title = line.trim_end_matches(['.', ':']);
    let words = title.split_whitespace().count();
    let is_plain =
        title.len() == line.len() && words <= LINE_WORDS && !title.ends_with(" or") && !title.ends_with(" and");
    let is_title = line.len() < MOST_BYTES - 4
        && title.starts_with(char::is_uppercase)
        && title.ends_with(|last: char| last.is_alphanumeric() || ")]”".contains(last))
        && !title.contains(['_', '@', '=', '\t', ':'])
        && !title.contains(". ")
        && (is_title_case(title) || is_plain)
        && (rest.is_empty() || starts_text(rest));
    is_title.then_some(title.len())
}

/// "Governing Law. This agreement is"
fn run_in(text: &str) -> Option<usize> {
    let start = start_of(text);
    let (end, stop) = start.match_indices(['.', ':', '–', '—']).next()?;
    let title = text[..end].trim_end();
    let after = &text[end + stop.len()..];
    let is_title = (is_title_case(title) || title.split_whitespace().count() <= RUN_IN_WORDS)
        && !title.contains('_')
        && !is_abbreviation(title.rsplit(' ').next()?)
        && (stop != "." || after.starts_with(char::is_whitespace))
        && starts_text(after.trim_start());
    is_title.then_some(title.len())
}

/// "GOVERNING LAW Disputes are" or "Governing Law This agreement is"
fn unpunctuated(text: &str) -> Option<usize> {
    start_of(text).match_indices(' ').map(|(end, _)| end).find(|&end| {
        let title = &text[..end];
        let after = &text[end + 1..];
        let next = start_of(after).split(' ').next().unwrap_or_default();
        let is_capitalised = next.starts_with(char::is_uppercase) && next.contains(char::is_lowercase);
        let leaves_capitals = title.len() > 5 && !title.contains(char::is_lowercase) && is_capitalised;
        let is_subclause = || Marker::of(after).is_some_and(|marker| marker.value == 1 && !marker.needs_title);
        (leaves_capitals || SENTENCE_OPENERS.contains(&next) || is_subclause())
            && title.ends_with(char::is_alphabetic)
            && !title.contains('.')
            && is_title_case(title)
    })
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_BYTES)]
}

/// Whether a sentence or a subclause starts here.
fn starts_text(text: &str) -> bool {
    text.starts_with(|first: char| first.is_uppercase() || "\"“„«[".contains(first))
        || Marker::of(text).is_some_and(|marker| !marker.needs_title)
}

fn is_title_case(title: &str) -> bool {
    let is_lower = |word: &str| word.starts_with(char::is_lowercase);
    // "Okafor NB, Lind T" are authors.
    let is_initials = |word: &str| word.len() <= 4 && word.ends_with(',') && !word.contains(char::is_lowercase);
    let has_authors = title.contains(char::is_lowercase) && title.split_whitespace().any(is_initials);
    !has_authors
        && title.split_whitespace().count() <= TITLE_CASE_WORDS
        && title.split_whitespace().all(|word| !is_lower(word) || SMALL_WORDS.contains(&word))
        && title.split_whitespace().next_back().is_some_and(|last| !is_lower(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn title(text: &str) -> Option<&str> {
        marker_and_title(text)?.1.map(|end| &text[..end])
    }

    #[test]
    fn a_title_is_found_however_it_is_set() {
        for (text, expected) in [
            ("15.6 Governing Law. This lease is", "15.6 Governing Law"),
            ("3. Restrictions: The tenant agrees that:", "3. Restrictions"),
            ("7. Term and notice. Either side may", "7. Term and notice"),
            ("2 Use of the garden\nThe tenant mows it.", "2 Use of the garden"),
            ("9. GOVERNING LAW Disputes go to court.", "9. GOVERNING LAW"),
            ("Section 4.1 Quiet Enjoyment The landlord keeps away.", "Section 4.1 Quiet Enjoyment"),
            ("ARTICLE 5 - KEYS 5.1 Copies. None", "ARTICLE 5 - KEYS"),
            ("§ 4 Kaution", "§ 4 Kaution"),
        ] {
            assert_eq!(title(text), Some(expected));
        }
    }

    #[test]
    fn sentences_references_and_authors_have_no_title() {
        for text in [
            "4. The tenant pays the rent monthly. It is due",
            "Section 2 applies to the garden.",
            "§ 27 Abs. 2 gilt auch hier.",
            "3. Okafor N. Tides of the inner sea.",
            "2.2 ACME shall keep the keys.",
            "(b) the garden; and",
            "1. Press the red button.",
        ] {
            assert_eq!(title(text), None, "{text}");
        }
    }
}
