//! Okapi BM25's two factors.

/// How fast repeats of a word stop counting, and how much length is held against a text.
#[derive(Clone, Copy)]
pub struct Bm25 {
    k1: f32,
    b: f32,
}

impl Bm25 {
    /// The constants that are usual for passages, whose lengths say little, and for whole documents.
    pub const PASSAGES: Self = Self { k1: 0.9, b: 0.4 };
    pub const DOCUMENTS: Self = Self { k1: 1.2, b: 0.75 };

    /// What `count` occurrences are worth in a text of `length` times the average.
    pub fn saturation(self, count: u32, length: f32) -> f32 {
        count as f32 * (self.k1 + 1.0) / (count as f32 + self.k1 * (1.0 - self.b + self.b * length))
    }
}

pub fn idf(holders: usize, all: u32) -> f32 {
    (1.0 + ((all as f32 - holders as f32).max(0.0) + 0.5) / (holders as f32 + 0.5)).ln()
}
