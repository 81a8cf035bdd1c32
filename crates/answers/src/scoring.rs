//! Ranks a cell's candidates, and says how likely each is to answer the question.
//!
//! The weights were fitted to a checklist asked of non-disclosure agreements, in a lawyer's and in lay words. Few of its
//! questions have a short answer, so the margin's two were set by judgement. `scripts/fit-tables` scores them and fits anew.

use crate::candidates::Candidate;
use crate::finder::DEPTH;

/// The weights of a softmax over a cell's candidates.
struct RankWeights {
    relevance: f32,
    /// Of the logarithm of its place by words and meaning.
    search_rank: f32,
    margin: f32,
    likeness: f32,
}

/// The weights of a logistic regression for whether a candidate answers. Most are those of the fields of `Lesson`.
struct ConfidenceWeights {
    bias: f32,
    relevance: f32,
    margin: f32,
    /// Of its share of the softmax.
    share: f32,
    likeness: f32,
    lead: f32,
    support: f32,
    confirmed: f32,
    rejection: f32,
}

const RANK: RankWeights = RankWeights { relevance: 0.5, search_rank: -0.65, margin: 0.2, likeness: 48.0 };
const CONFIDENCE: ConfidenceWeights = ConfidenceWeights {
    bias: -1.2,
    relevance: 0.03,
    margin: 0.1,
    share: 1.82,
    likeness: 14.35,
    lead: 0.17,
    support: -1.48,
    confirmed: 0.55,
    rejection: -6.46,
};

/// The reranker's logit for a passage that has nothing to do with the question.
pub const IRRELEVANT: f32 = -11.0;
/// Below this, a cell is not found. That catches a third of the points that a document lacks, and a tenth of the others.
const LEAST_CONFIDENCE: f32 = 0.23;
/// Between these, a suggestion or its lack is often wrong.
const UNSURE: std::ops::Range<f32> = 0.1..0.6;

pub fn is_found(confidence: f32) -> bool {
    confidence >= LEAST_CONFIDENCE
}

pub fn is_unsure(confidence: f32) -> bool {
    UNSURE.contains(&confidence)
}

impl Candidate {
    /// Its logit among the candidates of its cell.
    pub fn score(&self) -> f32 {
        RANK.relevance * self.relevance
            + RANK.search_rank * (self.search_rank as f32).ln_1p()
            + RANK.margin * self.positive_margin()
            + RANK.likeness * self.lesson.likeness
    }

    /// "No answer" counts as much as not having been read, so reading never lowers a candidate.
    fn positive_margin(&self) -> f32 {
        self.margin.unwrap_or(0.0).max(0.0)
    }

    fn confidence(&self, share: f32) -> f32 {
        let logit = CONFIDENCE.bias
            + CONFIDENCE.relevance * self.relevance
            + CONFIDENCE.margin * self.positive_margin()
            + CONFIDENCE.share * share
            + CONFIDENCE.likeness * self.lesson.likeness
            + CONFIDENCE.lead * self.lesson.lead
            + CONFIDENCE.support * self.lesson.support
            + CONFIDENCE.confirmed * self.lesson.confirmed
            + CONFIDENCE.rejection * self.lesson.rejection;
        1.0 / (1.0 + (-logit).exp())
    }
}

/// The position of each candidate and its confidence, best first.
pub fn ranked(candidates: &[Candidate]) -> Vec<(usize, f32)> {
    // A short document's only passage is no likelier to answer for having no rivals, so it is given irrelevant ones.
    let rival = |search_rank| Candidate { search_rank, relevance: IRRELEVANT, ..Candidate::default() }.score();
    let scores = Vec::from_iter(candidates.iter().map(Candidate::score).chain((candidates.len()..DEPTH).map(rival)));
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - highest).exp()).sum();
    let mut order = Vec::from_iter(0..candidates.len());
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order.into_iter().map(|at| (at, candidates[at].confidence((scores[at] - highest).exp() / total))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidates(relevances: &[f32]) -> Vec<Candidate> {
        let candidate = |(search_rank, &relevance)| Candidate { search_rank, relevance, ..Candidate::default() };
        relevances.iter().enumerate().map(candidate).collect()
    }

    #[test]
    fn a_clear_winner_is_sure_and_a_close_one_is_not() {
        let mut clear = candidates(&[-3.0, 7.0, -9.0]);
        clear[1].margin = Some(9.0);
        let (best, confidence) = ranked(&clear)[0];
        assert!(best == 1 && is_found(confidence) && !is_unsure(confidence), "{best} {confidence}");
        assert!(is_unsure(ranked(&candidates(&[-2.0, -1.0, 0.0]))[0].1));
    }

    #[test]
    fn a_passage_gains_nothing_by_being_the_only_one() {
        let alone = ranked(&candidates(&[IRRELEVANT]))[0];
        assert_eq!(alone, ranked(&candidates(&[IRRELEVANT; DEPTH]))[0]);
        assert!(ranked(&[]).is_empty());
    }
}
