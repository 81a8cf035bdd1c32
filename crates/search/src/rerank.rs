//! The last step of ranking: models that read the query and a passage together score the best passages.

use std::collections::BTreeMap;

use kindred_inference::Priority;
use kindred_text::{ENGLISH, QuestionKind, is_stop_word, question_kind, tokens};
use kindred_types::{Code, DocumentId, Error, Result};

use crate::naming::Naming;
use crate::ranking::{Position, Ranking, sort};
use crate::{Search, Searcher};

/// How many passages a model reads. It depends on the kind of device, and never on how busy that is.
#[derive(Debug, Clone, Copy)]
pub struct Depth {
    pub reranker: usize,
    pub answer_model: usize,
}

impl Depth {
    /// Two cores read so many in about a third of a second.
    const CPU: Self = Self { reranker: 24, answer_model: 6 };
    /// An integrated GPU reads so many in about the same time.
    const GPU: Self = Self { reranker: 48, answer_model: 6 };
}

/// The reranker's logits that make its feature 0 and 1. It gives no text much less than the first.
const LOGITS: [f32; 2] = [-11.0, -1.0];
/// Unless one passage gets this logit, it has seen nothing relevant. Its scores then still help with a question, which
/// is what it was trained on, and are noise for any other query.
const RELEVANT: f32 = -6.0;
/// The answer model's margins over "no answer" that make its feature 0 and 1.
const MARGINS: [f32; 2] = [-10.0, 0.0];
/// Beside at most so many words, stop words aside, a document's name is left out of the question.
const SWAYED_BY_A_NAME: usize = 3;

fn above_floor(value: f32, [floor, one]: [f32; 2]) -> f32 {
    ((value - floor) / (one - floor)).max(0.0)
}

/// Passages that a model reads with one question.
#[derive(Default)]
struct Batch {
    question: String,
    positions: Vec<Position>,
    /// With their headings and lead-ins.
    texts: Vec<String>,
}

/// What the passages of a document are asked. Where little else is asked, the models would prefer those that say its
/// name. Other documents are asked the whole query, as there the name is the subject.
fn question_for<'a>(document: DocumentId, naming: Option<&'a Naming>, query: &'a str) -> &'a str {
    let is_little = |rest: &&str| tokens(rest).iter().filter(|it| !is_stop_word(&it.word)).count() <= SWAYED_BY_A_NAME;
    let rest = naming.filter(|naming| naming.name_fit(document) > 0.0).and_then(|naming| naming.rest.as_deref());
    rest.filter(is_little).unwrap_or(query)
}

impl Searcher {
    /// Adds the features of the reranker and, where it is installed, of the answer model.
    pub(crate) async fn rerank(
        &self,
        search: &Search,
        ranking: &mut Ranking,
        depth: Option<Depth>,
        priority: Priority,
    ) -> Result<()> {
        let top = ranking.top_passages(Depth::CPU.reranker);
        let foreign = top.iter().filter(|(at, _)| !ranking.ranked[*at].is_english).count();
        let is_english = 2 * foreign <= top.len() && ranking.language.is_none_or(|language| language == ENGLISH);
        let reranker = match self.models.search_reranker(is_english).await {
            Err(error) if !is_english && error.is(Code::ModelMissing) => {
                let message = "The reranker reads English, and the query or its hits are in another language. \
                               `kindred search --rerank` gets one for other languages.";
                return Err(Error::new(Code::OtherLanguage, message));
            }
            reranker => reranker?,
        };
        let depth = depth.unwrap_or(if reranker.on_gpu { Depth::GPU } else { Depth::CPU });

        let shortlist = ranking.top_passages(depth.reranker);
        for Batch { question, positions, texts } in self.batches(search, ranking, &shortlist, is_english)? {
            let logits = self.models.rerank(&reranker, &question, texts, priority).await?;
            for ((at, place), logit) in positions.into_iter().zip(logits) {
                ranking.ranked[at].passages[place].logit = Some(logit);
            }
        }
        let is_question = question_kind(&search.query.text) != QuestionKind::None;
        let mut logits = shortlist.iter().filter_map(|&(at, place)| ranking.ranked[at].passages[place].logit);
        if !is_question && logits.all(|logit| logit < RELEVANT) {
            return Ok(());
        }
        let mut most_below = 0.0;
        for &(at, place) in shortlist.iter().rev() {
            let passage = &mut ranking.ranked[at].passages[place];
            // A passage that it cannot read gains as much as any below it, and so keeps its place.
            passage.features.reranker = passage.logit.map_or(most_below, |logit| above_floor(logit, LOGITS));
            most_below = passage.features.reranker.max(most_below);
        }
        sort(&mut ranking.ranked);

        if is_english && is_question && self.models.has_answer_model() {
            let best = ranking.top_passages(depth.answer_model);
            for Batch { question, positions, texts } in self.batches(search, ranking, &best, true)? {
                let extractions = self.models.extract_answers(&question, texts, priority).await?;
                for ((at, place), extraction) in positions.into_iter().zip(extractions) {
                    ranking.ranked[at].passages[place].features.answer = above_floor(extraction.margin, MARGINS);
                }
            }
            sort(&mut ranking.ranked);
        }
        Ok(())
    }

    /// Those of these passages that a model can read.
    fn batches(
        &self,
        search: &Search,
        ranking: &Ranking,
        passages: &[Position],
        english_only: bool,
    ) -> Result<Vec<Batch>> {
        self.database.read(|snapshot| {
            let mut batches: BTreeMap<&str, Batch> = BTreeMap::new();
            for &(at, place) in passages {
                let hit = &ranking.ranked[at];
                if (hit.is_english || !english_only)
                    && let Some(passage) = snapshot.passage(hit.passages[place].id)?
                {
                    let question = question_for(hit.document, ranking.naming.as_ref(), &search.query.text);
                    let empty = || Batch { question: question.to_owned(), ..Batch::default() };
                    let batch = batches.entry(question).or_insert_with(empty);
                    batch.positions.push((at, place));
                    batch.texts.push(passage.with_context());
                }
            }
            Ok(batches.into_values().collect())
        })
    }
}
