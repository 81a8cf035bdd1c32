//! The head of an answer model: each token's logits for the answer starting and ending there.

use kindred_types::engine::{AnswerWindow, Error, TokenLogits};
use llama_cpp_2::model::LlamaModel;

use crate::batch::Rows;
use crate::contexts::Contexts;
use crate::tokens::Window;

/// How many windows are computed before their tokens' vectors are dropped. Each takes about a megabyte.
const WINDOWS_AT_ONCE: usize = 64;

/// One linear layer. llama.cpp has no such head and lends out no tensors, so the importer writes it as metadata.
pub struct AnswerHead {
    /// A weight for each dimension, and then the bias.
    start: Vec<f32>,
    end: Vec<f32>,
}

impl AnswerHead {
    /// `None` for a model of another kind.
    pub fn of(model: &LlamaModel) -> Option<Self> {
        let row = |key: &str| {
            let text = model.meta_val_str(key).ok()?;
            let values: Vec<f32> = text.split(' ').map(str::parse).collect::<Result<_, _>>().ok()?;
            (values.len() == model.n_embd() as usize + 1).then_some(values)
        };
        Some(Self { start: row("kindred.answer_start")?, end: row("kindred.answer_end")? })
    }

    /// The logits of each window of each text.
    pub fn read(&self, contexts: &mut Contexts, texts: &[Vec<Window>]) -> Result<Vec<Vec<AnswerWindow>>, Error> {
        let windows = Vec::from_iter(texts.iter().flatten());
        let mut all = Vec::with_capacity(windows.len());
        for windows in windows.chunks(WINDOWS_AT_ONCE) {
            let outputs = contexts.compute(&Vec::from_iter(windows.iter().map(|window| &window.sequence)))?;
            for (window, rows) in windows.iter().zip(&outputs) {
                all.push(self.logits(window, rows)?);
            }
        }
        let mut all = all.into_iter();
        Ok(texts.iter().map(|windows| all.by_ref().take(windows.len()).collect()).collect())
    }

    fn logits(&self, window: &Window, rows: &Rows) -> Result<AnswerWindow, Error> {
        let no_answer = linear(&self.start, &rows[0])? + linear(&self.end, &rows[0])?;
        let mut tokens = Vec::with_capacity(window.places.len());
        for (bytes, row) in window.places.iter().cloned().zip(&rows[window.text_start..]) {
            tokens.push(TokenLogits { bytes, start: linear(&self.start, row)?, end: linear(&self.end, row)? });
        }
        Ok(AnswerWindow { no_answer, tokens })
    }
}

fn linear(weights: &[f32], row: &[f32]) -> Result<f32, Error> {
    let bias = weights[weights.len() - 1];
    let logit = bias + weights.iter().zip(row).map(|(weight, value)| weight * value).sum::<f32>();
    if logit.is_finite() { Ok(logit) } else { Err(Error::NotNumbers) }
}
