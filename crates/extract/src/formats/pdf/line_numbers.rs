//! Drops the numbers that manuscripts, pleadings and patents print beside their lines. Lengths are in font sizes.

use std::collections::{HashMap, HashSet};

use super::cells::is_row;
use super::geometry::Rect;
use super::lines::Line;

/// Every line has a number, or every fifth or tenth. With each step, how many numbers make a series.
const SERIES: [(u32, usize); 3] = [(1, 4), (5, 2), (10, 2)];
/// A number stands further from its line than a space is wide.
const MIN_GAP: f32 = 0.45;
/// And no further than this.
const MAX_GAP: f32 = 9.0;
/// A shorter line was not ended by the page's width.
const WRAPPED_CHARS: usize = 20;
/// Pleading paper has 25 to 28 numbers, whatever is written on it.
const PLEADING_LINES: std::ops::RangeInclusive<usize> = 24..=28;

#[derive(Clone, Copy)]
struct Number {
    value: u32,
    rect: Rect,
    size: f32,
    /// The indices of its line, and of itself in that.
    at: (usize, usize),
}

pub(super) fn without(lines: Vec<Line>) -> Vec<Line> {
    let mut numbers: Vec<Number> =
        lines.iter().enumerate().flat_map(|(index, line)| lone_numbers(line, index)).collect();
    numbers.sort_by(|a, b| a.rect.top.total_cmp(&b.rect.top));
    let found = SERIES.iter().flat_map(|&(step, least)| {
        let lines = &lines;
        series(&numbers, step).into_iter().filter(move |run| run.len() >= least && counts_lines(run, step, lines))
    });
    let dropped: HashSet<(usize, usize)> = found.flatten().map(|number| number.at).collect();
    if dropped.is_empty() {
        return lines;
    }
    lines
        .iter()
        .enumerate()
        .filter_map(|(index, line)| without_words(line, |word| dropped.contains(&(index, word))))
        .collect()
}

fn without_words(line: &Line, is_dropped: impl Fn(usize) -> bool) -> Option<Line> {
    Line::new(
        line.words.iter().enumerate().filter(|(index, _)| !is_dropped(*index)).map(|(_, word)| word.clone()).collect(),
    )
}

fn lone_numbers(line: &Line, line_index: usize) -> impl Iterator<Item = Number> {
    line.words.iter().enumerate().filter_map(move |(index, word)| {
        let value = word.text.parse::<u16>().ok()?.into();
        let rect = word.rect.upright(line.style.flow);
        let beside = [index.checked_sub(1), Some(index + 1)].into_iter().filter_map(|other| line.words.get(other?));
        let mut gaps = beside.map(|other| -other.rect.upright(line.style.flow).shared_width(rect));
        let size = line.style.size;
        gaps.all(|gap| gap > MIN_GAP * size).then_some(Number { value, rect, size, at: (line_index, index) })
    })
}

/// The runs of numbers that stand below each other and rise by `step`. `numbers` go down the page.
fn series(numbers: &[Number], step: u32) -> Vec<Vec<Number>> {
    let mut runs: Vec<Vec<Number>> = Vec::new();
    let mut awaiting: HashMap<u32, Vec<usize>> = HashMap::new();
    for number in numbers.iter().filter(|number| number.value.is_multiple_of(step)) {
        let below = |&run: &usize| runs[run].last().is_some_and(|last| last.rect.shared_width(number.rect) > 0.0);
        let waiting = awaiting.entry(number.value).or_default();
        let run = waiting.iter().rposition(below).map_or(runs.len(), |at| waiting.remove(at));
        if run == runs.len() {
            runs.push(Vec::new());
        }
        runs[run].push(*number);
        awaiting.entry(number.value + step).or_default().push(run);
    }
    runs
}

/// The numbers of a list or a table's rows start their items. Those of lines fall in the middle of sentences.
fn counts_lines(run: &[Number], step: u32, lines: &[Line]) -> bool {
    let Some(strip) = run.iter().map(|number| number.rect).reduce(Rect::union) else { return false };
    let own: HashSet<(usize, usize)> = run.iter().map(|number| number.at).collect();
    let level = lines.iter().enumerate().filter(|(_, line)| line.frame.shared_height(strip) > 0.0);
    let near = level.filter(|(_, line)| line.frame.shared_width(strip) > -MAX_GAP * run[0].size);
    let text: Vec<Line> =
        near.filter_map(|(index, line)| without_words(line, |word| own.contains(&(index, word)))).collect();
    let crosses =
        |line: &Line| line.words.iter().any(|word| word.rect.upright(line.style.flow).shared_width(strip) > 0.0);
    // Numbers in the gutter part a line that was drawn across both columns.
    let is_cells = |line: &Line| is_row(line) && line.frame.shared_width(strip) < strip.width() * 0.99;
    if text.iter().any(crosses) || text.iter().filter(|line| is_cells(line)).count() * 2 > text.len() {
        return false;
    }
    let runs_on = |pair: &&[Line]| {
        let goes_on = pair[1].first_word().starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
        pair[0].chars() >= WRAPPED_CHARS && !pair[0].ends_clause() && goes_on
    };
    let wrapped = text.windows(2).filter(runs_on).count();
    // Items of several lines would leave most lines without a number.
    let counted = (run.len() - 1) * step as usize + 1;
    let each_line = match step {
        1 => {
            run.windows(2).filter(|pair| text.iter().filter(|line| starts_between(line, pair)).count() > 1).count() * 3
                < run.len()
        }
        _ => text.len() * 3 >= counted * 2,
    };
    let pleading = step == 1 && run[0].value == 1 && PLEADING_LINES.contains(&run.len()) && text.len() != run.len();
    pleading || (each_line || run.len() >= *PLEADING_LINES.start()) && wrapped * 4 >= text.len().max(1)
}

fn starts_between(line: &Line, pair: &[Number]) -> bool {
    let middle = (line.frame.top + line.frame.bottom) / 2.0;
    (pair[0].rect.top..pair[1].rect.top).contains(&middle)
}
