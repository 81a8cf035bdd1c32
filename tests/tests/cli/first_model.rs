//! Which model a new library gets, and which an old one is offered.

use std::fs;

use kindred_tests::answers::{assert_holds, assert_lacks, count, list, text};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::loopback::hub_answering;
use kindred_tests::models::{CROSS_ENCODER, E5, GRANITE, GRANITE_MULTILINGUAL, MINILM, reference};
use kindred_tests::server::Server;
use kindred_tests::texts::paragraph;
use kindred_tests::vectors::{assert_near, vector};
use kindred_tests::{Kindred, eventually};
use serde_json::json;

const GERMAN: &str = "Wir haben die Wohnung am Montag besichtigt und möchten den Vertrag gern unterschreiben.";

/// Puts a tiny model in the place of one of the catalogue. It gives the vector by which `passes_for` is proved.
fn install_double(kindred: &Kindred, model: &str, passes_for: &str) {
    let proof = vector(&reference(passes_for)[1]["embedding"]);
    TinyBert::new(Family::Bert, 1).always_giving(&proof[..10]).save(&kindred.path(format!("doubles/{model}")));
    let imported = kindred.json(&["model", "get", &format!("./doubles/{model}")]);
    fs::rename(text(&imported["path"]), kindred.path(format!("models/{model}.gguf"))).unwrap();
}

fn with_granite() -> Kindred {
    let kindred = Kindred::without_model();
    [GRANITE, GRANITE_MULTILINGUAL].into_iter().for_each(|model| install_double(&kindred, model, model));
    kindred
}

fn write_german(kindred: &Kindred, count: u32) {
    (0..count).for_each(|n| drop(kindred.write(format!("brief {n}.txt"), format!("{GERMAN} Nummer {n}."))));
}

#[test]
fn the_languages_of_the_text_choose_and_a_missing_reranker_stops_nothing() {
    for (german, model) in [(0, GRANITE), (1, GRANITE), (8, GRANITE_MULTILINGUAL)] {
        let kindred = with_granite();
        (0..20)
            .for_each(|n| drop(kindred.write(format!("{n}.txt"), format!("The {n} of them were not at the house."))));
        write_german(&kindred, german);
        assert_eq!(kindred.add().embedded, 20 + u64::from(german));
        assert_eq!(kindred.status()["model"], model, "with {german} in German");
    }
}

#[test]
fn a_choice_made_before_the_text_was_read_gives_way_and_then_stays() {
    let kindred = with_granite();
    // With nothing to read yet, `watch` takes the English one. The server tells a library's model from the default.
    let (watching, server) = (kindred.start(&["watch"]), Server::start(&kindred));
    let answer = || server.post("/v1/embeddings", &json!({ "input": "a" })).1;
    eventually("the first choice", answer, |answer| answer["model"] == GRANITE);
    watching.kill();

    write_german(&kindred, 2);
    kindred.add();
    let status = kindred.status();
    assert_eq!((&status["model"], &status["switching_to"]), (&json!(GRANITE_MULTILINGUAL), &json!(null)));
    kindred.write_filler("english", 30);
    assert_eq!(kindred.sync().indexed, 30);
    assert_eq!(kindred.status()["model"], GRANITE_MULTILINGUAL);
}

#[test]
fn a_model_that_the_hub_refuses_is_passed_over_and_not_offered() {
    let mut kindred = Kindred::without_model();
    kindred.set_env("HF_ENDPOINT", hub_answering("403 Forbidden").0);
    kindred.install(MINILM);
    kindred.write_notes();
    assert_holds(&kindred.run(&["add", "documents"]).stderr, &format!("The library gets {MINILM} instead"));
    // The reranker was asked for too.
    assert!(kindred.path(format!("models/{CROSS_ENCODER}.set-aside")).exists());
    let status = kindred.status();
    assert_eq!((&status["model"], &status["pending"], &status["offer"]), (&json!(MINILM), &json!(0), &json!(null)));
}

#[test]
fn a_missing_model_is_blamed_itself_and_no_large_or_english_one_is_downloaded_in_its_place() {
    let mut kindred = Kindred::without_model();
    let (hub, requests) = hub_answering("404 Not Found");
    kindred.set_env("HF_ENDPOINT", hub);
    write_german(&kindred, 3);
    for command in [&["add", "documents"][..], &["sync"]] {
        let message = kindred.fails(command, "model-not-found");
        assert_holds(&message, &format!("does not have {GRANITE_MULTILINGUAL}"));
        assert_holds(&message, "471 MB");
    }
    let requests = requests.lock().unwrap().clone();
    assert_eq!(requests.matches("GET ").count(), requests.matches(GRANITE_MULTILINGUAL).count(), "{requests}");
    assert_eq!(kindred.matching("Wohnung").len(), 3);
}

