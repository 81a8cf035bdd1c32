//! The features that a passage's score is made from.

/// Declares the features once, so that no sum can leave one out.
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        shared! {
            /// Each is about 0 where there is no evidence and 1 where it is strong, whatever the models.
            #[derive(Default, Copy)]
            pub struct Features {
                $($(#[$doc])* pub $name: f32,)*
            }
        }

        impl Features {
            pub fn named(&self) -> Vec<(&'static str, f32)> {
                vec![$((stringify!($name), self.$name)),*]
            }

            pub fn times(&self, weights: &Self) -> Self {
                Self { $($name: self.$name * weights.$name,)* }
            }

            pub fn sum(&self) -> f32 {
                0.0 $(+ self.$name)*
            }
        }
    };
}

features! {
    /// BM25.
    words,
    /// The cosine between its vector and the query's.
    meaning,
    /// How much nearer it is to the best few short documents than to the query.
    feedback,
    /// It holds every word of a short query.
    exact,
    /// What share of the query its document holds anywhere.
    document,
    /// Words of the query name its document.
    name,
    /// Its document is from the year, quarter or month that the query mentions.
    period,
    /// It is a reference list, a running header, quoted mail or the like.
    aside,
    /// The reranker's logit.
    reranker,
    /// The answer model's margin over "no answer".
    answer,
}
