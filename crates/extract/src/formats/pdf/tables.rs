//! Finds where the tables are among a page's lines. Lengths are in font sizes.

use std::ops::Range;

use super::cells::{self, is_indented, is_row};
use super::lines::{HEADING_SIZE, Line, frame};
use super::rows::{self, CELL_LEADING, Row};

/// The most blank space between two rows.
const ROW_SPACE: f32 = 2.6;
/// More lines than this with nothing beside them are not a table's subheadings, but the text between two tables.
const MAX_LABELS: usize = 5;
/// How many lines above the first row may be the pieces of its header.
const HEADER_LINES: usize = 24;
/// A lone row must show its cells by a wider gap than justified text ever has.
const LONE_ROW_GAP: f32 = 3.0;

/// The first table, and the lines that it takes.
pub(super) fn first(lines: &[Line]) -> Option<(Range<usize>, Vec<Row>)> {
    (0..lines.len()).filter(|&seed| is_row(&lines[seed])).find_map(|seed| around(lines, seed))
}

fn around(lines: &[Line], seed: usize) -> Option<(Range<usize>, Vec<Row>)> {
    let body = body(&lines[seed..]);
    // A running header has its two ends at the page's edges, and some space below.
    if let [first, second, ..] = &body[..]
        && first.len() == 2
        && second.len() > 2
        && first[0].leading(&second[0]) > ROW_SPACE
    {
        return None;
    }
    let header = header(&lines[..seed], &body);
    let start = seed - header.len();
    let split = [header, body].concat();
    let mut rows = rows::from_lines(&split);
    // Lines after the last row of several cells are the text below the table.
    while rows.pop_if(|row| row.cells.len() == 1 && !row.indented).is_some() {}
    let end = start + rows.last()?.end;
    let size = lines[seed].style.size;
    let is_table = match rows.iter().filter(|row| row.cells.len() > 1).collect::<Vec<_>>()[..] {
        [] => false,
        [row] => {
            let apart = row.gutters().all(|gutter| gutter.width() > LONE_ROW_GAP * size);
            rows.len() == 1 && end - start > 1 && (apart || row.cells[0].len() == 1)
        }
        ref several => several
            .windows(2)
            .any(|pair| pair[0].gutters().any(|upper| pair[1].gutters().any(|lower| upper.shared_width(lower) > 0.0))),
    };
    (is_table && end > seed).then_some((start..end, rows))
}

/// The cells of the first line, and of those after it that keep to its columns.
fn body(lines: &[Line]) -> Vec<Vec<Line>> {
    let seed = &lines[0];
    let mut split = vec![cells::split(seed, &[])];
    // `widest` is the row with the most cells so far.
    let (mut area, mut row_top, mut widest, mut labels) = (seed.frame, seed.frame.top, 0, 0);
    for line in &lines[1..] {
        let size = line.style.size.max(seed.style.size);
        let columns: Vec<f32> = split[widest]
            .iter()
            .map(|cell| if seed.right_to_left { cell.frame.right } else { cell.frame.left })
            .collect();
        let cells = cells::split(line, &columns);
        let spans =
            |cell: &Line| split[widest].iter().filter(|above| above.frame.shared_width(cell.frame) > 0.0).count() > 1;
        let fits = match &cells[..] {
            [only] => !spans(only) && line.style.size < HEADING_SIZE * seed.style.size,
            _ => is_row(line) || !cells.iter().any(spans),
        };
        let level = line.frame.top < area.bottom - 0.5 * size;
        let near = line.frame.top > row_top - ROW_SPACE * size
            && line.frame.top < area.bottom + ROW_SPACE * size
            && (line.frame.shared_width(area) > 0.0 || level && line.frame.width() < area.width());
        let is_label = cells.len() == 1 && !level && !is_indented(line, &split[widest]);
        labels = if is_label { labels + 1 } else { 0 };
        if line.style.flow != seed.style.flow || !fits || !near || labels > MAX_LABELS {
            break;
        }
        if cells.len() > 1 {
            row_top = line.frame.top;
        }
        if cells.len() >= split[widest].len() {
            widest = split.len();
        }
        area = area.union(line.frame);
        split.push(cells);
    }
    split
}

/// The cells of the last lines of `before` that belong to the table: names over its columns, and the start of its
/// first cell.
fn header(before: &[Line], body: &[Vec<Line>]) -> Vec<Vec<Line>> {
    let (first, Some(widest)) = (&body[0], body.iter().rev().max_by_key(|cells| cells.len())) else {
        return Vec::new();
    };
    let (style, mut area) = (first[0].style, frame(body.iter().flatten()));
    let labels =
        frame(body.iter().filter(|cells| cells.len() > 1 && !is_indented(&cells[0], widest)).map(|cells| &cells[0]));
    let (mut split, mut taken) = (Vec::new(), 0);
    for line in before.iter().rev().take(HEADER_LINES) {
        let near = (area.top - CELL_LEADING * style.size..frame(first).bottom + ROW_SPACE * style.size)
            .contains(&line.frame.bottom);
        let inside = line.frame.shared_width(area) > 0.5 * line.frame.width();
        if !near || !inside || line.style.flow != style.flow || line.style.size > 1.3 * style.size {
            break;
        }
        let names = cells::split_header(line);
        let is_names = names.len() > 2
            && names.len() + 2 > widest.len()
            && names.iter().filter(|name| name.starts_lowercase()).count() * 2 < names.len();
        let over_first_only = !widest[1..].iter().any(|cell| cell.frame.shared_width(line.frame) > 0.0);
        if is_names || is_indented(line, widest) && line.frame.shared_width(labels) < style.size {
            taken = split.len() + 1;
        } else if !over_first_only
            || line.frame.shared_width(labels) < 0.0
            || line.last_word().ends_with('.')
            || split.len() - taken >= MAX_LABELS
        {
            break;
        } else if line.frame.bottom > area.top + 0.5 * style.size
            || split.is_empty() && first[0].starts_lowercase() && !line.ends_clause()
        {
            taken = split.len() + 1;
        }
        split.push(if is_names { names } else { cells::split(line, &[]) });
        area.top = area.top.min(line.frame.top);
    }
    split.truncate(taken);
    split.reverse();
    split
}
