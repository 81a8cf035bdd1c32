//! A search whose outcome is passages with their features, for tables and for fitting the weights.

use std::path::PathBuf;
use std::sync::Arc;

use kindred_inference::Priority;
use kindred_store::{Role, Snapshot};
use kindred_types::{DocumentId, Features, Passage, PassageId, Rerank, Result, SearchRequest};

use crate::ranking::{Ranking, Scored};
use crate::rerank::Depth;
use crate::retrieval::Spelling;
use crate::{Search, Searcher};

pub struct RankedPassage {
    pub id: PassageId,
    pub passage: Passage,
    pub path: PathBuf,
    pub vector: Option<Vec<f32>>,
    /// The weighted sum of the features: a logit among the passages.
    pub score: f32,
    pub features: Features,
    /// Equal for passages that no promise sets apart, and lower for those that one puts first.
    pub tier: usize,
    /// The reranker's logit, if that has read it.
    pub reranker: Option<f32>,
}

impl Searcher {
    /// One document's best passages for a question, which is plain text. They are reranked if a reranker is installed.
    pub async fn passages_of(
        &self,
        document: DocumentId,
        question: &str,
        depth: usize,
        priority: Priority,
    ) -> Result<Vec<RankedPassage>> {
        let request = SearchRequest { query: question.to_owned(), rerank: Rerank::Auto, ..SearchRequest::default() };
        let search = Search { only: Some(document), ..Search::of_prose(request) };
        self.top_passages_at(search, depth, Some(Depth { reranker: depth, answer_model: 0 }), priority).await
    }

    /// The best passages of all documents, best first.
    pub async fn top_passages(&self, search: Search, count: usize) -> Result<Vec<RankedPassage>> {
        self.top_passages_at(search, count, None, Priority::Bulk).await
    }

    async fn top_passages_at(
        &self,
        search: Search,
        count: usize,
        depth: Option<Depth>,
        priority: Priority,
    ) -> Result<Vec<RankedPassage>> {
        let search = Arc::new(search);
        let mut ranking = self.blend(&search, Spelling::Always).await?;
        if search.request.rerank != Rerank::Off && !ranking.is_lookup {
            match self.rerank(&search, &mut ranking, depth, priority).await {
                Err(error) if !crate::pipeline::is_unavailable(&error) => return Err(error),
                _ => {}
            }
        }
        self.database.read(|snapshot| load(snapshot, &ranking, count))
    }
}

fn load(snapshot: &Snapshot, ranking: &Ranking, count: usize) -> Result<Vec<RankedPassage>> {
    let model = snapshot.model(Role::Current)?;
    let top =
        Vec::from_iter(ranking.top_passages(count).into_iter().map(|(at, place)| &ranking.ranked[at].passages[place]));
    // Pins order only the passages of one document.
    let is_pinned_down = |passage: &Scored| {
        top.iter().any(|other| {
            other.id.document() == passage.id.document()
                && (other.pins, !other.is_title_block) > (passage.pins, !passage.is_title_block)
        })
    };
    let mut passages = Vec::new();
    for scored in &top {
        let (Some(passage), Some(stats)) = (snapshot.passage(scored.id)?, snapshot.passage_stats(scored.id)?) else {
            continue;
        };
        passages.push(RankedPassage {
            id: scored.id,
            passage,
            path: snapshot.some_paths(scored.id.document())?.into_iter().next().unwrap_or_default(),
            vector: model.as_ref().map(|model| snapshot.vector(model.id, stats.text)).transpose()?.flatten(),
            score: scored.score(),
            features: scored.features,
            tier: top.partition_point(|other| other.tier > scored.tier) + usize::from(is_pinned_down(scored)),
            reranker: scored.logit,
        });
    }
    Ok(passages)
}
