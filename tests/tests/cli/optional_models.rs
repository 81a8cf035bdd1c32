//! Short answers in each host, and which reranker a library gets and uses.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, number, text};
use kindred_tests::assistant::Assistant;
use kindred_tests::loopback::hub_answering;
use kindred_tests::models::{
    ANSWER_MODEL, CROSS_ENCODER, ETTIN, MULTILINGUAL_RERANKER, copy_reference_model, downloaded,
};
use kindred_tests::server::Server;
use kindred_tests::system::link;
use kindred_tests::texts::{ANSWER, ECHO, QUESTION};
use serde_json::json;

const LAW: &str = "This agreement is governed by the laws of England and Wales, and its courts decide all disputes.";
const ASKS_LAW: &str = "Which law governs the agreement?";
const GERMAN: &str = "Die Miete ist am dritten Werktag eines jeden Monats auf das Konto der Vermieterin zu zahlen.";

fn with_agreement() -> Kindred {
    let kindred = Kindred::with_minilm();
    kindred.write("agreement.txt", LAW);
    kindred.add();
    kindred
}

#[test]
fn every_host_gives_a_short_answer_when_it_is_asked_for() {
    let kindred = with_agreement();
    kindred.install(ANSWER_MODEL);
    let request = json!({ "query": ASKS_LAW, "answer": true });
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    for found in [
        kindred.search(ASKS_LAW, &["--answer"]),
        Server::start(&kindred).ask("/v1/search", &request),
        assistant.call("search", request.clone()).unwrap(),
    ] {
        assert_eq!(found["results"][0]["answer"], "England and Wales", "{found}");
    }
    assert!(kindred.search(ASKS_LAW, &[])["results"][0]["answer"].is_null());

    let shown = |query: &str| kindred.run(&["search", query, "--answer"]).stdout;
    assert_holds(&shown(ASKS_LAW), "Answer: England and Wales");
    assert_holds(&shown("Who signed the agreement?"), "No passage gives a sure short answer");
    assert_holds(&shown("governing law"), "Short answers are for English questions");
}

#[test]
fn only_the_command_line_downloads_the_answer_model() {
    let mut kindred = with_agreement();
    let (hub, requests) = hub_answering("403 Forbidden");
    kindred.set_env("HF_ENDPOINT", hub);
    let request = json!({ "query": ASKS_LAW, "answer": true });
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    for found in [Server::start(&kindred).ask("/v1/search", &request), assistant.call("search", request).unwrap()] {
        assert_holds(text(&found["notice"]), &format!("kindred model get {ANSWER_MODEL}"));
        assert_eq!(kindred.names(&found), ["agreement.txt"]);
    }
    assert_eq!(*requests.lock().unwrap(), "");
    assert_holds(&kindred.fails(&["search", ASKS_LAW, "--answer"], "download-failed"), ANSWER_MODEL);
}

#[test]
fn the_answer_model_neither_embeds_nor_reranks() {
    let kindred = Kindred::without_model();
    copy_reference_model(&kindred, "tiny-bert-answers", "mine");
    for command in [&["embed", "--pooling", "mean"][..], &["rerank", "fox"]] {
        assert_holds(&kindred.fails(&[command, &["--model", "./mine"]].concat(), "bad-model"), "is an answer model");
    }
}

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
    kindred.write("Miete.txt", GERMAN);
    kindred.add();
    assert_eq!(*requests.lock().unwrap(), "");
    assert_holds(&kindred.fails(&["search", "Miete", "--rerank"], "download-failed"), MULTILINGUAL_RERANKER);
    let requests = requests.lock().unwrap().clone();
    assert_eq!(requests.matches("GET ").count(), requests.matches(MULTILINGUAL_RERANKER).count(), "{requests}");
}

#[test]
fn rerank_asks_for_the_multilingual_reranker_when_the_hits_of_an_english_library_need_it() {
    let mut kindred = Kindred::with_tiny_model();
    kindred.install(CROSS_ENCODER);
    let (hub, requests) = hub_answering("403 Forbidden");
    kindred.set_env("HF_ENDPOINT", hub);
    (0..12).for_each(|n| drop(kindred.write(format!("{n}.txt"), format!("{LAW} It is number {n}."))));
    kindred.write("Miete.txt", GERMAN);
    kindred.add();
    kindred.search("agreement", &["--rerank", "--mode", "words"]);
    assert_eq!(*requests.lock().unwrap(), "");
    assert_eq!(kindred.found("Werktag", &["--rerank", "--mode", "words"]), ["Miete.txt"]);
    assert_holds(&requests.lock().unwrap(), MULTILINGUAL_RERANKER);
}
