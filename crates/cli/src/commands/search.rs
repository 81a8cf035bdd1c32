//! The commands that show documents' text: `search` and `read`.

use std::path::Path;

use anyhow::Result;
use console::style;
use kindred_library::types::{Hit, Results, SearchRequest};
use kindred_library::{Error, Host};

use super::Context;
use crate::args::SearchFlags;
use crate::output::{counted, line, plain};

/// How many of a hit's passages people are shown.
const PASSAGES_SHOWN: usize = 2;

pub async fn search(context: &Context, query: String, flags: &SearchFlags) -> Result<()> {
    let library = context.open()?;
    if flags.rerank {
        context.with_progress(context.host.get_model(Host::default_reranker())).await?;
    }
    let request = SearchRequest {
        query,
        limit: Some(flags.limit),
        mode: flags.mode,
        filters: flags.filters(),
        rerank: flags.rerank,
        ..SearchRequest::default()
    };
    context.output.print(&library.search(&request).await?, describe)
}

pub fn describe(results: &Results) -> Vec<String> {
    let mut lines: Vec<String> = results.results.iter().flat_map(describe_hit).collect();
    lines.extend(match (results.word_matches, results.results.is_empty()) {
        (_, true) => Some("Nothing was found.".to_owned()),
        (Some(0), false) => Some("No document holds these words. The hits are the nearest by meaning.".to_owned()),
        (matches, false) => matches.map(|count| format!("Words of the query are in {}.", counted(count, "document"))),
    });
    lines.extend(results.suggestion.iter().map(|query| format!("Did you mean: {}", line(query))));
    lines.extend(
        (results.unsearched > 0)
            .then(|| format!("Not searched: {}. See `kindred status`.", counted(results.unsearched, "file"))),
    );
    lines.extend(results.notice.iter().map(|notice| plain(notice)));
    lines
}

fn describe_hit(hit: &Hit) -> Vec<String> {
    let member = hit.member.as_ref().map(|member| format!(" › {member}")).unwrap_or_default();
    let origin = format!("{}{member}{}", hit.path, if hit.offline { " (offline)" } else { "" });
    let mut lines = vec![style(line(&hit.title)).bold().to_string(), style(line(&origin)).dim().to_string()];
    lines.extend(hit.copies.iter().map(|copy| style(format!("also {}", line(copy))).dim().to_string()));
    for passage in hit.passages.iter().take(PASSAGES_SHOWN) {
        let place = passage
            .place
            .describe(&hit.file_type)
            .map(|place| format!("{}  ", style(line(&place)).cyan()))
            .unwrap_or_default();
        let spans = passage
            .snippet
            .iter()
            .map(|span| if span.word { style(line(&span.text)).yellow().to_string() } else { line(&span.text) });
        lines.push(format!("  {place}{}", spans.collect::<String>()));
    }
    lines.push(String::new());
    lines
}

pub async fn read(context: &Context, path: &Path, password: Option<String>) -> Result<()> {
    let hinted = |error: Error| {
        if error.code == "password" {
            Error::new(error.code, format!("{error} Give the password with --password."))
        } else {
            error
        }
    };
    let text = context.host.read_file(path, password).await.map_err(hinted)?;
    for problem in &text.problems {
        eprintln!("{}: {}", line(problem.member.as_ref().unwrap_or(&problem.path)), plain(&problem.message));
    }
    context.output.print(&text, |text| {
        let (mut lines, mut last) = (Vec::new(), String::new());
        for part in &text.parts {
            let page = part.place.page.map(|page| format!("page {page}"));
            let place = [part.member.clone(), part.place.section.clone(), page]
                .into_iter()
                .flatten()
                .collect::<Vec<String>>()
                .join(", ");
            lines.extend(
                (place != last && !place.is_empty()).then(|| style(format!("[{}]\n", line(&place))).dim().to_string()),
            );
            lines.push(plain(&part.text) + "\n");
            last = place;
        }
        lines
    })
}
