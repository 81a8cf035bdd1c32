//! Gathers lines into paragraphs, headings, listings and tables. Lengths are in font sizes.

use std::collections::BTreeMap;

use kindred_types::part::Kind;

use super::cells::is_row;
use super::geometry::Rect;
use super::glyphs::{Style, Word};
use super::lines::{HEADING_SIZE, Line};
use super::rows::Row;
use super::tables;
use crate::office::blocks::CELL_BYTES;
use crate::wrapping::Vocabulary;

/// Type that differs by this share belongs to another paragraph.
const SIZE_CHANGE: f32 = 0.08;
pub(super) const HEADING_LINES: usize = 3;
pub(super) const HEADING_CHARS: usize = 160;
/// Double spacing puts lines 2.3 apart. Lines that are further apart never share a paragraph.
const MAX_LEADING: f32 = 2.5;
/// How much more than the usual leading parts two paragraphs.
const PARAGRAPH_SPACE: f32 = 0.25;
/// A shorter line that ends without a full stop may be a heading or a label.
const FULL_LINE_CHARS: usize = 40;
const MIN_INDENT: f32 = 0.7;
/// Code has a bracket, an operator or the like in this many characters at most. Typewritten prose has far fewer.
const CHARS_PER_SIGN: usize = 25;

#[derive(Debug, Clone)]
pub(super) struct Paragraph {
    pub kind: Kind,
    /// Each ends in the white space that follows it.
    pub words: Vec<Word>,
    pub lines: usize,
    /// Of its first line. A form's values and notes have no size.
    pub style: Style,
    /// Whether its last line is as long as the others, so that it may go on elsewhere.
    pub ends_full: bool,
}

impl Paragraph {
    pub fn text(&self) -> String {
        self.words.iter().map(|word| word.text.as_str()).collect()
    }

    pub fn rect(&self) -> Rect {
        self.words.iter().map(|word| word.rect).reduce(Rect::union).unwrap_or_default()
    }
}

/// What is usual on a page.
struct Body {
    size: f32,
    bold: bool,
    leading: f32,
}

pub(super) fn from_lines(lines: &[Line], vocabulary: &Vocabulary) -> Vec<Paragraph> {
    let body = Body::of(lines);
    let mut paragraphs = Vec::new();
    let same_block = |last: &Line, line: &Line| {
        last.style.monospaced && line.style.monospaced && (-0.5..2.0 * MAX_LEADING).contains(&last.leading(line))
    };
    let (mut start, mut end) = (0, 0);
    for block in lines.chunk_by(same_block) {
        if is_listing(block) {
            paragraphs.extend(with_tables(&lines[start..end], &body, vocabulary));
            paragraphs.push(listing(block));
            start = end + block.len();
        }
        end += block.len();
    }
    paragraphs.extend(with_tables(&lines[start..], &body, vocabulary));
    paragraphs
}

fn with_tables(mut lines: &[Line], body: &Body, vocabulary: &Vocabulary) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    while let Some((range, rows)) = tables::first(lines) {
        paragraphs.extend(prose(&lines[..range.start], body, vocabulary));
        let bytes =
            |cell: &Vec<Line>| cell.iter().flat_map(|line| &line.words).map(|word| word.text.len()).sum::<usize>();
        let cells = || rows.iter().flat_map(|row| &row.cells);
        if rows.len() == 1 || cells().any(|cell| bytes(cell) > CELL_BYTES) {
            paragraphs.extend(cells().flat_map(|cell| prose(cell, body, vocabulary)));
        } else {
            paragraphs.push(table(&rows, lines[range.start].style, vocabulary));
        }
        lines = &lines[range.end..];
    }
    paragraphs.extend(prose(lines, body, vocabulary));
    paragraphs
}

fn prose(lines: &[Line], body: &Body, vocabulary: &Vocabulary) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    let mut start = 0;
    for end in 1..=lines.len() {
        if end == lines.len() || !continues(&lines[start..end], &lines[end], lines.get(end + 1), body) {
            paragraphs.push(paragraph(&lines[start..end], body, vocabulary));
            start = end;
        }
    }
    paragraphs
}

