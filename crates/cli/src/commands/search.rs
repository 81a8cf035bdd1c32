//! `search`, and how hits are shown.

use anyhow::Result;
use console::style;
use kindred_library::types::{Hit, Rerank, Results, Score, SearchRequest};
use kindred_library::{Library, page_unit};

use super::Context;
use crate::args::SearchFlags;
use crate::output::{counted, line, origin, plain};

/// How many of a hit's passages people are shown, unless they ask for more.
const PASSAGES_SHOWN: u32 = 2;

pub async fn search(context: &Context, query: String, flags: &SearchFlags) -> Result<()> {
    let library = open_for(context, flags).await?;

    let mut request = SearchRequest { query, ..flags.request() };
    if !flags.rerank && !flags.no_rerank {
        request.rerank = Rerank::Auto;
    }
    context.output.print(&library.search(&request).await?, |results| describe(results, flags))
}

/// The library, and the reranker if the flags ask for it.
pub async fn open_for(context: &Context, flags: &SearchFlags) -> Result<Library> {
    let library = context.open()?;
    if flags.rerank {
        context.with_progress(library.fetch_reranker()).await?;
    }
    Ok(library)
}

pub fn describe(results: &Results, flags: &SearchFlags) -> Vec<String> {
    let mut lines: Vec<String> =
        results.results.iter().flat_map(|hit| describe_hit(hit, flags.passages.unwrap_or(PASSAGES_SHOWN))).collect();
    lines.extend(match (results.word_matches, results.results.is_empty()) {
        (_, true) => Some("Nothing was found.".to_owned()),
        (Some(0), false) if results.corrected.is_some() => Some("No document holds these words.".to_owned()),
        (Some(0), false) => Some("No document holds these words. The hits are the nearest by meaning.".to_owned()),
        (matches, false) => matches.map(|count| format!("Words of the query are in {}.", counted(count, "document"))),
    });
    let asked = if results.corrected.is_some() { "Also searched for" } else { "Did you mean" };
    lines.extend(results.suggestion.iter().map(|query| format!("{asked}: {}", line(query))));
    lines.extend(
        (results.unsearched > 0)
            .then(|| format!("Not searched: {}. See `kindred status`.", counted(results.unsearched, "file"))),
    );
    lines.extend(results.notice.iter().map(|notice| plain(notice)));
    lines
}

fn describe_hit(hit: &Hit, passages: u32) -> Vec<String> {
    let origin = origin(&hit.path, hit.member.as_deref()) + if hit.offline { " (offline)" } else { "" };
    let mut lines = vec![style(line(&hit.title)).bold().to_string(), style(origin).dim().to_string()];
    let authors = match &hit.authors[..] {
        [first, _, _, _, ..] => format!("{first} et al."),
        few => few.join("; "),
    };
    let year = hit.year.map(|year| format!(" ({year})")).unwrap_or_default();
    lines.splice(1..1, (!authors.is_empty()).then(|| line(&(authors + &year))));
    lines.extend(hit.messages.map(|count| style(format!("one of {count} messages of a thread")).dim().to_string()));
    lines.extend(hit.copies.iter().map(|copy| style(format!("also {}", line(copy))).dim().to_string()));
    for passage in hit.passages.iter().take(passages as usize) {
        let place = passage
            .place
            .describe(page_unit(&hit.file_type))
            .map(|place| format!("{}  ", style(line(&place)).cyan()))
            .unwrap_or_default();
        let spans = passage
            .snippet
            .iter()
            .map(|span| if span.word { style(line(&span.text)).yellow().to_string() } else { line(&span.text) });
        lines.push(format!("  {place}{}", spans.collect::<String>()));
        lines.extend(passage.explanation.map(|score| style(describe_score(score)).dim().to_string()));
    }
    lines.push(String::new());
    lines
}

fn describe_score(score: Score) -> String {
    let parts = score.parts.named().into_iter().filter(|(_, part)| *part != 0.0);
    let parts = Vec::from_iter(parts.map(|(name, part)| format!("{name} {part:.2}"))).join(" + ");
    let cosine = score.cosine.map_or("no vector".to_owned(), |cosine| format!("cosine {cosine:.2}"));
    format!("    {:.2} = {parts} (BM25 {:.1}, {cosine})", score.parts.sum(), score.bm25)
}
