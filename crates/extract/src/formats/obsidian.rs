//! What Obsidian adds to Markdown and its parser does not know: comments, highlights, callouts, block ids and tags.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};
use unicode_normalization::char::is_combining_mark;

use crate::Style;

/// A source without its comments, and without the marks of highlights, callouts and blocks. Its lines stay where they
/// are.
#[derive(Default)]
pub(super) struct Shown<'a> {
    pub text: Cow<'a, str>,
    /// Its highlights, and its lines that have an id.
    pub styles: Vec<(Range<usize>, Style)>,
    /// Where each callout's title starts, with its kind.
    pub callouts: Vec<(usize, String)>,
}

pub(super) fn shown(source: &str, hides_comments: bool) -> Shown<'_> {
    if !["%%", "==", "[!", " ^"].iter().any(|mark| source.contains(mark)) {
        return Shown { text: source.into(), ..Shown::default() };
    }
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<Range<usize>> =
        Parser::new(source).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect();
    let in_code =
        |at: usize| code.get(code.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at);

    let comment_marks: Vec<usize> =
        source.match_indices("%%").map(|(at, _)| at).filter(|&at| hides_comments && !in_code(at)).collect();
    let mut unshown: Vec<Range<usize>> = comment_marks.chunks_exact(2).map(|pair| pair[0]..pair[1] + 2).collect();
    let mut start = 0;
    let mut styles = Vec::new();
    let mut callouts = Vec::new();
    for line in source.split_inclusive('\n') {
        let placed = |mark: Range<usize>| Some(start + mark.start..start + mark.end).filter(|at| !in_code(at.start));
        for [opening, closing] in highlight_marks(line).into_iter().map(|marks| marks.map(placed)) {
            styles.extend(opening.clone().zip(closing.clone()).map(|(a, b)| (a.end..b.start, Style::Highlight)));
            unshown.extend(opening.into_iter().chain(closing));
        }
        if let Some((marks, kind)) = callout_marks(line) {
            callouts.extend(placed(marks[0].clone()).map(|mark| (mark.start, kind)));
            unshown.extend(marks.into_iter().filter_map(placed));
        }
        if let Some(mark) = block_id(line).and_then(placed) {
            styles.push((start..mark.start, Style::Block(source[mark.start + 2..mark.end].to_owned())));
            unshown.push(mark);
        }
        start += line.len();
    }
    unshown.sort_by_key(|range| range.start);

    let mut text = String::with_capacity(source.len());
    let mut copied = 0;
    // Each stretch that was taken out, and where it would be.
    let mut cuts = Vec::new();
    for range in unshown {
        if range.start >= copied {
            text.push_str(&source[copied..range.start]);
            text.extend(source[range.clone()].matches('\n'));
            copied = range.end;
            cuts.push((range, text.len()));
        }
    }
    let moved = |at: usize| match cuts[..cuts.partition_point(|(cut, _)| cut.start <= at)].last() {
        Some((cut, end)) => end + at.saturating_sub(cut.end),
        None => at,
    };
    Shown {
        text: (text + &source[copied..]).into(),
        styles: styles.into_iter().map(|(range, style)| (moved(range.start)..moved(range.end), style)).collect(),
        callouts: callouts.into_iter().map(|(at, kind)| (moved(at), kind)).collect(),
    }
}

/// The tags that start in the stretch `range` of `source`, each with the place of its sign. The parser may end a
/// stretch inside one.
pub(super) fn tags(source: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let signs = source[range.clone()].match_indices('#').map(move |(at, _)| range.start + at);
    signs.filter(|&at| at == 0 || source[..at].ends_with(char::is_whitespace)).filter_map(|at| {
        let belongs = |c: char| c.is_alphanumeric() || "_-/".contains(c) || is_combining_mark(c) || c >= '\u{1f300}';
        let tag = source[at + 1..].split(|c| !belongs(c)).next()?;
        tag.contains(|c: char| !c.is_ascii_digit() && !"-/".contains(c)).then_some((at, tag))
    })
}

/// Both of "==this==", but none of "a == b" or "a==b".
fn highlight_marks(line: &str) -> Vec<[Range<usize>; 2]> {
    let is_edge = |c: char| !c.is_whitespace() && c != '=';
    let mut marks = Vec::new();
    let mut opening = None;
    for (at, _) in line.match_indices("==") {
        let before = &line[..at];
        let after = &line[at + 2..];
        match opening.take() {
            Some(opening) if before.ends_with(is_edge) => marks.push([opening..opening + 2, at..at + 2]),
            _ if after.starts_with(is_edge) && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '=') => {
                opening = Some(at)
            }
            _ => {}
        }
    }
    marks
}

/// Of "> [!warning]- Thin ice" only the title is shown, or without a title the kind. Also gives "warning-".
fn callout_marks(line: &str) -> Option<([Range<usize>; 2], String)> {
    let rest = line.trim_start().strip_prefix('>')?.trim_start_matches(['>', ' ']).strip_prefix("[!")?;
    let (kind, after) = rest.split_once(']')?;
    let title = after.trim_start_matches(['+', '-']);
    let start = line.len() - rest.len();
    let end = line.len() - title.len();
    let kept = if title.trim().is_empty() { start..start + kind.len() } else { start..start };
    Some(([start - 2..kept.start, kept.end..end], kind.to_lowercase() + &after[..after.len() - title.len()]))
}

/// The " ^a1b2c3" at the end of a line, by which a link points to its block.
fn block_id(line: &str) -> Option<Range<usize>> {
    let (text, id) = line.trim_end().rsplit_once(" ^")?;
    // "x ^2" is a power.
    let is_id = id.len() > 2 && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_id.then(|| text.len()..line.trim_end().len())
}
