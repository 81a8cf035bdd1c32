//! What Obsidian adds to Markdown and its parser does not know: comments, highlights, callouts, block ids and tags.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};
use unicode_normalization::char::is_combining_mark;

/// `source` without its comments, and without the marks of highlights, callouts and blocks. Its lines stay where they are.
pub(super) fn shown(source: &str) -> Cow<'_, str> {
    if !["%%", "==", "[!", " ^"].iter().any(|mark| source.contains(mark)) {
        return source.into();
    }
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<Range<usize>> =
        Parser::new(source).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect();
    let in_code =
        |at: usize| code.get(code.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at);

    let comment_marks: Vec<usize> = source.match_indices("%%").map(|(at, _)| at).filter(|&at| !in_code(at)).collect();
    let mut unshown: Vec<Range<usize>> = comment_marks.chunks_exact(2).map(|pair| pair[0]..pair[1] + 2).collect();
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let marks =
            highlight_marks(line).into_iter().chain(callout_marks(line).into_iter().flatten()).chain(block_id(line));
        unshown.extend(marks.map(|mark| start + mark.start..start + mark.end).filter(|mark| !in_code(mark.start)));
        start += line.len();
    }
    unshown.sort_by_key(|range| range.start);

    let (mut shown, mut copied) = (String::with_capacity(source.len()), 0);
    for range in unshown {
        if range.start >= copied {
            shown.push_str(&source[copied..range.start]);
            shown.extend(source[range.clone()].matches('\n'));
            copied = range.end;
        }
    }
    (shown + &source[copied..]).into()
}

/// The tags that start in the stretch `range` of `source`. The parser may end a stretch inside one.
pub(super) fn tags(source: &str, range: Range<usize>) -> impl Iterator<Item = &str> {
    let signs = source[range.clone()].match_indices('#').map(move |(at, _)| range.start + at);
    signs.filter(|&at| at == 0 || source[..at].ends_with(char::is_whitespace)).filter_map(|at| {
        let belongs = |c: char| c.is_alphanumeric() || "_-/".contains(c) || is_combining_mark(c) || c >= '\u{1f300}';
        source[at + 1..]
            .split(|c| !belongs(c))
            .next()
            .filter(|tag| tag.contains(|c: char| !c.is_ascii_digit() && !"-/".contains(c)))
    })
}

/// Both of "==this==", but none of "a == b" or "a==b".
fn highlight_marks(line: &str) -> Vec<Range<usize>> {
    let is_edge = |c: char| !c.is_whitespace() && c != '=';
    let (mut marks, mut opening) = (Vec::new(), None);
    for (at, _) in line.match_indices("==") {
        let (before, after) = (&line[..at], &line[at + 2..]);
        match opening.take() {
            Some(opening) if before.ends_with(is_edge) => marks.extend([opening..opening + 2, at..at + 2]),
            _ if after.starts_with(is_edge) && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '=') => {
                opening = Some(at)
            }
            _ => {}
        }
    }
    marks
}

/// Of "> [!warning]- Thin ice" only the title is shown, or without a title the kind.
fn callout_marks(line: &str) -> Option<[Range<usize>; 2]> {
    let rest = line.trim_start().strip_prefix('>')?.trim_start_matches(['>', ' ']).strip_prefix("[!")?;
    let (kind, title) = rest.split_once(']')?;
    let title = title.trim_start_matches(['+', '-']);
    let (start, end) = (line.len() - rest.len(), line.len() - title.len());
    let kept = if title.trim().is_empty() { start..start + kind.len() } else { start..start };
    Some([start - 2..kept.start, kept.end..end])
}

/// The " ^a1b2c3" at the end of a line, by which a link points to its block.
fn block_id(line: &str) -> Option<Range<usize>> {
    let (text, id) = line.trim_end().rsplit_once(" ^")?;
    // "x ^2" is a power.
    let is_id = id.len() > 2 && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_id.then(|| text.len()..line.trim_end().len())
}
