//! Gathers the lines of a table into rows, whose cells may wrap. Lengths are in font sizes.
//!
//! Files draw a table line by line or cell by cell. Either way a line that is level with the open row belongs to it,
//! and one below it either carries its cells on or starts the next row.

use super::cells::{is_figure, is_indented};
use super::geometry::Rect;
use super::lines::{Line, frame};

/// A line that stands less far below a row is level with it.
const LEVEL: f32 = 0.7;
/// The lines of one cell are no further apart than this.
pub(super) const CELL_LEADING: f32 = 1.7;
/// A line that follows this much closer than rows do is inside its row.
const PADDING: f32 = 0.12;
/// How far before the next cell a column may end.
const COLUMN_SLACK: f32 = 3.0;
/// The names over a table of figures take no more lines than this.
const NAME_LINES: usize = 8;
/// How many lines of a cell are looked past for the next cell.
const CELL_LINES: usize = 8;

#[derive(Default)]
pub(super) struct Row {
    /// Each with its lines.
    pub cells: Vec<Vec<Line>>,
    /// Whether the first column is empty.
    pub indented: bool,
    /// How many of the table's lines there are up to its end.
    pub end: usize,
    /// How far it starts below the row before.
    step: f32,
}

/// A table's lines, each as its cells, and what is usual in them.
struct Layout<'a> {
    lines: &'a [Vec<Line>],
    /// How far a row starts below the lines before it.
    pitch: f32,
    /// How many lines name the columns, in a table of figures.
    names: usize,
}

pub(super) fn from_lines(lines: &[Vec<Line>]) -> Vec<Row> {
    let Some(widest) = lines.iter().max_by_key(|cells| cells.len()) else { return Vec::new() };
    let backwards = widest[0].frame.left > widest[widest.len() - 1].frame.left;
    let layout = Layout::of(lines, widest.len());
    let mut rows: Vec<Row> = Vec::new();
    for (index, cells) in lines.iter().enumerate() {
        let indented = is_indented(&cells[0], widest);
        if !rows.last().is_some_and(|row| row.goes_on(&layout, index, indented)) {
            rows.push(Row { indented, step: rows.last().map_or(0.0, |row| row.step_to(cells)), ..Row::default() });
        }
        if let Some(row) = rows.last_mut() {
            row.end = index + 1;
            row.indented &= indented;
            cells.iter().for_each(|cell| row.add(cell, backwards));
        }
    }
    rows
}

impl<'a> Layout<'a> {
    fn of(lines: &'a [Vec<Line>], columns: usize) -> Self {
        let (mut steps, mut reached) = (Vec::new(), f32::MIN);
        for (index, cells) in lines.iter().enumerate() {
            let step = (frame(cells).bottom - reached) / cells[0].style.size;
            if index > 0 && step > LEVEL && cells.len() > 1 && cells.len() * 4 >= columns * 3 {
                steps.push(step);
            }
            reached = reached.max(frame(cells).bottom);
        }
        steps.sort_by(f32::total_cmp);
        let has_figures = |cells: &Vec<Line>| cells.iter().skip(1).any(is_figures);
        let of_figures = lines.iter().filter(|cells| has_figures(cells)).count() * 2 >= lines.len();
        let names = lines.iter().position(has_figures).filter(|&names| of_figures && names <= NAME_LINES);
        Self { lines, pitch: steps.get(steps.len() / 2).copied().unwrap_or(0.0), names: names.unwrap_or(0) }
    }

    /// Whether the first word of `cell` would have made `above` the widest line of its column.
    fn overflows(&self, above: &Line, cell: &Line) -> bool {
        let cells = self.lines.iter().filter(|cells| cells.len() > 1).flatten();
        let column = cells.filter(|other| other.frame.shared_width(above.frame) > 0.0);
        column.map(|other| other.frame.width()).all(|width| above.frame.width() + first_width(cell) > width)
    }
}

impl Row {
    pub fn gutters(&self) -> impl Iterator<Item = Rect> {
        self.cells.windows(2).map(|pair| {
            let (a, b) = (frame(&pair[0]), frame(&pair[1]));
            Rect { left: a.right.min(b.right), right: a.left.max(b.left), ..a }
        })
    }

    fn step_to(&self, cells: &[Line]) -> f32 {
        (frame(cells).bottom - frame(self.cells.iter().flatten()).bottom) / cells[0].style.size
    }

