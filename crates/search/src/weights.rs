//! The weight of each feature in a passage's score. `scripts/fit-ranking` fits them, and prints this constant.

use kindred_types::Features;

pub const WEIGHTS: Features = Features {
    words: 2.46,
    meaning: 6.96,
    feedback: 2.15,
    exact: 0.35,
    document: 0.46,
    name: 4.89,
    period: 1.37,
    aside: -1.96,
    reranker: 2.5,
    answer: 0.88,
};
