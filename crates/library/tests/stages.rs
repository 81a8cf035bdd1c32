//! The stages of a search, in a library that the built program has indexed.

use std::sync::Mutex;

use kindred_library::types::Rerank::{Auto, Off};
use kindred_library::types::{Mode, Results, SearchRequest, Stage};
use kindred_library::{Host, Library, Stages};
use kindred_tests::Kindred;
use kindred_tests::places::program;

fn with_notes() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    kindred.add();
    kindred
}

fn open(kindred: &Kindred) -> Library {
    Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap()
}

fn typed(query: &str) -> SearchRequest {
    SearchRequest { query: query.to_owned(), typing: true, explain: true, ..SearchRequest::default() }
}

/// The stages that were sent, and the final results.
async fn staged(library: &Library, request: &SearchRequest, first: Stage) -> (Vec<(Stage, Results)>, Results) {
    let sent = Mutex::new(Vec::new());
    let send = |stage: Stage, results: Results| sent.lock().unwrap().push((stage, results));
    let last = library.search_in_stages(request, Stages { first, send: &send }).await.unwrap();
    (sent.into_inner().unwrap(), last)
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_wanted_stages_are_sent_and_the_last_is_that_of_a_plain_search() {
    let kindred = with_notes();
    let library = open(&kindred);
    for (rerank, first, expected) in [
        (Auto, Stage::Blended, &[Stage::Blended, Stage::Ordered][..]),
        (Auto, Stage::Ordered, &[Stage::Ordered]),
        (Auto, Stage::Final, &[]),
        (Off, Stage::Blended, &[Stage::Blended]),
        (Off, Stage::Ordered, &[Stage::Ordered]),
    ] {
        let request = SearchRequest { rerank, ..typed("queen") };
        let (sent, last) = staged(&library, &request, first).await;
        assert_eq!(Vec::from_iter(sent.iter().map(|(stage, _)| *stage)), expected);
        assert!(sent.iter().all(|(_, results)| results.results.len() == 5));
        assert_eq!(last, library.search(&request).await.unwrap());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_suggestion_that_would_hold_up_a_key_comes_with_the_last_stage() {
    let kindred = with_notes();
    let request = SearchRequest { mode: Mode::Words, ..typed("qeuen hive") };
    let (sent, last) = staged(&open(&kindred), &request, Stage::Words).await;
    assert_eq!((sent[0].0, &sent[0].1.suggestion), (Stage::Blended, &None));
    assert_eq!(last.suggestion.as_deref(), Some("queen hive"));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn the_hits_by_words_come_while_the_model_loads() {
    use std::os::unix::fs::PermissionsExt;

    // This worker starts only once the hits by words have been sent.
    let kindred = with_notes();
    let signal = kindred.path("words-sent");
    let real = program("kindred");
    let script =
        format!("#!/bin/sh\nwhile [ -e \"$0\" -a ! -e {signal:?} ]; do sleep 0.01; done\nexec {real:?} \"$@\"\n");
    let slow = kindred.write(kindred.path("slow-kindred"), script);
    std::fs::set_permissions(&slow, PermissionsExt::from_mode(0o755)).unwrap();
    let library = Library::open(&Host::from_env(slow).unwrap(), &kindred.library()).unwrap();

    let sent = Mutex::new(Vec::new());
    let send = |stage: Stage, results: Results| {
        sent.lock().unwrap().push((stage, results.results.len()));
        std::fs::write(&signal, "").unwrap();
    };
    library.search_in_stages(&typed("queen"), Stages { first: Stage::Words, send: &send }).await.unwrap();
    assert_eq!(sent.into_inner().unwrap(), [(Stage::Words, 1), (Stage::Blended, 5)]);
}
