//! Fails when a change puts the right passage first less often, on the judged collection in `tests/ranking`.

use kindred_tests::Kindred;
use kindred_tests::answers::number;
use kindred_tests::models::CROSS_ENCODER;
use kindred_tests::places::project_file;

/// For each mode, the least share of the questions whose answer is first, and among those shown. Each is two questions
/// below what is measured, since CPUs round differently. Raise them with a change that gains.
const FLOORS: [(&str, f64, f64); 4] =
    [("words", 0.18, 0.27), ("meaning", 0.76, 0.9), ("hybrid", 0.69, 0.86), ("reranked", 0.69, 0.88)];

#[test]
fn the_right_passage_comes_first_as_often_as_it_did() {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    let scores = kindred.json(&["eval", "--rerank", project_file("tests/ranking").to_str().unwrap()]);
    for (mode, first, shown) in FLOORS {
        let own = &scores["modes"][mode];
        assert!(number(&own["first"]) >= first && number(&own["shown"]) >= shown, "{mode} fell: {scores}");
    }
}
