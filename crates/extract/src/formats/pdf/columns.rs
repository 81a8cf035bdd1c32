//! Restores the reading order of columns that a file draws row by row, or from their last line to their first.
//!
//! Most files draw one column after the other, and their order is kept: it knows more than the geometry does.

use super::geometry::Rect;
use super::lines::Line;

/// In font sizes. TeX's gutter is one, and the spaces of justified text seldom reach this and never line up.
const MIN_GUTTER: f32 = 0.9;
/// Fewer rows side by side are a letterhead or a block of signatures.
const MIN_ROWS: usize = 4;
/// No column is longer. Each row of a table is tried as a column's start, which this keeps from being quadratic.
const MAX_ROWS: usize = 200;
/// A column of prose has about this many letters a line at least. Shorter cells are a table, which is read by rows.
const MIN_COLUMN_CHARS: usize = 20;
/// In font sizes: how far above the line before it a line may be, to belong to a stack that is drawn backwards.
const STACK_STEP: f32 = 6.0;

pub(super) fn in_reading_order(mut lines: Vec<Line>) -> Vec<Line> {
    let stacks = lines.chunk_by_mut(|last, line| {
        let rise = (last.frame.bottom - line.frame.bottom) / line.style.size;
        let same_type = last.style.flow == line.style.flow && (last.style.size - line.style.size).abs() < 0.5;
        same_type && (0.8..STACK_STEP).contains(&rise) && last.frame.shared_width(line.frame) > 0.0
    });
    stacks.filter(|stack| stack.len() > 2).for_each(<[Line]>::reverse);
    by_columns(lines)
}

fn by_columns(lines: Vec<Line>) -> Vec<Line> {
    let mut ordered = Vec::with_capacity(lines.len());
    let mut rest = lines.as_slice();
    while let Some(first) = rest.first() {
        let gutters = first.gaps().filter(|(_, gap)| gap.width() >= MIN_GUTTER * first.style.size);
        let Some((rows, left, right)) = gutters.filter_map(|(_, gap)| split(rest, gap)).next() else {
            ordered.push(first.clone());
            rest = &rest[1..];
            continue;
        };
        let columns = if first.right_to_left { [right, left] } else { [left, right] };
        ordered.extend(columns.into_iter().flat_map(by_columns));
        rest = &rest[rows..];
    }
    ordered
}

/// If `gutter` parts the first of `lines` into two columns of prose: how many lines, and the columns.
fn split(lines: &[Line], mut gutter: Rect) -> Option<(usize, Vec<Line>, Vec<Line>)> {
    let style = lines.first()?.style;
    let mut top = f32::NEG_INFINITY;
    let leaves_gutter = |line: &&Line| {
        for word in line.words.iter().map(|word| word.rect.upright(style.flow)) {
            let mut narrowed = gutter;
            if word.centre() < gutter.centre() {
                narrowed.left = gutter.left.max(word.right);
            } else {
                narrowed.right = gutter.right.min(word.left);
            }
            if narrowed.width() < MIN_GUTTER * style.size {
                return false;
            }
            gutter = narrowed;
        }
        line.style.flow == style.flow && std::mem::replace(&mut top, line.frame.top) < line.frame.bottom
    };
    let rows = lines.iter().take(MAX_ROWS).take_while(leaves_gutter).count();

    let (mut left, mut right) = (Vec::new(), Vec::new());
    for line in &lines[..rows] {
        let (before, after) =
            line.words.iter().cloned().partition(|word| word.rect.upright(style.flow).centre() < gutter.centre());
        left.extend(Line::new(before));
        right.extend(Line::new(after));
    }
    let side_by_side = (left.len() + right.len()).saturating_sub(rows);
    (side_by_side >= MIN_ROWS && is_prose(&left) && is_prose(&right)).then_some((rows, left, right))
}

/// Prose fills its lines, and its sentences run on from one to the next. The cells of a table start anew.
fn is_prose(column: &[Line]) -> bool {
    let runs_on = |line: &&Line| line.first_word().starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
    column.iter().map(Line::chars).sum::<usize>() >= MIN_COLUMN_CHARS * column.len()
        && column.iter().filter(runs_on).count() * 3 >= column.len()
}
