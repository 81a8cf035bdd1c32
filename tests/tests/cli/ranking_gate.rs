//! Fails when a change puts the right passage first less often, on the judged collection in `tests/ranking`.

use kindred_tests::Kindred;
use kindred_tests::answers::number;
use kindred_tests::models::{self, CROSS_ENCODER, GRANITE, GRANITE_MULTILINGUAL, MINILM};
use kindred_tests::places::project_file;

/// For each mode, the least share of the questions whose answer is first, and among those shown. Each is two questions
/// below what is measured, since CPUs round differently. Raise them with a change that gains.
type Floors = [(&'static str, f64, f64); 4];

fn assert_floors(model: &str, floors: Floors) {
    let kindred = Kindred::without_model();
    kindred.install(model);
    kindred.install(CROSS_ENCODER);
    let collection = project_file("tests/ranking");
    let scores = kindred.json(&["eval", "--rerank", "--model", model, collection.to_str().unwrap()]);
    for (mode, first, shown) in floors {
        let measured = &scores["modes"][mode];
        assert!(number(&measured["first"]) >= first && number(&measured["shown"]) >= shown, "{mode} fell: {scores}");
    }
}

#[test]
fn with_the_default_model_for_english() {
    if models::downloaded_or_skipped(GRANITE).is_some() {
        let floors = [("words", 0.2, 0.3), ("meaning", 0.46, 0.81), ("hybrid", 0.55, 0.81), ("reranked", 0.65, 0.86)];
        assert_floors(GRANITE, floors);
    }
}

#[test]
fn with_the_default_model_for_many_languages() {
    if models::downloaded_or_skipped(GRANITE_MULTILINGUAL).is_some() {
        let floors = [("words", 0.2, 0.3), ("meaning", 0.53, 0.83), ("hybrid", 0.55, 0.86), ("reranked", 0.67, 0.88)];
        assert_floors(GRANITE_MULTILINGUAL, floors);
    }
}

#[test]
fn with_minilm() {
    let floors = [("words", 0.2, 0.3), ("meaning", 0.67, 0.86), ("hybrid", 0.65, 0.88), ("reranked", 0.74, 0.88)];
    assert_floors(MINILM, floors);
}
