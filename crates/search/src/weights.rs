//! The weight of each feature in a passage's score. `scripts/fit-ranking` fits them, and prints this constant.

use kindred_types::Features;

pub const WEIGHTS: Features =
    Features { words: 2.5, meaning: 2.5, exact: 1.0, name: 2.5, period: 1.5, aside: -1.5, reranker: 4.0, answer: 1.0 };