impl Body {
    fn of(lines: &[Line]) -> Self {
        let size = commonest(lines.iter().map(|line| (line.style.size, line.chars()))).unwrap_or(1.0);
        let bold_chars: usize = lines.iter().filter(|line| line.style.bold).map(Line::chars).sum();
        // The step after a sentence may be that to the next paragraph.
        let steps = lines.windows(2).filter(|pair| same_size(pair[0].style.size, size) && !pair[0].ends_clause());
        let steps = steps.map(|pair| (pair[0].leading(&pair[1]), pair[0].chars()));
        let leading = commonest(steps.filter(|(step, _)| (0.8..MAX_LEADING).contains(step))).unwrap_or(1.2);
        Self { size, bold: bold_chars * 2 > lines.iter().map(Line::chars).sum(), leading }
    }
}

/// The value, to a twentieth, with the greatest weight. Of equals, the least.
pub(super) fn commonest(values: impl Iterator<Item = (f32, usize)>) -> Option<f32> {
    let mut weights = BTreeMap::new();
    for (value, weight) in values {
        *weights.entry((value * 20.0).round() as i32).or_insert(0) += weight;
    }
    weights.into_iter().rev().max_by_key(|&(_, weight)| weight).map(|(value, _)| value as f32 / 20.0)
}

pub(super) fn same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= SIZE_CHANGE * a.max(b)
}

/// Whether `line` carries on the paragraph that has `so_far`. `next` is the line after it.
fn continues(so_far: &[Line], line: &Line, next: Option<&Line>, body: &Body) -> bool {
    let Some(last) = so_far.last() else { return false };
    let size = last.style.size;
    let ends_clause = last.ends_clause();
    // A line of a sentence may be mostly in the slightly smaller type of code or of an address.
    let near_body = |line: &Line| (body.size / HEADING_SIZE..body.size * HEADING_SIZE).contains(&line.style.size);
    let mixed_type = !ends_clause && last.chars() > FULL_LINE_CHARS && near_body(last) && near_body(line);
    if line.style.flow != last.style.flow || !(same_size(size, line.style.size) || mixed_type) || has_leader(last) {
        return false;
    }
    let step = last.leading(line);
    let mid_sentence = !ends_clause && line.starts_lowercase();
    // A full line that stops in mid-sentence goes on below, however wide its justified spaces or its leading are.
    let below = (0.5..MAX_LEADING).contains(&step) && last.frame.shared_width(line.frame) > 0.0;
    let full = last.chars() > FULL_LINE_CHARS && last.frame.width() > 0.95 * line.frame.width();
    if mid_sentence && below && full && !is_row(line) && !is_list_marker(line.first_word(), ends_clause) {
        return true;
    }
    if is_row(last) || is_row(line) {
        return false;
    }
    if step < 0.5 || last.frame.shared_width(line.frame) < 0.0 {
        let next_column = step < 0.0 && so_far.len() > 1;
        return next_column && mid_sentence;
    }
    let usual = match so_far {
        [.., before, last] if before.leading(last) > 0.5 => before.leading(last),
        _ => body.leading,
    };
    // A paragraph may have a leading of its own, which its first two lines set.
    let own_leading = mid_sentence && so_far.len() == 1 && last.frame.width() > 0.8 * line.frame.width();
    let spaced = step > usual + PARAGRAPH_SPACE && !own_leading;
    if step > MAX_LEADING || spaced || is_list_marker(line.first_word(), ends_clause) {
        return false;
    }
    if mid_sentence {
        return true;
    }

    // Measured from the side on which lines start.
    let span = |line: &Line| match last.right_to_left {
        true => (-line.frame.right, -line.frame.left),
        false => (line.frame.left, line.frame.right),
    };
    let next = next.filter(|next| (0.5..MAX_LEADING).contains(&line.leading(next)));
    let edge = so_far.iter().rev().take(2).chain([line]).chain(next).map(|line| span(line).1).fold(f32::MIN, f32::max);
    let first_word = line.words.first().map_or(0.0, |word| word.rect.upright(line.style.flow).width());
    let large = size >= HEADING_SIZE * body.size;
    // A line that had room for the next word was ended on purpose. Titles are broken for their looks.
    let ended_early = edge - span(last).1 > first_word + 2.0 * size && !large;
    let indented = ends_clause && span(line).0 - span(last).0 > MIN_INDENT * size && so_far.len() > 1;
    !ended_early && !indented && last.style.bold == line.style.bold
}

/// Whether a row of dots leads to the line's end, as in a table of contents.
fn has_leader(line: &Line) -> bool {
    let before_last = line.words.iter().rev().skip(1).take(5);
    before_last.filter(|word| word.text == ".").count() == 5
        || line.words.iter().any(|word| word.text.contains("....."))
}

