//! `search`, and how hits are shown.

use anyhow::Result;
use console::style;
use kindred_library::types::{Hit, ModelTask, Rerank, Results, Score, SearchRequest};
use kindred_library::{Library, page_unit};

use super::Context;
use crate::args::SearchFlags;
use crate::output::{counted, line, origin, plain};

/// How many of a hit's passages people are shown, unless they ask for more.
const PASSAGES_SHOWN: u32 = 2;
const NO_SURE_ANSWER: &str = "No passage gives a sure short answer.";
const NO_QUESTION: &str = "Short answers are for English questions such as who, when, which and how much.";

pub async fn search(context: &Context, query: String, flags: &SearchFlags) -> Result<()> {
    let library = context.open()?;
    let mut request = SearchRequest { query, answer: flags.answer, ..flags.request() };
    if !flags.rerank && !flags.no_rerank {
        request.rerank = Rerank::Auto;
    }
    if flags.answer {
        context.with_progress(library.fetch_optional_model(ModelTask::Answering)).await?;
    }
    let results = with_reranker(context, &library, flags, async || library.search(&request).await).await?;
    context.output.print(&results, |results| {
        let mut lines = describe(results, flags);
        if flags.answer && !results.results.is_empty() && results.results.iter().all(|hit| hit.answer.is_none()) {
            lines.push(if results.is_question { NO_SURE_ANSWER } else { NO_QUESTION }.to_owned());
        }
        lines
    })
}

/// Runs a search, having downloaded the reranker that it needs if the flags ask for one.
pub async fn with_reranker(
    context: &Context,
    library: &Library,
    flags: &SearchFlags,
    search: impl AsyncFn() -> kindred_library::Result<Results>,
) -> Result<Results> {
    if !flags.rerank {
        return Ok(search().await?);
    }
    context.with_progress(library.fetch_reranker()).await?;
    let had_reranker = !library.lacks_reranker()?;
    let results = search().await?;
    // Only the search shows that its hits are in another language than most of the library.
    if had_reranker && library.lacks_reranker()? {
        context.with_progress(library.fetch_reranker()).await?;
        return Ok(search().await?);
    }
    Ok(results)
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
    lines.extend(hit.answer.iter().map(|answer| format!("  Answer: {}", style(line(answer)).green().bold())));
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
