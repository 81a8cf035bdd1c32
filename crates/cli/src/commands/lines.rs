//! `embed` and `rerank`: one line of JSON out for each line in.

use std::io::{BufRead, BufReader, BufWriter, Write};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use futures_util::{StreamExt, stream};
use kindred_library::types::engine::Embedding;
use kindred_library::types::{Pooling, ProfileOverrides};
use kindred_library::{Code, Error, Purpose, REQUESTS_IN_FLIGHT};
use serde::Serialize;
use tokio::sync::mpsc;

use super::Context;
use crate::args::TextKind;

/// The most lines that are read ahead, and that go into one request.
const LINES_AHEAD: usize = 4096;
/// The bytes of text in one request, for each token that the model takes at once. It is many batches' worth, so that
/// the device seldom waits for the last batch of a request.
const REQUEST_BYTES_PER_TOKEN: usize = 512;

#[derive(Serialize)]
struct Embedded {
    embedding: Vectors,
    tokens: u32,
    truncated: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Vectors {
    One(Vec<f32>),
    EachToken(Vec<Vec<f32>>),
}

#[derive(Serialize)]
struct Scored {
    score: f32,
}

pub async fn embed(
    context: &Context,
    model: &str,
    kind: Option<TextKind>,
    jsonl: bool,
    overrides: &ProfileOverrides,
) -> Result<()> {
    let input = read_lines(jsonl);

    let purpose = kind.map(|kind| match kind {
        TextKind::Query => Purpose::Query,
        TextKind::Document => Purpose::Document,
    });
    let embedder = context.with_progress(context.host.embedder(model, overrides, purpose)).await?;
    let each_token = overrides.pooling == Some(Pooling::None);
    answer(input, embedder.load().await?.parallel_tokens, async |texts| {
        let line = |text: Embedding| Embedded {
            embedding: if each_token { Vectors::EachToken(text.vectors) } else { Vectors::One(text.vectors.concat()) },
            tokens: text.tokens,
            truncated: text.truncated,
        };
        Ok(embedder.embed(texts, purpose).await?.into_iter().map(line).collect())
    })
    .await
}

pub async fn rerank(context: &Context, query: &str, model: &str, jsonl: bool) -> Result<()> {
    let input = read_lines(jsonl);
    let reranker = context.with_progress(context.host.reranker(model)).await?;
    answer(input, reranker.load().await?.parallel_tokens, async |texts| {
        Ok(reranker.scores(query, texts).await?.into_iter().map(|score| Scored { score }).collect())
    })
    .await
}

/// Keeps several requests in flight, so that the device computes while answers are written.
async fn answer<Line: Serialize>(
    input: mpsc::Receiver<Result<String>>,
    parallel_tokens: u32,
    work: impl AsyncFn(Vec<String>) -> Result<Vec<Line>>,
) -> Result<()> {
    let request_bytes = parallel_tokens as usize * REQUEST_BYTES_PER_TOKEN;
    let requests =
        stream::unfold(input, async |mut input| Some((next_request(&mut input, request_bytes).await?, input)));
    let work = &work;
    let answers = requests.map(|(texts, bad_line)| async move {
        let lines = if texts.is_empty() { Ok(Vec::new()) } else { work(texts).await };
        (lines, bad_line)
    });
    let mut answers = std::pin::pin!(answers.buffered(REQUESTS_IN_FLIGHT));
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
    while let Some((lines, bad_line)) = answers.next().await {
        for line in lines? {
            writeln!(out, "{}", serde_json::to_string(&line)?)?;
        }
        out.flush()?;
        bad_line.map_or(Ok(()), Err)?;
    }
    Ok(())
}

/// The lines that are there, up to the first bad one. It waits for no more, so that a program can talk line by line.
async fn next_request(
    input: &mut mpsc::Receiver<Result<String>>,
    request_bytes: usize,
) -> Option<(Vec<String>, Option<anyhow::Error>)> {
    let mut texts = Vec::new();
    let mut bytes = 0;
    let mut next = Some(input.recv().await?);
    while let Some(line) = next {
        match line {
            Ok(text) => bytes += texts.push_mut(text).len(),
            Err(error) => return Some((texts, Some(error))),
        }
        next = if bytes < request_bytes && texts.len() < LINES_AHEAD { input.try_recv().ok() } else { None };
    }
    Some((texts, None))
}

fn read_lines(jsonl: bool) -> mpsc::Receiver<Result<String>> {
    let (sender, receiver) = mpsc::channel(LINES_AHEAD);
    std::thread::spawn(move || {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(std::io::stdin());
        for (line, number) in BufReader::new(decoded).lines().zip(1u64..) {
            let wrong =
                |cause: String| Error::new(Code::BadInput, format!("Line {number} of the input {cause}.")).into();
            let text = match line {
                Ok(line) if jsonl && line.trim().is_empty() => continue,
                Ok(line) if jsonl => {
                    serde_json::from_str(&line).map_err(|cause| wrong(format!("is not a JSON string: {cause}")))
                }
                other => other.map_err(|cause| wrong(format!("cannot be read: {cause}. Save it as UTF-8"))),
            };
            if sender.blocking_send(text).is_err() {
                return;
            }
        }
    });
    receiver
}
