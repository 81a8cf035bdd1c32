//! Widens a passage to whole sentences, also over a page's end, and puts an ellipsis where that cannot be done.

use kindred_store::Snapshot;
use kindred_text::{ends_sentence, sentences};
use kindred_types::{Error, Passage, PassageId, PassageKind, Result};

use crate::blocks::is_row;

/// How many passages of notes, figures and margins may lie between the halves of a sentence.
const REACH: u32 = 12;
/// A line that was cut at a fixed width is at least this long.
const WRAPPED_CHARS: usize = 50;

/// A passage's body in whole sentences, and the passages that it is taken from. `flows` says that sentences run on
/// from page to page, as they do in a PDF and not on slides.
pub fn whole_sentences(snapshot: &Snapshot, id: PassageId, flows: bool) -> Result<(String, Vec<Passage>)> {
    let first = id.index().saturating_sub(REACH);
    let near = snapshot.passages(PassageId::new(id.document(), first), id.index() - first + 1 + REACH)?;
    let (before, rest) = near.split_at_checked((id.index() - first) as usize).ok_or_else(Error::gone)?;
    let (passage, after) = rest.split_first().ok_or_else(Error::gone)?;
    let (text, used) = widened(before, passage, after, flows);
    Ok((text, used.into_iter().cloned().collect()))
}

/// The text, and the passages that it is taken from.
fn widened<'a>(
    before: &'a [Passage],
    passage: &'a Passage,
    after: &'a [Passage],
    flows: bool,
) -> (String, Vec<&'a Passage>) {
    let mut text = body(passage);
    let mut used = vec![passage];
    if passage.kind == PassageKind::Preformatted {
        return (text, used);
    }
    let resumes = flows && starts_lowercase(&text);
    let breaks_off = flows && is_unfinished(&text);

    let earlier = match passage.continues_paragraph() {
        true => before.last(),
        false => {
            over_the_break(passage, before.iter().rev()).next().filter(|last| resumes && is_unfinished(&body(last)))
        }
    };
    match earlier.map(|earlier| (earlier, body(earlier))) {
        Some((_, words)) if ends_sentence(&words) => {}
        Some((earlier, words)) => {
            let last = sentences(&words).pop().unwrap_or_default();
            let starts_earlier =
                last.start == 0 && (earlier.continues_paragraph() || flows && starts_lowercase(&words));
            text = format!("{}{} {text}", if starts_earlier { "… " } else { "" }, &words[last]);
            used.insert(0, earlier);
        }
        None if resumes => text.insert_str(0, "… "),
        None => {}
    }

    let later =
        after.first().filter(|next| next.continues_paragraph() && !ends_sentence(&text)).map(|next| (next, body(next)));
    let next_page = || over_the_break(passage, after.iter()).next().and_then(|next| Some((next, resumption(next)?)));
    if let Some((later, words)) = later.or_else(|| if breaks_off { next_page() } else { None }) {
        let first = sentences(&words).first().map_or(&*words, |first| &words[first.clone()]);
        text = format!("{text} {first}{}", if ends_sentence(first) { "" } else { " …" });
        used.push(later);
    } else if breaks_off
        && text.ends_with(|last: char| ",-".contains(last) || last.is_alphabetic() && !last.is_uppercase())
    {
        text.push_str(" …");
    }
    (text, used)
}

/// Outwards from `start`, the prose on other pages, unless more prose on its own page comes between.
fn over_the_break<'a>(
    start: &Passage,
    outwards: impl Iterator<Item = &'a Passage>,
) -> impl Iterator<Item = &'a Passage> {
    let page = start.page;
    let is_note = |passage: &Passage| passage.text.starts_with(char::is_numeric);
    let prose = outwards.filter(move |passage| passage.kind == PassageKind::Prose && !is_note(passage));
    prose.take_while(move |passage| passage.page.zip(page).is_some_and(|(a, b)| a.abs_diff(b) == 1))
}

/// The rest of a sentence with which a passage opens. On a scan the page's header may come before it.
fn resumption(passage: &Passage) -> Option<String> {
    let text = body(passage);
    let (opening, rest) = text.split_once("\n\n").unwrap_or_default();
    let below_header = (!ends_sentence(opening) && !is_running(opening)).then_some(rest);
    [Some(&*text), below_header].into_iter().flatten().find(|text| starts_lowercase(text)).map(str::to_owned)
}