    fn cells_over(&self, line: &Line) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| frame(&self.cells[index]).shared_width(line.frame) > 0.0)
    }

    fn add(&mut self, line: &Line, backwards: bool) {
        let over = self.cells_over(line).next();
        match over {
            Some(index) => self.cells[index].push(line.clone()),
            None => {
                let before = |cell: &&Vec<Line>| (frame(*cell).left < line.frame.left) != backwards;
                self.cells.insert(self.cells.iter().filter(before).count(), vec![line.clone()]);
            }
        }
    }

    /// Whether the line with this index belongs to the row.
    fn goes_on(&self, layout: &Layout, index: usize, indented: bool) -> bool {
        let cells = &layout.lines[index];
        let step = self.step_to(cells);
        // Each cell of the line that has one above it, after the last line of that.
        let pairs: Vec<(&Line, &Line)> =
            cells.iter().filter_map(|cell| Some((self.cells[self.cells_over(cell).next()?].last()?, cell))).collect();
        let stacks_figures = pairs.iter().any(|(above, cell)| is_figures(above) && is_figures(cell));
        if step < LEVEL {
            return !(stacks_figures && cells.len() > 1 && !indented);
        }
        let mut over: Vec<usize> = cells.iter().flat_map(|cell| self.cells_over(cell)).collect();
        over.dedup();
        if pairs.is_empty() || over.len() != pairs.len() || stacks_figures {
            return false;
        }
        // A further paragraph of a cell, or a line of one that is drawn before the cells beside it.
        let goes_back_up = layout.lines[index + 1..].iter().take(CELL_LINES).any(|later| self.step_to(later) < LEVEL);
        if indented && cells.len() == 1 && self.cells.len() > 1 || goes_back_up && self.cells.len() == 1 {
            return true;
        }
        if pairs.iter().any(|(above, cell)| above.leading(cell) > CELL_LEADING || above.style.bold != cell.style.bold) {
            return false;
        }
        let partial = cells.len() < self.cells.len();
        let mid_sentence = |&(above, cell): &(&Line, &Line)| {
            let began_lowercase = self.cells_over(cell).any(|index| self.cells[index][0].starts_lowercase());
            !above.ends_clause() && cell.starts_lowercase() && (partial || !began_lowercase)
        };
        let names_on = index < layout.names && cells.len() > 1 && self.cells.len() > 1;
        if step < layout.pitch - PADDING
            || names_on
            || mid_sentence(&pairs[0]) && (partial || pairs.iter().all(mid_sentence))
        {
            return true;
        }
        if let ([_], [(above, cell)]) = (&self.cells[..], &pairs[..]) {
            // The figures stand beside the last line of their label, or between its lines.
            let closer = step < self.step - PADDING && !above.ends_clause() && above.words.len() > 1;
            return stops_short(above) || closer && layout.overflows(above, cell);
        }
        let next = layout.lines.get(index + 1).map(|cells| &cells[0]);
        let opens_next = next.is_some_and(|next| {
            next.starts_lowercase() && !cells[0].starts_lowercase() || cells[0].leading(next) < step - PADDING
        });
        let is_label = cells[0].last_word().ends_with(':') || opens_next;
        let wraps = indented || !is_label && pairs.iter().all(|(above, cell)| self.wraps(above, cell, layout));
        partial && step < layout.pitch + PADDING && !cells.iter().any(is_figures) && wraps
    }

    /// With no padding and no small letter to go by: whether `above` stops short, or had no room for more.
    fn wraps(&self, above: &Line, cell: &Line, layout: &Layout) -> bool {
        let room = first_width(cell) + COLUMN_SLACK * above.style.size;
        let gutter = self.cells_over(above).next().and_then(|index| self.gutters().nth(index));
        let cramped =
            gutter.is_none_or(|gutter| gutter.width() < room) || !cell.first_word().starts_with(char::is_uppercase);
        stops_short(above) || cramped && above.words.len() > 1 && layout.overflows(above, cell)
    }
}

/// Whether the line ends in a small word, such as "of" or "und", or in a sign that asks for more.
fn stops_short(line: &Line) -> bool {
    let last = line.last_word();
    let is_particle = line.words.len() > 1 && last.chars().count() <= 3 && last.chars().all(char::is_lowercase);
    is_particle || last.ends_with([',', '&']) || last.ends_with('-') && last.starts_with(char::is_alphabetic)
}

fn first_width(line: &Line) -> f32 {
    line.words[0].rect.upright(line.style.flow).width()
}

fn is_figures(cell: &Line) -> bool {
    cell.words.iter().any(is_figure) && cell.words.iter().all(|word| !word.text.contains(char::is_alphabetic))
}
