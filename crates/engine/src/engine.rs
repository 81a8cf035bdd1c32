//! A loaded model: texts go in, and vectors or scores come out.

use kindred_models::to_unit_length;
use serde::{Deserialize, Serialize};

use crate::batch::{Rows, Sequence};
use crate::contexts::{Contexts, share};
use crate::tokens::Tokenizer;
use crate::{Embedding, Error, Measurement, Overflow, Placement, Pooling, Settings, placement};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The GPU that holds all layers. `None` on the CPU.
    pub gpu: Option<String>,
    /// Why a GPU that is there is not used.
    pub fallback: Option<String>,
    pub dimensions: u32,
    /// The tokens that all contexts take at once. A request should hold several times as many.
    pub parallel_tokens: u32,
}

pub struct Engine<'model> {
    pub(crate) tokenizer: Tokenizer<'model>,
    pub(crate) contexts: Contexts<'model>,
    pub(crate) pooling: Pooling,
    /// A GPU's contexts are too few to keep it supplied with tokens.
    pub(crate) tokenizing_threads: usize,
    pub(crate) facts: Facts,
    pub(crate) measured: Vec<Measurement>,
}

impl Engine<'_> {
    /// Loads the model and lends the engine to `work`. Its memory, a GPU's too, is given back on return.
    pub fn with<T>(settings: &Settings, work: impl FnOnce(&mut Engine) -> T) -> Result<T, Error> {
        Self::with_placement(settings, &Placement::default(), work)
    }

    /// The same, with what the caller remembers of the devices.
    pub fn with_placement<T>(
        settings: &Settings,
        placement: &Placement,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, Error> {
        placement::place(settings, placement, work)
    }

    /// The devices that were timed while it was loaded.
    pub fn measured(&self) -> &[Measurement] {
        &self.measured
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// One embedding for each text, in order. No text's result depends on the others, or on what ran before.
    pub fn embed(&mut self, texts: &[impl AsRef<str> + Sync], overflow: Overflow) -> Result<Vec<Embedding>, Error> {
        let tokenizer = &self.tokenizer;
        let split =
            share(&mut vec![(); self.tokenizing_threads], texts, |(), text| tokenizer.text(text.as_ref(), overflow))?;
        let sequences: Vec<&Sequence> = split.iter().flat_map(|(windows, _)| windows).collect();
        let mut outputs = self.contexts.compute(&sequences)?.into_iter();

        let embedding = |(windows, truncated): &(Vec<Sequence>, bool)| {
            let rows = outputs.by_ref().take(windows.len()).flatten();
            let mut vectors = rows.map(unit).collect::<Result<Rows, Error>>()?;
            if self.pooling != Pooling::None && vectors.len() > 1 {
                vectors = vec![unit((0..vectors[0].len()).map(|at| vectors.iter().map(|v| v[at]).sum()).collect())?];
            }
            Ok(Embedding { vectors, tokens: windows.iter().map(Vec::len).sum::<usize>() as u32, truncated: *truncated })
        };
        split.iter().map(embedding).collect()
    }

    /// How well each document answers the query, from 0 to 1.
    pub fn rerank(&mut self, query: &str, documents: &[impl AsRef<str> + Sync]) -> Result<Vec<f32>, Error> {
        let tokenizer = &self.tokenizer;
        let pairs = share(&mut vec![(); self.tokenizing_threads], documents, |(), document| {
            tokenizer.pair(query, document.as_ref())
        })?;
        let score = |rows: Rows| match rows.concat()[..] {
            // A cross-encoder gives a logit, and Qwen3 the probabilities of yes and no.
            [logit] if logit.is_finite() => Ok(1.0 / (1.0 + (-logit).exp())),
            [yes, _] if (0.0..=1.0).contains(&yes) => Ok(yes),
            _ => Err(Error::NotNumbers),
        };
        self.contexts.compute(&pairs.iter().collect::<Vec<&Sequence>>())?.into_iter().map(score).collect()
    }
}

fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>, Error> {
    if to_unit_length(&mut vector) { Ok(vector) } else { Err(Error::NotNumbers) }
}
