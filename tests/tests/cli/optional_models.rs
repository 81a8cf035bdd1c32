//! Which reranker a library gets and uses.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, number, text};
use kindred_tests::loopback::hub_answering;
use kindred_tests::models::{CROSS_ENCODER, ETTIN, MULTILINGUAL_RERANKER, copy_reference_model, downloaded};
use kindred_tests::system::link;
use kindred_tests::texts::{ANSWER, ECHO, QUESTION};

fn with_question() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write("echo.txt", ECHO);
    kindred.write("answer.txt", ANSWER);
    kindred.add();
    kindred
}

fn best_score(kindred: &Kindred) -> f64 {
    number(&kindred.search(QUESTION, &[])["results"][0]["score"])
}

#[test]
fn a_better_reranker_that_orders_known_pairs_rightly_is_taken_for_searches_alone() {
    let kindred = with_question();
    kindred.install(CROSS_ENCODER);
    let before = best_score(&kindred);
    let scores = kindred.lines(&["rerank", QUESTION], &[ANSWER]);

    // Under the other's name, its logits get the other's scale.
    link(&downloaded(CROSS_ENCODER), &kindred.path(format!("models/{ETTIN}.gguf")));
    assert_ne!(best_score(&kindred), before);
    assert!(kindred.path(format!("models/{ETTIN}.proved")).exists());
    assert_eq!(kindred.lines(&["rerank", QUESTION], &[ANSWER]), scores);
}

#[test]
fn a_better_reranker_that_gives_junk_is_set_aside() {
    let kindred = with_question();
    kindred.install(CROSS_ENCODER);
    let before = best_score(&kindred);

    for part in ["tiny-modernbert", "tiny-modernbert-modules"] {
        copy_reference_model(&kindred, part, "junk");
    }
    let imported = kindred.json(&["model", "get", "./junk"]);
    fs::rename(text(&imported["path"]), kindred.path(format!("models/{ETTIN}.gguf"))).unwrap();
    assert_holds(&kindred.run(&["search", QUESTION]).stderr, "does not order known passages rightly");
    assert_lacks(&kindred.run(&["search", QUESTION]).stderr, ETTIN);
    assert_eq!(best_score(&kindred), before);
}

#[test]
fn rerank_asks_for_the_english_rerankers_best_first() {
    let mut kindred = with_question();
    let (hub, requests) = hub_answering("403 Forbidden");
    kindred.set_env("HF_ENDPOINT", hub);
    assert_holds(&kindred.fails(&["search", QUESTION, "--rerank"], "download-failed"), CROSS_ENCODER);
    let requests = requests.lock().unwrap().clone();
    assert!(requests.find(ETTIN).unwrap() < requests.find(CROSS_ENCODER).unwrap(), "{requests}");
    assert_lacks(&requests, MULTILINGUAL_RERANKER);
}

#[test]
fn rerank_asks_only_for_the_multilingual_reranker_in_a_german_library() {
    let mut kindred = Kindred::with_tiny_model();
    let (hub, requests) = hub_answering("403 Forbidden");
    kindred.set_env("HF_ENDPOINT", hub);
    kindred.write("Miete.txt", "Die Miete ist am dritten Werktag eines jeden Monats auf das Konto zu zahlen.");
    kindred.add();
    assert_eq!(*requests.lock().unwrap(), "");
    assert_holds(&kindred.fails(&["search", "Miete", "--rerank"], "download-failed"), MULTILINGUAL_RERANKER);
    let requests = requests.lock().unwrap().clone();
    assert_eq!(requests.matches("GET ").count(), requests.matches(MULTILINGUAL_RERANKER).count(), "{requests}");
}