fn body(passage: &Passage) -> String {
    let body = passage.text.get(passage.heading_bytes as usize..).map(str::trim);
    let body = body.filter(|body| !body.is_empty()).unwrap_or(&passage.text);
    if passage.kind == PassageKind::Preformatted { body.to_owned() } else { unwrapped(body) }
}

/// Undoes the wrapping of mail and plain text. Short lines, as of an address, the items of a list and the rows of
/// a table stay apart.
pub fn unwrapped(text: &str) -> String {
    let mut joined = String::new();
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        joined.push_str(line);
        if let Some(next) = lines.peek().map(|next| next.trim_start()) {
            let is_item = next.trim_start_matches(char::is_numeric).starts_with(['-', '*', '•', '>', '.', ')']);
            let in_table = is_row(line) || is_row(next);
            let runs_on = line.chars().count() >= WRAPPED_CHARS && !next.is_empty() && !is_item && !in_table;
            joined.push(if runs_on { ' ' } else { '\n' });
        }
    }
    joined
}

fn starts_lowercase(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default().trim_end_matches([',', '.', ';']);
    let is_item =
        word.chars().count() == 1 && text.split_whitespace().next().is_some_and(|marker| marker.ends_with('.'));
    !word.is_empty() && !is_item && word.chars().all(|letter| letter.is_lowercase() || letter == '-')
}

/// Whether the text ends in the middle of a sentence, and not with a label or an item of a list.
fn is_unfinished(text: &str) -> bool {
    let last = text.lines().next_back().unwrap_or_default();
    is_running(last) && !last.starts_with('•') && !last.ends_with([':', ';']) && !ends_sentence(last)
}

/// A full line of which most words are plain ones, and not names or figures.
fn is_running(line: &str) -> bool {
    let words = || line.split_whitespace();
    line.chars().count() >= WRAPPED_CHARS && 2 * words().filter(|word| starts_lowercase(word)).count() > words().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "The tide turns at noon on most days. The harbour master may then close the lock to all boats";
    const REST: &str = "that draw more than two metres. The fee for a night is due on arrival.";

    fn on(page: u32, kind: PassageKind, text: &str) -> Passage {
        Passage { text: text.to_owned(), kind, page: Some(page), ..Passage::default() }
    }

    fn quote(passages: &[Passage], at: usize, flows: bool) -> String {
        widened(&passages[..at], &passages[at], &passages[at + 1..], flows).0
    }

    #[test]
    fn a_sentence_is_followed_over_a_page_s_end_past_notes_and_margins() {
        let note = on(1, PassageKind::Prose, "1 See the rules of the harbour.");
        let pages = [
            on(1, PassageKind::Prose, START),
            note,
            on(2, PassageKind::Aside, "harbour rules"),
            on(2, PassageKind::Prose, REST),
        ];
        assert_eq!(quote(&pages, 0, true), format!("{START} that draw more than two metres."));
        assert_eq!(quote(&pages, 3, true), format!("The harbour master may then close the lock to all boats {REST}"));
        assert_eq!([quote(&pages, 0, false), quote(&pages, 3, false)], [START, REST], "slides stand alone");
    }

    #[test]
    fn a_scan_s_header_is_passed_over_and_a_line_of_figures_starts_no_sentence() {
        let scan =
            [on(1, PassageKind::Prose, START), on(2, PassageKind::Prose, &format!("Case 18-12 Page 2 of 9\n\n{REST}"))];
        assert_eq!(quote(&scan, 0, true), format!("{START} that draw more than two metres."));
        let dates = "Visited: 7 July 2015 Published: 5 October 2015 Revised: 2016";
        assert_eq!(quote(&[on(1, PassageKind::Prose, dates), on(2, PassageKind::Prose, REST)], 0, true), dates);
    }

    #[test]
    fn a_sentence_whose_other_half_is_not_found_has_an_ellipsis() {
        let pages = [
            on(1, PassageKind::Prose, START),
            on(2, PassageKind::Prose, "b. Fees are listed below."),
            on(3, PassageKind::Prose, REST),
        ];
        assert_eq!([quote(&pages, 0, true), quote(&pages, 2, true)], [format!("{START} …"), format!("… {REST}")]);
    }

    #[test]
    fn wrapped_lines_are_joined_but_an_address_a_list_and_a_table_are_not() {
        let kept = format!("\n\nInes Moreau\nPort Ellen\n\n{START}\n- one\n2. two\n{START}\t1\n{START}\t2");
        assert_eq!(unwrapped(&format!("{START}\n{REST}{kept}")), format!("{START} {REST}{kept}"));
    }
}
