//! A loaded model: texts go in, and vectors or logits come out.

use std::sync::mpsc::sync_channel;
use std::time::Instant;

use kindred_types::engine::{Embedding, Error, Job, Measurement, Output, RunInfo, TokenCount};
use kindred_types::{Pooling, to_unit_length};

use crate::answers::AnswerHead;
use crate::batch::{Rows, Sequence};
use crate::contexts::{Contexts, share};
use crate::counting::TokenCounter;
use crate::faults;
use crate::tokens::{Tokenizer, Window};

pub struct Engine<'model> {
    pub(crate) tokenizer: Tokenizer<'model>,
    pub(crate) contexts: Contexts<'model>,
    pub(crate) answer_head: Option<AnswerHead>,
    pub(crate) tokenizing_threads: usize,
    pub(crate) info: RunInfo,
    pub(crate) measured: Option<Measurement>,
}

/// A job after its first stage.
enum Tokenized {
    /// Each text's windows, and whether some of it was left out.
    Texts(Vec<(Vec<Sequence>, bool)>),
    Pairs(Vec<Sequence>),
    Windows(Vec<Vec<Window>>),
    Counts(Vec<TokenCount>),
}

impl Engine<'_> {
    /// What a benchmark has found.
    pub fn measured(&self) -> Option<&Measurement> {
        self.measured.as_ref()
    }

    pub fn info(&self) -> &RunInfo {
        &self.info
    }

    /// Gives `answer` the result of each job, in order. While one job is computed, the next is tokenised and the one
    /// before is answered, so the device does not wait for either.
    pub fn serve(&mut self, jobs: impl Iterator<Item = Job> + Send, answer: impl FnMut(Result<Output, Error>) + Send) {
        let Self { ref tokenizer, ref mut contexts, ref answer_head, tokenizing_threads, .. } = *self;
        let (to_compute, tokenized) = sync_channel(0);
        let (to_answer, computed) = sync_channel(1);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut counter = TokenCounter::default();
                let mut all = jobs.map(|job| tokenize(tokenizer, tokenizing_threads, &mut counter, job));
                all.try_for_each(|job| to_compute.send(job).ok())
            });
            scope.spawn(move || computed.into_iter().for_each(answer));
            tokenized
                .into_iter()
                .try_for_each(move |job| to_answer.send(compute(contexts, answer_head.as_ref(), job)).ok());
        });
    }
}

fn tokenize(tokenizer: &Tokenizer, threads: usize, counter: &mut TokenCounter, job: Job) -> Result<Tokenized, Error> {
    let threads = &mut vec![(); threads];
    match job {
        Job::Embed { texts, overflow } => {
            share(threads, &texts, |(), text| tokenizer.text(text, overflow)).map(Tokenized::Texts)
        }
        Job::Rerank { query, documents } => {
            share(threads, &documents, |(), document| tokenizer.pair(&query, document)).map(Tokenized::Pairs)
        }
        Job::Answer { question, texts } => {
            share(threads, &texts, |(), text| tokenizer.windows(&question, text)).map(Tokenized::Windows)
        }
        Job::CountTokens(texts) => {
            texts.iter().map(|text| counter.count(tokenizer, text)).collect::<Result<_, _>>().map(Tokenized::Counts)
        }
    }
}

fn compute(contexts: &mut Contexts, head: Option<&AnswerHead>, job: Result<Tokenized, Error>) -> Result<Output, Error> {
    match job? {
        Tokenized::Texts(texts) => embed(contexts, &texts),
        Tokenized::Pairs(pairs) => {
            let outputs = contexts.compute(&Vec::from_iter(&pairs))?;
            outputs.into_iter().map(logit).collect::<Result<_, _>>().map(Output::Logits)
        }
        Tokenized::Windows(texts) => head.ok_or(Error::Load)?.read(contexts, &texts).map(Output::Answers),
        Tokenized::Counts(counts) => Ok(Output::TokenCounts(counts)),
    }
}

fn embed(contexts: &mut Contexts, texts: &[(Vec<Sequence>, bool)]) -> Result<Output, Error> {
    let started = Instant::now();
    let placed = contexts.placed();
    let sequences: Vec<&Sequence> = texts.iter().flat_map(|(windows, _)| windows).collect();
    let mut outputs = contexts.compute(&sequences)?.into_iter();

    let embedding = |(windows, truncated): &(Vec<Sequence>, bool)| {
        let rows = outputs.by_ref().take(windows.len()).flatten();
        let mut vectors = rows.map(unit).collect::<Result<Rows, Error>>()?;
        if placed.pooling != Pooling::None && vectors.len() > 1 {
            vectors = vec![unit((0..vectors[0].len()).map(|at| vectors.iter().map(|v| v[at]).sum()).collect())?];
        }
        Ok(Embedding { vectors, tokens: windows.iter().map(Vec::len).sum::<usize>() as u32, truncated: *truncated })
    };
    let embeddings = texts.iter().map(embedding).collect::<Result<_, Error>>()?;
    let tokens = sequences.iter().map(|sequence| sequence.len()).sum();
    Ok(Output::Embeddings(embeddings, faults::on_timing(placed.gpu.is_some(), tokens, started.elapsed())))
}

/// A cross-encoder gives a logit, and Qwen3 the probabilities of yes and no.
fn logit(rows: Rows) -> Result<f32, Error> {
    match rows.concat()[..] {
        [logit] if logit.is_finite() => Ok(logit),
        [yes, no] if yes + no > 0.0 => Ok(yes.ln() - no.ln()),
        _ => Err(Error::NotNumbers),
    }
}

fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>, Error> {
    if to_unit_length(&mut vector) { Ok(vector) } else { Err(Error::NotNumbers) }
}
