//! The operations that need no library: embedding, reranking, and reading a file.

use std::path::Path;

use kindred_engine::{Overflow, Workload};
use kindred_extract::{Event, Ocr};
use kindred_models::{Spec, default_embedder, default_reranker};

use crate::library::{name_of, shown};
use crate::types::{FileText, Limits, Place, Problem, ProfileOverrides, TextPart};
use crate::worker::{Priority, ReadFault, ReaderWorker, Runner};
use crate::{Host, Result};

/// The bytes of text in one request, for each token that the contexts take at once. It is many batches' worth, so the
/// contexts seldom wait for the last of them.
const REQUEST_BYTES_A_TOKEN: usize = 512;

/// Which of the model's prefixes a text gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Query,
    Document,
}

pub type TextVectors = kindred_engine::Embedding;

pub struct Embedder {
    runner: Runner,
    /// How much text a call should bring, where there is that much.
    pub request_bytes: usize,
}

pub struct Reranker {
    runner: Runner,
    pub request_bytes: usize,
}

impl Embedder {
    pub async fn embed(&mut self, texts: Vec<String>, purpose: Option<Purpose>) -> Result<Vec<TextVectors>> {
        let profile = &self.runner.model.profile;
        let prefix = purpose.map_or("", |purpose| {
            if purpose == Purpose::Query { &profile.query_prefix } else { &profile.document_prefix }
        });
        let texts = texts.into_iter().map(|text| [prefix, &text].concat()).collect();
        self.runner.embed(texts, Overflow::Truncate).await
    }
}

impl Reranker {
    pub async fn rerank(&mut self, query: &str, documents: Vec<String>) -> Result<Vec<f32>> {
        self.runner.rerank(query.to_owned(), documents).await
    }
}

impl Host {
    pub fn default_model() -> &'static str {
        &default_embedder().name
    }

    pub fn default_reranker() -> &'static str {
        &default_reranker().name
    }

    pub async fn embedder(&self, model: &str, overrides: &ProfileOverrides) -> Result<Embedder> {
        let (runner, request_bytes) = self.load(self.embedding_model(&Spec::parse(model)?, overrides).await?).await?;
        Ok(Embedder { runner, request_bytes })
    }

    pub async fn reranker(&self, model: &str) -> Result<Reranker> {
        let (runner, request_bytes) = self.load(self.fetch(&Spec::parse(model)?).await?.into_reranker()?).await?;
        Ok(Reranker { runner, request_bytes })
    }

    async fn load(&self, model: kindred_models::Model) -> Result<(Runner, usize)> {
        let mut runner = Runner::new(self, model, self.device.unwrap_or_default(), Workload::Bulk, Priority::Waited);
        let facts = runner.facts().await?;
        if let Some(cause) = facts.fallback {
            tracing::warn!("{cause}. Using the CPU.");
        }
        Ok((runner, facts.parallel_tokens as usize * REQUEST_BYTES_A_TOKEN))
    }

    /// The text that indexing would find in a file, scans included. It fails only if there is none.
    pub async fn read_file(&self, path: &Path, password: Option<String>) -> Result<FileText> {
        let mut reader = ReaderWorker::new(self, Priority::Waited, Limits::default());
        (reader.options.password, reader.options.ocr) = (password, Ocr::Now { languages: Vec::new() });
        let (mut title, mut member, mut heading, mut parts, mut problems) = (None, None, None, Vec::new(), Vec::new());
        loop {
            match reader.next_event(path).await {
                Ok(None) => break,
                Ok(Some(Event::Progress)) => {}
                Ok(Some(Event::Document(document))) => {
                    title = title.or(document.title.filter(|_| document.member.is_none()));
                    (member, heading) = (document.member, None);
                }
                Ok(Some(Event::Part(part))) => {
                    heading =
                        if part.kind == kindred_extract::Kind::Heading { Some(part.text.clone()) } else { heading };
                    let kindred_extract::Place { page, page_label, section, line } = part.place;
                    parts.push(TextPart {
                        text: part.text,
                        member: member.clone(),
                        place: Place { page, page_label, section, heading: heading.clone(), line },
                    });
                }
                Ok(Some(Event::Problem(problem))) => problems.push((member.clone(), problem)),
                Err(ReadFault::Refused(problem) | ReadFault::Died(problem)) => {
                    break problems.insert(0, (None, problem));
                }
                Err(ReadFault::Broken(error)) => return Err(error),
            }
        }
        if parts.is_empty() && !problems.is_empty() {
            return Err(ReadFault::Refused(problems.swap_remove(0).1).into_error(path));
        }
        let listed = |(member, problem): (Option<String>, kindred_extract::Problem)| Problem {
            file: None,
            path: shown(path),
            member,
            code: problem.code.as_str().to_owned(),
            message: problem.message,
        };
        Ok(FileText {
            title: title.unwrap_or_else(|| name_of(path)),
            parts,
            problems: problems.into_iter().map(listed).collect(),
        })
    }
}
