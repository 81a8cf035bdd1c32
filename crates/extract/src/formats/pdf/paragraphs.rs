//! Gathers lines into paragraphs, headings and tables. Lengths are in font sizes.

use std::collections::BTreeMap;

use super::geometry::Rect;
use super::lines::{Line, Word};
use crate::Kind;
use crate::wrapping::Vocabulary;

/// Type that differs by this share belongs to another paragraph.
const SIZE_CHANGE: f32 = 0.08;
/// Type this much larger than the page's body is a heading: 12 points over 10, or 14 over 12.
const HEADING_SIZE: f32 = 1.14;
const HEADING_LINES: usize = 3;
const HEADING_CHARS: usize = 160;
/// Double spacing puts lines 2.3 apart. Lines that are further apart never share a paragraph.
const MAX_LEADING: f32 = 2.5;
/// How much more than the usual leading parts two paragraphs.
const PARAGRAPH_SPACE: f32 = 0.25;
/// A shorter line that ends without a full stop may be a heading or a label.
const FULL_LINE_CHARS: usize = 40;
const MIN_INDENT: f32 = 0.7;
/// A gap this wide parts the cells of a table.
const CELL_GAP: f32 = 1.6;

#[derive(Debug, Clone)]
pub(super) struct Paragraph {
    pub kind: Kind,
    /// Each ends in the white space that follows it.
    pub words: Vec<Word>,
    pub lines: usize,
    pub size: f32,
    pub level: bool,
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

pub(super) fn from_lines(lines: &[Line]) -> Vec<Paragraph> {
    let body = Body::of(lines);
    let vocabulary = Vocabulary::of(lines.iter().map(|line| line.words.iter().map(|word| word.text.as_str())));
    let mut paragraphs = Vec::new();
    let mut start = 0;
    for end in 1..=lines.len() {
        if end == lines.len() || !continues(&lines[start..end], &lines[end], lines.get(end + 1), &body) {
            paragraphs.push(paragraph(&lines[start..end], &body, &vocabulary));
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
        let steps = lines.windows(2).filter(|pair| same_size(pair[0].style.size, size) && !ends_clause(&pair[0]));
        let steps = steps.map(|pair| (leading(&pair[0], &pair[1]), pair[0].chars()));
        let leading = commonest(steps.filter(|(step, _)| (0.8..MAX_LEADING).contains(step))).unwrap_or(1.2);
        Self { size, bold: bold_chars * 2 > lines.iter().map(Line::chars).sum(), leading }
    }
}

/// The value, to a twentieth, with the greatest weight. Of equals, the least.
fn commonest(values: impl Iterator<Item = (f32, usize)>) -> Option<f32> {
    let mut weights = BTreeMap::new();
    for (value, weight) in values {
        *weights.entry((value * 20.0).round() as i32).or_insert(0) += weight;
    }
    weights.into_iter().rev().max_by_key(|&(_, weight)| weight).map(|(value, _)| value as f32 / 20.0)
}

fn same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= SIZE_CHANGE * a.max(b)
}

fn leading(upper: &Line, lower: &Line) -> f32 {
    (lower.frame.bottom - upper.frame.bottom) / upper.style.size
}

/// Whether `line` carries on the paragraph that has `so_far`. `next` is the line after it.
fn continues(so_far: &[Line], line: &Line, next: Option<&Line>, body: &Body) -> bool {
    let Some(last) = so_far.last() else { return false };
    let size = last.style.size;
    let ends_clause = ends_clause(last);
    // A line of a sentence may be mostly in the slightly smaller type of code or of an address.
    let near_body = |line: &Line| (body.size / HEADING_SIZE..body.size * HEADING_SIZE).contains(&line.style.size);
    let mixed_type = !ends_clause && last.chars() > FULL_LINE_CHARS && near_body(last) && near_body(line);
    if line.style.flow != last.style.flow || !(same_size(size, line.style.size) || mixed_type) || has_leader(last) {
        return false;
    }
    let step = leading(last, line);
    let mid_sentence = !ends_clause && line.first_word().starts_with(char::is_lowercase);
    // A full line that stops in mid-sentence goes on below, however wide its justified spaces or its leading are.
    let below = (0.5..MAX_LEADING).contains(&step) && last.frame.shared_width(line.frame) > 0.0;
    let full = last.chars() > FULL_LINE_CHARS && last.frame.width() > 0.95 * line.frame.width();
    if mid_sentence && below && full && !is_row(line) && !is_list_marker(line.first_word(), ends_clause) {
        return true;
    }
    if is_row(last) || is_row(line) {
        return is_row(last) && is_row(line) && step > 0.0 && step < MAX_LEADING;
    }
    if step < 0.5 || last.frame.shared_width(line.frame) < 0.0 {
        let next_column = step < 0.0 && so_far.len() > 1;
        return next_column && mid_sentence;
    }
    let usual = match so_far {
        [.., before, last] if leading(before, last) > 0.5 => leading(before, last),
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
    let next = next.filter(|next| (0.5..MAX_LEADING).contains(&leading(line, next)));
    let edge = so_far.iter().rev().take(2).chain([line]).chain(next).map(|line| span(line).1).fold(f32::MIN, f32::max);
    let first_word = line.words.first().map_or(0.0, |word| word.rect.upright(line.style.flow).width());
    let large = size >= HEADING_SIZE * body.size;
    // A line that had room for the next word was ended on purpose. Titles are broken for their looks.
    let ended_early = edge - span(last).1 > first_word + 2.0 * size && !large;
    let indented = ends_clause && span(line).0 - span(last).0 > MIN_INDENT * size && so_far.len() > 1;
    !ended_early && !indented && last.style.bold == line.style.bold
}

fn ends_clause(line: &Line) -> bool {
    let word = line.last_word().trim_end_matches(['"', '”', '’', ')', '」']);
    word.ends_with(['.', '!', '?', ':', ';', '。', '！', '？', '؟', '।'])
}

/// Whether a row of dots leads to the line's end, as in a table of contents.
fn has_leader(line: &Line) -> bool {
    let before_last = line.words.iter().rev().skip(1).take(5);
    before_last.filter(|word| word.text == ".").count() == 5
        || line.words.iter().any(|word| word.text.contains("....."))
}

/// A bullet always starts an item. "3." and "(a)" may as well be where a sentence wrapped.
fn is_list_marker(word: &str, after_sentence: bool) -> bool {
    let label = word.strip_suffix(['.', ')', ']']).map(|label| label.trim_start_matches(['(', '[']));
    let numbered = label.is_some_and(|label| {
        (1..=3).contains(&label.len()) && (label.len() == 1 || label.bytes().all(|byte| byte.is_ascii_digit()))
    });
    word.starts_with(['•', '◦', '▪', '■', '●', '○', '‣', '►', '➢']) || (after_sentence && (numbered || word == "-"))
}

/// The words that start a cell. The gap after a list's marker or a section's number starts none.
fn cell_starts(line: &Line) -> impl Iterator<Item = usize> {
    let wide = line.gaps().filter(|(_, gap)| gap.width() > CELL_GAP * line.style.size).map(|(index, _)| index);
    wide.filter(|&index| index > 1 || line.first_word().chars().count() > 4 || is_row_without_marker(line))
}

fn is_row_without_marker(line: &Line) -> bool {
    line.gaps().skip(1).any(|(_, gap)| gap.width() > CELL_GAP * line.style.size)
}

/// Justified text in a narrow column has wide gaps too, but then all its gaps are alike.
fn is_row(line: &Line) -> bool {
    let widths = || line.gaps().map(|(_, gap)| gap.width());
    let (least, most) = (widths().fold(f32::MAX, f32::min), widths().fold(0.0, f32::max));
    let justified = line.words.len() > 2 && most - least < 0.1 * line.style.size && most < 3.0 * line.style.size;
    !justified && cell_starts(line).next().is_some()
}

fn paragraph(lines: &[Line], body: &Body, vocabulary: &Vocabulary) -> Paragraph {
    let kind = kind(lines, body);
    let mut words: Vec<Word> = Vec::new();
    for line in lines {
        let cells: Vec<usize> = if kind == Kind::Table { cell_starts(line).collect() } else { Vec::new() };
        for (index, word) in line.words.iter().enumerate() {
            match words.last_mut() {
                Some(last) if index == 0 && kind == Kind::Table => last.text.push('\n'),
                Some(last) if index == 0 => vocabulary.join(&mut last.text, &word.text),
                Some(last) if cells.contains(&index) => last.text.push('\t'),
                Some(last) if word.spaced => last.text.push(' '),
                _ => {}
            }
            words.push(word.clone());
        }
    }
    words.last_mut().into_iter().for_each(|last| last.text.push('\n'));
    Paragraph { kind, words, lines: lines.len(), size: lines[0].style.size, level: lines[0].is_level() }
}

fn kind(lines: &[Line], body: &Body) -> Kind {
    let (first, last) = (&lines[0], &lines[lines.len() - 1]);
    if lines.len() > 1 && is_row(first) {
        return Kind::Table;
    }
    let chars: usize = lines.iter().map(Line::chars).sum();
    let letters = lines.iter().flat_map(|line| &line.words).flat_map(|word| word.text.matches(char::is_alphabetic));
    let short = lines.len() <= HEADING_LINES && chars <= HEADING_CHARS && letters.count() * 2 > chars.max(2);
    let large = first.style.size >= HEADING_SIZE * body.size;
    let bold = !body.bold
        && lines.iter().all(|line| line.style.bold)
        && first.style.size >= (1.0 - SIZE_CHANGE) * body.size
        && !last.last_word().ends_with(['.', ',']);
    if short && (large || bold) && !is_row(first) { Kind::Heading } else { Kind::Prose }
}