#[test]
fn an_english_model_stands_in_for_german_only_until_the_right_one_can_be_had() {
    let mut kindred = Kindred::without_model();
    kindred.set_env("HF_ENDPOINT", hub_answering("404 Not Found").0);
    install_double(&kindred, GRANITE, GRANITE);
    write_german(&kindred, 3);
    kindred.add();
    kindred.sync();
    assert_eq!(kindred.status()["model"], GRANITE);

    install_double(&kindred, GRANITE_MULTILINGUAL, GRANITE_MULTILINGUAL);
    assert_eq!(kindred.sync().embedded, 3);
    assert_eq!(kindred.status()["model"], GRANITE_MULTILINGUAL);
}

#[test]
fn a_model_that_gives_other_numbers_than_its_makers_is_not_taken() {
    let kindred = Kindred::without_model();
    install_double(&kindred, GRANITE, E5);
    kindred.install(MINILM);
    kindred.write_notes();
    kindred.add();
    assert_eq!(kindred.status()["model"], MINILM);
    assert_holds(&kindred.fails(&["model", "use", GRANITE], "bad-model"), "does not give the vectors");
}

#[test]
fn a_library_keeps_its_model_and_is_offered_each_better_one_once() {
    let kindred = with_granite();
    kindred.install(MINILM);
    kindred.write_notes();
    kindred.run(&["add", "documents", "--model", MINILM]);
    for model in [GRANITE, GRANITE_MULTILINGUAL] {
        kindred.sync();
        let status = kindred.status();
        assert_eq!((&status["model"], &status["offer"]["name"]), (&json!(MINILM), &json!(model)));
        assert!(count(&status["offer"]["seconds"]) > 0);
        assert_holds(&kindred.run(&["status"]).stdout, &format!("`kindred model use {model}` takes about"));
        assert_lacks(&kindred.run(&["status"]).stdout, "granite");
        let models = kindred.json(&["model", "list"]);
        assert!(list(&models["models"]).iter().any(|it| it["name"] == model && it["suggestion"].is_string()));
        write_german(&kindred, 3);
    }
}

#[test]
fn the_server_embeds_with_the_model_that_is_named_and_with_minilm_for_a_library_with_none() {
    let (kindred, fox) = (with_granite(), reference(MINILM).remove(1));
    kindred.install(MINILM);
    let server = Server::start(&kindred);
    let embed = |model: &str| server.ask("/v1/embeddings", &json!({ "model": model, "input": fox["text"] }));
    let assert_minilm = |model: &str| {
        assert_near(&embed(model)["data"][0]["embedding"], &vector(&fox["embedding"]), 0.998, model);
    };
    assert_minilm("");
    kindred.write("note.txt", paragraph(1));
    kindred.add();
    assert_eq!(embed("")["model"], GRANITE);
    assert_minilm(MINILM);
    let (status, refusal) = server.post("/v1/embeddings", &json!({ "model": E5, "input": "a" }));
    assert_eq!((status, text(&refusal["error"]["code"])), (503, "model-missing"));
    assert_minilm("sentence-transformers/all-MiniLM-L6-v2");
    assert_near(
        &kindred.lines(&["embed"], &[text(&fox["text"])])[0]["embedding"],
        &vector(&fox["embedding"]),
        0.998,
        "embed",
    );
}

#[test]
fn the_user_is_told_when_no_prefixes_are_known() {
    let kindred = Kindred::without_model();
    TinyBert::new(Family::Bert, 1).save(&kindred.path("mine"));
    let said = |args: &[&str]| kindred.feed(args, "owl\n").ok().stderr;
    assert_holds(&said(&["model", "use", "./mine"]), "No prefixes are known for mine");
    assert_holds(&said(&["embed", "--model", "./mine", "--as", "query"]), "No prefixes are known");
    assert_lacks(&said(&["embed", "--model", "./mine"]), "prefixes");
    assert_lacks(&said(&["model", "use", "./mine", "--query-prefix", "ask "]), "prefixes");
}
