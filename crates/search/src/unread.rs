//! Says so where a model that reads only English may have missed what was meant.

use kindred_text::{ENGLISH, language_name};

use crate::{Index, Ranking};

/// A hit with this score, which is one side's at its best, is taken to be what was meant.
const FOUND: f32 = 0.5;

pub fn notice(index: &Index, ranking: &Ranking) -> Option<String> {
    if ranking.ranked.first().is_some_and(|first| !first.weak && first.score() >= FOUND) {
        return None;
    }
    let of_documents = index.languages.iter().map(|language| language.code.as_str());
    let language = ranking.language.into_iter().chain(of_documents).find(|&code| code != ENGLISH)?;
    Some(format!(
        "The model cannot read {}, so text in it matches only by its words. A model for many languages would find it by meaning too.",
        language_name(language)
    ))
}
