//! Finds the styles in a note's source, and follows them into the text that was read from it.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::obsidian::{self, Shown};
use crate::Style;
use crate::style::Spot;

/// A stretch of the source, and the text that it became.
pub(super) struct Run {
    pub source: Range<usize>,
    pub start: Spot,
    pub length: usize,
}

/// The note or file that a link or an embed leads to, with any heading.
pub(super) fn link_target(tag: &Tag) -> Option<String> {
    match tag {
        Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }
        | Tag::Image { link_type: LinkType::WikiLink { .. }, dest_url, .. } => {
            // In a table, the bar before a label is escaped.
            Some(dest_url.trim_end_matches('\\').to_owned())
        }
        Tag::Link { link_type, dest_url, .. } if *link_type != LinkType::Email && !dest_url.contains(':') => {
            Some(percent_decode_str(dest_url).decode_utf8_lossy().into_owned())
        }
        _ => None,
    }
}

/// `runs` are in the order of the source.
pub(super) fn placed<'a>(
    shown: &Shown,
    events: impl Iterator<Item = (Event<'a>, Range<usize>)>,
    runs: &[Run],
) -> Vec<(Range<Spot>, Style)> {
    let place = |(range, style): (Range<usize>, Style)| {
        let inside = runs.get(
            runs.partition_point(|run| run.source.end <= range.start)
                ..runs.partition_point(|run| run.source.start < range.end),
        )?;
        // A run that is not its source letter for letter, such as an entity, is taken whole.
        let spot = |run: &Run, at: usize, or_else: usize| {
            let within = at.saturating_sub(run.source.start).min(run.length);
            (run.start.0, run.start.1 + if run.length == run.source.len() { within } else { or_else })
        };
        let first = inside.first()?;
        let last = inside.last()?;
        Some((spot(first, range.start, 0)..spot(last, range.end, last.length), style))
    };
    in_source(shown, events).into_iter().filter_map(place).collect()
}

fn in_source<'a>(shown: &Shown, events: impl Iterator<Item = (Event<'a>, Range<usize>)>) -> Vec<(Range<usize>, Style)> {
    let source = &*shown.text;
    let line_end = |at: usize| source[at..].find('\n').map_or(source.len(), |length| at + length);
    let mut styles = shown.styles.clone();
    let mut item = 0;
    let mut lists = 0;
    let mut in_code = false;
    for (event, range) in events {
        let style = match event {
            Event::Start(Tag::BlockQuote(_)) => {
                let next = shown.callouts.get(shown.callouts.partition_point(|(at, _)| *at < range.start));
                match next.filter(|(at, _)| source[range.start..*at].trim() == ">") {
                    Some((at, kind)) => {
                        styles.push((range, Style::Callout(kind.clone())));
                        styles.push((*at..line_end(*at), Style::CalloutTitle));
                        continue;
                    }
                    None => Style::Quotation,
                }
            }
            Event::Start(Tag::Heading { level, .. }) => Style::Heading(level as u8),
            Event::Start(Tag::Strong) => Style::Strong,
            Event::Start(Tag::Emphasis) => Style::Emphasis,
            Event::Start(Tag::Strikethrough) => Style::Struck,
            Event::Code(_) => Style::Code,
            Event::Start(Tag::Item) => {
                item = range.start;
                styles.extend((lists > 1).then(|| (item..item + 1, Style::Nested(lists - 1))));
                continue;
            }
            Event::Start(Tag::List(_)) | Event::End(TagEnd::List(_)) => {
                lists = if matches!(event, Event::Start(_)) { lists + 1 } else { lists - 1 };
                continue;
            }
            Event::Start(Tag::CodeBlock(_)) => {
                in_code = true;
                Style::CodeBlock
            }
            Event::End(TagEnd::CodeBlock) => {
                in_code = false;
                continue;
            }
            Event::Start(tag) => match link_target(&tag) {
                Some(target) => Style::Link(target),
                None => continue,
            },
            Event::TaskListMarker(done) => {
                styles.push((item..range.start, Style::Task(done)));
                continue;
            }
            Event::SoftBreak => {
                styles.push((range.end..line_end(range.end), Style::Line));
                continue;
            }
            Event::Text(_) if !in_code => {
                let tags = obsidian::tags(source, range);
                styles.extend(tags.map(|(at, tag)| (at..at + 1 + tag.len(), Style::Tag(tag.to_owned()))));
                continue;
            }
            _ => continue,
        };
        styles.push((range, style));
    }
    styles
}
