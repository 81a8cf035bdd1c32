//! `embed` and `rerank`: one line of JSON out for each line in.

use std::io::{BufRead, BufReader, BufWriter, Write};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use kindred_library::types::{Pooling, ProfileOverrides};
use kindred_library::{Code, Error, Purpose};
use serde::Serialize;
use tokio::sync::mpsc;

use super::Context;
use crate::args::TextKind;

/// The most lines that are read ahead, and that go into one request.
const LINES_AHEAD: usize = 4096;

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
    let mut embedder = context.with_progress(context.host.embedder(model, overrides)).await?;
    let purpose = kind.map(|kind| match kind {
        TextKind::Query => Purpose::Query,
        TextKind::Document => Purpose::Document,
    });
    let each_token = overrides.pooling == Some(Pooling::None);
    answer(input, embedder.request_bytes, async |texts| {
        let line = |text: kindred_library::TextVectors| Embedded {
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
    let mut reranker = context.with_progress(context.host.reranker(model)).await?;
    answer(input, reranker.request_bytes, async |texts| {
        Ok(reranker.rerank(query, texts).await?.into_iter().map(|score| Scored { score }).collect())
    })
    .await
}

/// Answers the lines that are there without waiting for more, so that a program can talk to it line by line.
async fn answer<Line: Serialize>(
    mut input: mpsc::Receiver<Result<String>>,
    request_bytes: usize,
    mut work: impl AsyncFnMut(Vec<String>) -> Result<Vec<Line>>,
) -> Result<()> {
    while let Some(first) = input.recv().await {
        let mut texts = vec![first?];
        let (mut bytes, mut bad) = (texts[0].len(), None);
        while bytes < request_bytes && texts.len() < LINES_AHEAD && bad.is_none() {
            match input.try_recv() {
                Ok(Ok(text)) => bytes += texts.push_mut(text).len(),
                Ok(Err(error)) => bad = Some(error),
                Err(_) => break,
            }
        }
        let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
        for line in work(texts).await? {
            writeln!(out, "{}", serde_json::to_string(&line)?)?;
        }
        out.flush()?;
        bad.map_or(Ok(()), Err)?;
    }
    Ok(())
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