/// A bullet always starts an item. "3." and "(a)" may as well be where a sentence wrapped.
pub(super) fn is_list_marker(word: &str, after_sentence: bool) -> bool {
    let label = word.strip_suffix(['.', ')', ']']).map(|label| label.trim_start_matches(['(', '[']));
    let numbered = label.is_some_and(|label| {
        (1..=3).contains(&label.len()) && (label.len() == 1 || label.bytes().all(|byte| byte.is_ascii_digit()))
    });
    word.starts_with(['•', '◦', '▪', '■', '●', '○', '‣', '►', '➢', '·', '✓', '❖', '◆', '➤'])
        || (after_sentence && (numbered || matches!(word, "-" | "–" | "*" | ">")))
}

fn is_listing(block: &[Line]) -> bool {
    let words = block.iter().flat_map(|line| &line.words);
    let signs = words.flat_map(|word| word.text.matches(|c| "=(){}[]<>_#\\/".contains(c)));
    block.len() > 1 && signs.count() * CHARS_PER_SIGN >= block.iter().map(Line::chars).sum()
}

/// Appends the words of `lines`, which wrap, and ends the last with `end`.
fn append(words: &mut Vec<Word>, lines: &[Line], end: char, vocabulary: &Vocabulary) {
    let start = words.len();
    for (index, word) in lines.iter().flat_map(|line| line.words.iter().enumerate()) {
        match words[start..].last_mut() {
            Some(last) if index == 0 => vocabulary.join(&mut last.text, &word.text),
            Some(last) if word.spaced => last.text.push(' '),
            _ => {}
        }
        words.push(word.clone());
    }
    words.last_mut().into_iter().for_each(|last| last.text.push(end));
}

fn paragraph(lines: &[Line], body: &Body, vocabulary: &Vocabulary) -> Paragraph {
    let mut words = Vec::new();
    append(&mut words, lines, '\n', vocabulary);
    let last = &lines[lines.len() - 1];
    let width = lines.iter().map(|line| line.frame.width()).fold(0.0, f32::max);
    let ends_full = last.frame.width() > 0.85 * width && (lines.len() > 1 || last.chars() > FULL_LINE_CHARS);
    Paragraph { kind: kind(lines, body), words, lines: lines.len(), style: lines[0].style, ends_full }
}

fn listing(lines: &[Line]) -> Paragraph {
    let mut words = Vec::new();
    lines.chunks(1).for_each(|line| append(&mut words, line, '\n', &Vocabulary::default()));
    Paragraph { kind: Kind::Code, words, lines: lines.len(), style: lines[0].style, ends_full: false }
}

fn table(rows: &[Row], style: Style, vocabulary: &Vocabulary) -> Paragraph {
    let mut words = Vec::new();
    for row in rows {
        let start = words.len();
        for (index, cell) in row.cells.iter().enumerate() {
            append(&mut words, cell, if index + 1 == row.cells.len() { '\n' } else { '\t' }, vocabulary);
        }
        if let Some(first) = words.get_mut(start).filter(|_| row.indented) {
            first.text.insert(0, '\t');
        }
    }
    Paragraph { kind: Kind::Table, words, lines: rows.len(), style, ends_full: false }
}

fn kind(lines: &[Line], body: &Body) -> Kind {
    let (first, last) = (&lines[0], &lines[lines.len() - 1]);
    let chars: usize = lines.iter().map(Line::chars).sum();
    let letters = lines.iter().flat_map(|line| &line.words).flat_map(|word| word.text.matches(char::is_alphabetic));
    let short = lines.len() <= HEADING_LINES && chars <= HEADING_CHARS && letters.count() * 2 > chars.max(2);
    let large = first.style.size >= HEADING_SIZE * body.size;
    let bold = !body.bold
        && lines.iter().all(|line| line.style.bold)
        && first.style.size >= (1.0 - SIZE_CHANGE) * body.size
        && (!last.last_word().ends_with(['.', ',']) || lines.len() == 1 && is_numbered(first));
    if short && (large || bold) && !is_row(first) { Kind::Heading } else { Kind::Prose }
}

/// Such as "Item 7." or "4.2", after which a heading may end in a full stop.
fn is_numbered(line: &Line) -> bool {
    line.words.len() > 2
        && line.words[..2]
            .iter()
            .any(|word| word.text.starts_with(|c: char| c.is_ascii_digit()) && word.text.contains('.'))
}
