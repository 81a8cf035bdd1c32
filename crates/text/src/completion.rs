//! Finds the filter that a query ends in, and writes the query with a value in its place.

use kindred_types::FilterKind;

use crate::items::{Item, Items, QUOTES, filter_at};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UnfinishedFilter<'a> {
    pub kind: FilterKind,
    /// What has been typed of its value.
    pub typed: &'a str,
    /// The query up to that value.
    before: &'a str,
}

impl<'a> UnfinishedFilter<'a> {
    pub fn at_end_of(query: &'a str) -> Option<Self> {
        let items = Items::of(query).items;
        // A filter with no value yet is no item, and one with half a year is a word.
        let start = match items.last() {
            Some((Item::Filter(..) | Item::Plain(_), span)) if span.end == query.len() => span.start,
            last => last.map_or(0, |(_, span)| span.end),
        };
        let last = query[start..].trim_start().trim_start_matches('(');
        let (name, kind) = filter_at(last)?;
        let value = &last[name.len()..];
        let (typed, is_finished) = match value.strip_prefix(QUOTES) {
            Some(inside) => (inside, inside.contains(QUOTES)),
            None => (value, value.contains(char::is_whitespace)),
        };
        (!is_finished).then(|| Self { kind, typed, before: &query[..query.len() - value.len()] })
    }

    /// The whole query, ready for the next word. `None` where the value cannot be written in one.
    pub fn completed(&self, value: &str) -> Option<String> {
        // These go by their words, so they can do without quotation marks of their own.
        let goes_by_words = matches!(self.kind, FilterKind::Author | FilterKind::Title | FilterKind::To);
        let value = match value.contains(QUOTES) {
            true if goes_by_words => Vec::from_iter(value.replace(QUOTES, " ").split_whitespace()).join(" "),
            true => return None,
            false => value.to_owned(),
        };
        let mark =
            if value.contains(|letter: char| letter.is_whitespace() || "()".contains(letter)) { "\"" } else { "" };
        (!value.is_empty()).then(|| format!("{}{mark}{value}{mark} ", self.before))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Query;

    #[test]
    fn only_a_filter_that_is_still_being_typed_is_found() {
        let found = |query| UnfinishedFilter::at_end_of(query).map(|filter| (filter.kind, filter.typed));
        assert_eq!(found("tide Author:"), Some((FilterKind::Author, "")));
        assert_eq!(found("tide -tag:co"), Some((FilterKind::Tag, "co")));
        assert_eq!(found("tide -tag:"), Some((FilterKind::Tag, "")));
        assert_eq!(found("year:20"), Some((FilterKind::Year, "20")));
        assert_eq!(found("a OR (title:\"tide ta"), Some((FilterKind::Title, "tide ta")));
        for query in ["", "tide", "tag:coast ", "tag: ", "author:\"Ines Moreau\"", "tag:a b", "photo:x", "\"a to:b\""] {
            assert_eq!(found(query), None, "{query}");
        }
    }

    #[test]
    fn a_value_is_quoted_where_it_must_be() {
        let completed = |query, value| UnfinishedFilter::at_end_of(query).unwrap().completed(value);
        assert_eq!(completed("tide -tag:co", "coast/north").unwrap(), "tide -tag:coast/north ");
        assert_eq!(completed("title:\"on", "On “tides”").unwrap(), "title:\"On tides\" ");
        assert_eq!(completed("in:", "the “old” ones"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_completed_query_has_the_value_as_its_filter(value in "([-() :é合a-c]|OR|tag:){1,8}") {
            let query = UnfinishedFilter::at_end_of("tide tag:c").unwrap().completed(&value).unwrap();
            let parsed = Query::parse(&query, true);
            prop_assert_eq!((parsed.text.as_str(), parsed.filters.tag), ("tide", vec![value]));
        }
    }
}
