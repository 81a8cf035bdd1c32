//! Parses HTML into a tree of bounded depth.
//!
//! For most tags the parser looks through all open elements, so a page that never closes its `div`s would take
//! quadratic time. Browsers bound the depth too.

use std::cell::Cell;

use html5ever::tokenizer::{
    BufferQueue, EndTag, StartTag, Tag, TagToken, Token, TokenSink, TokenSinkResult, Tokenizer,
};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeSink};
use html5ever::{LocalName, TokenizerResult};
use scraper::{Html, HtmlTreeSink};

/// With this many elements of one name open, the next is closed at once, and its content follows it. Headings, lists
/// and tables inside still keep their shape.
const MAX_ALIKE: usize = 100;
/// The same for elements of all names together.
const MAX_OPEN: usize = 1000;
/// They nest only with their table, and without them its cells would run together.
const TABLE_PARTS: &[&str] = &["caption", "tbody", "thead", "tfoot", "tr", "td", "th"];

type Handle = <HtmlTreeSink as TreeSink>::Handle;

pub(super) fn parse(markup: &str) -> Html {
    let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), Default::default());
    let tokenizer = Tokenizer::new(Bounded { builder, most_open: Cell::new(0) }, Default::default());
    let input = BufferQueue::default();
    input.push_back(markup.into());
    // It pauses after each script.
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
    tokenizer.sink.builder.sink.finish()
}

struct Bounded {
    builder: TreeBuilder<Handle, HtmlTreeSink>,
    /// The last count of open elements, plus the start tags since. It spares ordinary pages the counting.
    most_open: Cell<usize>,
}

impl Bounded {
    fn has_room_for(&self, name: &LocalName) -> bool {
        self.most_open.set(self.most_open.get() + 1);
        if self.most_open.get() < MAX_ALIKE || TABLE_PARTS.contains(&&**name) {
            return true;
        }
        let count = Count { html: &self.builder.sink.0.borrow(), name, all: Cell::new(0), alike: Cell::new(0) };
        self.builder.trace_handles(&count);
        self.most_open.set(count.all.get());
        count.alike.get() < MAX_ALIKE && count.all.get() < MAX_OPEN
    }
}

impl TokenSink for Bounded {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        let end = match &token {
            TagToken(tag) if tag.kind == StartTag && !self.has_room_for(&tag.name) => {
                Some(Tag { kind: EndTag, attrs: Vec::new(), self_closing: false, ..tag.clone() })
            }
            _ => None,
        };
        match (self.builder.process_token(token, line), end) {
            (TokenSinkResult::Continue, Some(end)) => self.builder.process_token(TagToken(end), line),
            (result, _) => result,
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// Counts the elements that the parser holds.
struct Count<'a> {
    html: &'a Html,
    name: &'a LocalName,
    all: Cell<usize>,
    alike: Cell<usize>,
}

impl Tracer for Count<'_> {
    type Handle = Handle;

    fn trace_handle(&self, handle: &Handle) {
        let element = self.html.tree.get(*handle).and_then(|node| node.value().as_element());
        let is_alike = element.is_some_and(|element| element.name.local == *self.name);
        self.all.set(self.all.get() + 1);
        self.alike.set(self.alike.get() + usize::from(is_alike));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_that_are_never_closed_leave_the_tree_shallow() {
        for tags in ["<div>", "<font size=2><p>", "<ul><li>", "<table><tr><td>", "<blockquote><b>"] {
            let html = parse(&format!("{tags}tide ").repeat(1500));
            let deepest = html.tree.nodes().map(|node| node.ancestors().count()).max();
            assert!(deepest < Some(5 * MAX_ALIKE), "{tags}: {deepest:?}");
            assert_eq!(html.root_element().text().collect::<String>().matches("tide").count(), 1500, "{tags}");
        }
    }
}
