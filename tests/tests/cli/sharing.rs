//! What callers of one process do to each other, and what one subject may cost.

use std::io::Write;

use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::models::CROSS_ENCODER;
use kindred_tests::server::Server;
use kindred_tests::texts::{ASKS_SOUP, BEES, SOUP, paragraph};
use kindred_tests::{Job, Kindred, Signal};
use serde_json::{Value, json};

#[test]
fn one_callers_searches_leave_anothers_snippets_alone() {
    let kindred = Kindred::with_minilm();
    for number in 0..6 {
        kindred.write(format!("{number}.txt"), format!("{BEES} Batch {number}. {SOUP}"));
    }
    kindred.add();
    let server = Server::start(&kindred);
    let has_sentence = |hit: &Value| list(&hit["passages"][0]["snippet"]).iter().any(|span| span["meaning"] == true);
    let explained = || {
        for _ in 0..5 {
            let answer = server.ask("/v1/search", &json!({ "query": ASKS_SOUP, "explain": true }));
            assert!(list(&answer["results"]).iter().all(has_sentence), "{answer}");
        }
    };
    std::thread::scope(|scope| {
        let first = scope.spawn(explained);
        while !first.is_finished() {
            server.ask("/v1/search", &json!({ "query": "batch", "mode": "words" }));
        }
    });
}

#[test]
fn abandoned_searches_hold_no_place_and_one_reranker_serves_all() {
    let kindred = Kindred::with_notes();
    kindred.install(CROSS_ENCODER);
    let server = Server::start(&kindred);
    server.ask("/v1/search", &json!({ "query": ASKS_SOUP }));
    server.ask("/v1/rerank", &json!({ "query": ASKS_SOUP, "documents": [SOUP] }));
    let workers = server.process().workers_below(Job::Queries);
    assert_eq!(workers.len(), 2, "one for queries, and one reranker");

    // While the model does not answer, a search that outlived its caller would keep its place for good.
    workers.iter().for_each(|worker| worker.signal(Signal::Stop));
    let [host, key] = server.own_headers();
    for number in 0..100 {
        let body = json!({ "query": format!("soup number {number}") }).to_string();
        let mut leaving =
            server.send_head("POST /v1/search", &[&host, &key, &format!("Content-Length: {}", body.len())]);
        leaving.write_all(body.as_bytes()).unwrap();
        server.ask("/v1/search", &json!({ "query": "beekeeper", "mode": "words", "rerank": false }));
    }
    workers.iter().for_each(|worker| worker.signal(Signal::Continue));
    assert_holds(text(&server.ask("/v1/search", &json!({ "query": "a pot of broth" }))["results"][0]["path"]), "soup");
}

#[test]
fn only_the_start_of_a_huge_subject_is_read() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    let mail = format!(
        "From ada@example.org Mon Jan  1 09:30:00 2024\nSubject: Minutes\n\n{}\n\n",
        format!("{}\n\n", paragraph(1)).repeat(100)
    );
    kindred.write(kindred.path("all.mbox"), mail.repeat((10 << 20) / mail.len()));
    let results = kindred.json(&["similar", "all.mbox"]);
    assert_holds(text(&results["notice"]), "first 8 MiB");
    assert!(!list(&results["results"]).is_empty());
}
