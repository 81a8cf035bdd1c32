//! Parts a line into the cells of a table. Lengths are in font sizes.

use super::glyphs::Word;
use super::lines::Line;

/// A gap this wide parts two cells.
const CELL_GAP: f32 = 1.6;
/// Wider than a space. That is enough between figures, or before a column that other rows show.
const NARROW_GAP: f32 = 0.48;
/// How far from its column's edge a cell may start.
const ALIGNMENT: f32 = 0.25;

/// Whether the line has several cells by its own looks.
pub(super) fn is_row(line: &Line) -> bool {
    let widths = || line.gaps().map(|(_, gap)| gap.width() / line.style.size);
    let most = widths().fold(0.0, f32::max);
    if most < NARROW_GAP {
        return false;
    }
    // Justified text in a narrow column has wide gaps too, but then all its gaps are alike.
    let alike = line.words.len() > 2 && most - widths().fold(f32::MAX, f32::min) < 0.1 && most < 3.0;
    let justified = alike && !line.words.iter().skip(1).all(is_figure);
    // The gap after a list's marker or a section's number starts no cell.
    let after_marker = |index: usize| index == 1 && line.first_word().chars().count() <= 4 && most < 2.0 * CELL_GAP;
    !justified && starts(line, &[]).any(|index| !after_marker(index))
}

/// The line's cells. `columns` are where the cells of other rows start.
pub(super) fn split(line: &Line, columns: &[f32]) -> Vec<Line> {
    split_at(line, starts(line, columns))
}

/// The cells of a line that is known to be a header, though they are close together.
pub(super) fn split_header(line: &Line) -> Vec<Line> {
    split_at(line, line.gaps().filter(|(_, gap)| gap.width() > NARROW_GAP * line.style.size).map(|(index, _)| index))
}

fn split_at(line: &Line, starts: impl Iterator<Item = usize>) -> Vec<Line> {
    let mut start = 0;
    let cell = |end: usize| Line::new(line.words[std::mem::replace(&mut start, end)..end].to_vec());
    starts.chain([line.words.len()]).filter_map(cell).collect()
}

/// The words that start a cell.
fn starts<'a>(line: &'a Line, columns: &'a [f32]) -> impl Iterator<Item = usize> + 'a {
    let (words, size) = (&line.words, line.style.size);
    let figures = words.len() - words.iter().rev().take_while(|word| is_figure(word) || is_unit(word)).count();
    let figures = if words.len() - figures > 1 { figures } else { words.len() };
    line.gaps().filter_map(move |(index, gap)| {
        let edge = if line.right_to_left { gap.left } else { gap.right };
        let aligned = || columns.iter().any(|column| (column - edge).abs() < ALIGNMENT * size);
        let (before, word) = (&words[index - 1], &words[index]);
        let parts = match (before.text.as_str(), word.text.as_str()) {
            ("•" | "●", _) => false,
            // Accounts set the dollar sign at its cell's edge, far from its figure and close to the one before.
            ("$", _) if is_figure(word) => false,
            (_, "$") if index >= figures => true,
            _ if gap.width() > CELL_GAP * size => true,
            _ => gap.width() > NARROW_GAP * size && !is_unit(word) && (index >= figures || aligned()),
        };
        parts.then_some(index)
    })
}

/// A number in any of a table's spellings, or the dash that stands for none.
pub(super) fn is_figure(word: &Word) -> bool {
    let text = word.text.as_str();
    let number =
        text.contains(char::is_numeric) && !text.contains(char::is_alphabetic) && !text.ends_with([',', ';', '.']);
    number || matches!(text, "-" | "–" | "—")
}

fn is_unit(word: &Word) -> bool {
    matches!(word.text.as_str(), "$" | "€" | "£" | "¥" | "%" | ")" | ")%")
}

/// Whether `cell` starts past the first column of `row`.
pub(super) fn is_indented(cell: &Line, row: &[Line]) -> bool {
    let [first, second, ..] = row else { return false };
    let (cell, first, second) = (cell.frame, first.frame, second.frame);
    cell.shared_width(first) < 0.0
        && (cell.left > first.left) == (second.left > first.left)
        && cell.shared_width(second) > cell.shared_width(first)
}
