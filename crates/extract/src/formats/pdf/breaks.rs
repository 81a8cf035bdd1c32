//! Rejoins a sentence that the end of a column or of a page broke, past the notes, figures and margins in between.

use kindred_types::part::Kind;

use super::glyphs::Word;
use super::lines::ends_sentence;
use super::paragraphs::{Paragraph, commonest, is_list_marker, same_size};
use crate::wrapping::{Vocabulary, is_hyphen, is_unspaced};

/// How many paragraphs may lie between the two halves. A chart has dozens of labels.
const REACH: usize = 80;
/// A single line with fewer words is a label, unless it shows that it is part of a sentence.
const LABEL_WORDS: usize = 6;
/// No more text than this is moved to a page on which it is not printed.
const MOVED_BYTES: usize = 400;

/// Makes one paragraph of two on the same page.
pub(super) fn join_columns(paragraphs: Vec<Paragraph>, vocabulary: &Vocabulary) -> Vec<Paragraph> {
    let mut joined: Vec<Paragraph> = Vec::with_capacity(paragraphs.len());
    for mut next in paragraphs {
        let resumes = next.kind == Kind::Prose && starts_lowercase(&next) && !is_label(&next);
        let open = resumes.then(|| unfinished(&joined, next.style.size)).flatten().filter(|&index| {
            let open = &joined[index];
            let last_word = open.words.last().map(|word| word.rect);
            let new_column = last_word.is_some_and(|last| next.words[0].rect.bottom < last.top);
            let between = &joined[index + 1..];
            let unbroken = new_column && between.iter().all(|found| found.kind != Kind::Heading);
            open.ends_full && open.lines > 1 && (unbroken || between.iter().any(is_caption))
        });
        match open {
            Some(index) => {
                let open = &mut joined[index];
                open_end(&mut open.words, &next.words, vocabulary);
                open.words.append(&mut next.words);
                (open.lines, open.ends_full) = (open.lines + next.lines, next.ends_full);
            }
            None => joined.push(next),
        }
    }
    joined
}

/// Gives a sentence that runs from `last` to `next` whole to the page that has most of it.
pub(super) fn join_pages(last: &mut [Paragraph], next: &mut [Paragraph], body_size: f32, vocabulary: &Vocabulary) {
    let own_size = commonest(next.iter().map(|paragraph| (paragraph.style.size, paragraph.words.len())));
    let halves = |size: f32| {
        let open = unfinished(last, size)?;
        let resumes = |found: &Paragraph| is_body(found, size) && (!is_label(found) || starts_lowercase(found));
        let mut candidates = (0..next.len().min(REACH)).filter(|&index| resumes(&next[index]));
        let first = candidates.next()?;
        // A header that no other page repeats is not known as a margin.
        let may_be_header =
            next[first].lines == 1 && !starts_lowercase(&next[first]) && ends_in_hyphen(&last[open].words);
        let rest =
            candidates.next().filter(|&second| may_be_header && starts_lowercase(&next[second])).unwrap_or(first);
        // A chart's title may come between, but only a small letter is proof enough of that.
        let headed = next[..rest].iter().chain(&last[open..]).any(|found| found.kind == Kind::Heading);
        let listed = is_list_marker(next[rest].words[0].text.trim_end(), true);
        (!listed
            && if starts_lowercase(&next[rest]) {
                last[open].ends_full || !headed
            } else {
                last[open].ends_full && !headed
            })
        .then_some((open, rest))
    };
    let Some((open, rest)) = [Some(body_size), own_size].into_iter().flatten().find_map(halves) else { return };
    let (open, rest) = (&mut last[open].words, &mut next[rest].words);

    let start = (1..open.len()).rfind(|&index| parts_sentences(&open[index - 1], &open[index])).unwrap_or(0);
    let end = (1..rest.len()).find(|&index| parts_sentences(&rest[index - 1], &rest[index])).unwrap_or(rest.len());
    let bytes = |words: &[Word]| words.iter().map(|word| word.text.len()).sum::<usize>();
    let (before, after) = (bytes(&open[start..]), bytes(&rest[..end]));
    if before < after.min(MOVED_BYTES) {
        open_end(open, rest, vocabulary);
        rest.splice(..0, open.drain(start..));
    } else if after <= MOVED_BYTES || ends_in_hyphen(open) {
        open_end(open, rest, vocabulary);
        open.extend(rest.drain(..if after <= MOVED_BYTES { end } else { 1 }));
    }
}

/// The last paragraph of text in this size, if it stops in mid-sentence.
fn unfinished(paragraphs: &[Paragraph], size: f32) -> Option<usize> {
    let near = (0..paragraphs.len()).rev().take(REACH);
    let mut texts = near.filter(|&index| is_body(&paragraphs[index], size) && !is_label(&paragraphs[index]));
    let last = texts.next()?;
    // Half a word shows where the text stops, though a footer or a note in the same type follows.
    let index = texts.next().filter(|&index| ends_in_hyphen(&paragraphs[index].words)).unwrap_or(last);
    let open = &paragraphs[index];
    // A note's mark may follow the full stop.
    let mut words = open.words.iter().rev().skip_while(|word| word.style.size < 0.85 * open.style.size);
    let ended = words.next().is_none_or(|word| ends_sentence(&word.text) || word.text.trim_end().ends_with([':', ';']));
    (!ended).then_some(index)
}

fn is_body(paragraph: &Paragraph, size: f32) -> bool {
    let has_text = paragraph.kind == Kind::Prose && !paragraph.words.is_empty();
    has_text && size > 0.0 && same_size(paragraph.style.size, size) && !is_caption(paragraph)
}

fn is_label(paragraph: &Paragraph) -> bool {
    let words = &paragraph.words;
    let in_sentence = ends_in_hyphen(words) || words.last().is_some_and(|word| ends_sentence(&word.text));
    paragraph.lines == 1 && words.len() < LABEL_WORDS && !in_sentence
}

/// Such as "Figure 3:" and "Tabelle 2.".
fn is_caption(paragraph: &Paragraph) -> bool {
    let [name, number, ..] = &paragraph.words[..] else { return false };
    let numbered =
        number.text.starts_with(|c: char| c.is_ascii_digit()) && number.text.trim_end().ends_with([':', '.']);
    numbered && name.text.starts_with(char::is_uppercase)
}

fn starts_lowercase(paragraph: &Paragraph) -> bool {
    paragraph.words.first().is_some_and(|word| word.text.starts_with(char::is_lowercase))
}

fn ends_in_hyphen(words: &[Word]) -> bool {
    let stem = words.last().and_then(|word| word.text.trim_end().strip_suffix(is_hyphen));
    stem.is_some_and(|stem| stem.ends_with(char::is_alphabetic))
}

/// Not after an initial or an abbreviation, as far as its length and the next word show one.
fn parts_sentences(word: &Word, next: &Word) -> bool {
    let abbreviated = word.text.trim_end().chars().count() <= 3 && !word.text.contains(is_unspaced);
    ends_sentence(&word.text) && !abbreviated && !next.text.starts_with(|c: char| c.is_lowercase() || c.is_numeric())
}

/// Ends the last of `words` as a line's end does, and not as a paragraph's.
fn open_end(words: &mut [Word], next: &[Word], vocabulary: &Vocabulary) {
    if let (Some(last), Some(next)) = (words.last_mut(), next.first()) {
        last.text.truncate(last.text.trim_end().len());
        vocabulary.join(&mut last.text, next.text.trim_end());
    }
}
