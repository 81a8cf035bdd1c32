//! The weight of each feature in a passage's score. `scripts/fit-ranking` fits them, and prints this constant.

use kindred_types::Features;

pub const WEIGHTS: Features = Features {
    answer: 0.82,
    aside: -1.91,
    document: 0.46,
    exact: 0.37,
    feedback: 2.47,
    meaning: 6.67,
    name: 3.42,
    period: 1.37,
    reranker: 2.37,
    words: 2.51,
};
