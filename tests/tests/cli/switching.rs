//! A library's model: not there yet, switched, gone, or replaced behind its back.

use std::fs;

use kindred_tests::answers::{assert_holds, count, list, text};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::models::{E5, GRANITE, MINILM, downloaded};
use kindred_tests::texts::{ASKS_BICYCLE, ASKS_SOUP, SOUP};
use kindred_tests::{Job, Kindred, Running, Signal};

const MEANING: &[&str] = &["--mode", "meaning"];

/// A library of the default model, whose switch to E5 is held at its start.
fn in_a_switch() -> (Kindred, Running) {
    let kindred = Kindred::with_minilm();
    kindred.install(E5);
    kindred.write_notes();
    kindred.write_filler("town", 25);
    kindred.add();
    let mut switch = kindred.start(&["model", "use", E5]);
    switch.next_worker(Job::Embedding, &[]).signal(Signal::Stop);
    (kindred, switch)
}

#[track_caller]
fn assert_models(kindred: &Kindred, current: &str, next: Option<&str>) {
    let status = kindred.status();
    assert_eq!((text(&status["model"]), status["switching_to"].as_str()), (current, next));
}

#[test]
fn with_no_network_words_are_searchable_and_meaning_follows_later() {
    let kindred = Kindred::without_model();
    kindred.write_notes();
    let message = kindred.fails(&["add", "documents"], "no-network");
    assert_holds(&message, GRANITE);
    assert_holds(&message, "--model PATH");
    assert_eq!(kindred.status()["pending"], 5);
    assert_eq!(kindred.found("derailleur", &[]), ["bicycle.txt"]);

    kindred.install(MINILM);
    assert_eq!(kindred.sync().embedded, 5);
    assert_eq!(kindred.found(ASKS_BICYCLE, &[])[0], "bicycle.txt");
}

#[test]
fn a_switch_keeps_the_old_vectors_in_use_and_survives_a_kill() {
    let (kindred, switch) = in_a_switch();
    assert_models(&kindred, MINILM, Some(E5));
    assert_eq!(kindred.found(ASKS_BICYCLE, MEANING)[0], "bicycle.txt");

    switch.kill();
    kindred.check();
    assert_models(&kindred, MINILM, Some(E5));
    assert!(kindred.sync().embedded > 0);
    assert_models(&kindred, E5, None);
    assert_eq!(kindred.found(ASKS_SOUP, MEANING)[0], "soup.md");
    kindred.check();
}

#[test]
fn a_switch_is_cancelled_while_it_runs() {
    let (kindred, mut switch) = in_a_switch();
    assert_holds(&kindred.run(&["model", "cancel"]).stdout, MINILM);
    switch.next_worker(Job::Embedding, &[]).signal(Signal::Continue);
    switch.wait().ok();
    assert_models(&kindred, MINILM, None);
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.found(ASKS_BICYCLE, MEANING)[0], "bicycle.txt");
    kindred.check();
}

#[test]
fn a_model_that_fails_on_the_passages_does_not_replace_a_good_one() {
    let kindred = Kindred::with_notes();
    TinyBert::new(Family::Bert, 1).failing_past(50).save(&kindred.path("broken"));
    let message = kindred.fails(&["model", "use", "./broken"], "bad-model");
    assert_holds(&message, "broken failed on");
    assert_holds(&message, &format!("keeps {MINILM}"));
    assert_models(&kindred, MINILM, None);
    assert_eq!((kindred.sync().embedded, kindred.problems().len()), (0, 0));
    assert_eq!(kindred.found(ASKS_BICYCLE, MEANING)[0], "bicycle.txt");
    kindred.check();
}

#[test]
fn a_model_that_fails_on_one_passage_in_over_a_hundred_is_taken_and_the_file_is_listed() {
    let kindred = Kindred::with_tiny_model();
    (0..110).for_each(|number| drop(kindred.write(format!("{number}.txt"), format!("owl {number}"))));
    kindred.write("soup.md", SOUP);
    kindred.add();
    TinyBert::new(Family::Bert, 1).failing_past(50).save(&kindred.path("weak"));
    assert_eq!(kindred.report(&["model", "use", "./weak"]).embedded, 110);
    assert_models(&kindred, "weak", None);
    assert_holds(text(&kindred.status()["problems"][0]["message"]), "embedding failed");
}

#[test]
fn a_switch_embeds_the_stored_text_and_needs_no_source() {
    let kindred = Kindred::with_tiny_model();
    kindred.install(MINILM);
    kindred.write_notes();
    kindred.add();
    fs::remove_dir_all(kindred.path("documents")).unwrap();
    assert_eq!(kindred.report(&["model", "use", MINILM]).embedded, 5);
    assert_eq!(kindred.found(ASKS_SOUP, MEANING)[0], "soup.md");
}

#[test]
fn another_profile_is_another_model_and_the_same_one_is_not() {
    let kindred = Kindred::with_notes();
    assert_eq!(kindred.report(&["model", "use", MINILM]).embedded, 0);
    assert_eq!(kindred.report(&["model", "use", MINILM, "--pooling", "cls"]).embedded, 5);
    assert_eq!(kindred.sync().embedded, 0);
}

#[test]
fn add_does_not_switch_the_model_of_a_library_in_use() {
    let kindred = Kindred::with_notes();
    TinyBert::new(Family::Bert, 1).save(&kindred.path("other"));
    assert_holds(&kindred.fails(&["add", "documents", "--model", "other"], "other-model"), "kindred model use");
    assert_eq!(kindred.report(&["add", "documents", "--model", MINILM]).embedded, 0);
    assert_models(&kindred, MINILM, None);
}

#[test]
fn with_the_model_file_missing_words_still_work() {
    let kindred = Kindred::without_model();
    fs::copy(downloaded(MINILM), kindred.path("mine.gguf")).unwrap();
    kindred.write_notes();
    kindred.run(&["add", "documents", "--model", "mine.gguf"]);
    fs::rename(kindred.path("mine.gguf"), kindred.path("away.gguf")).unwrap();

    let results = kindred.search("derailleur", &[]);
    assert_eq!(kindred.names(&results), ["bicycle.txt"]);
    assert_holds(text(&results["notice"]), "mine.gguf");
    assert_holds(&kindred.fails(&["search", "bike", "--mode", "meaning"], "model-missing"), "mine.gguf");
    assert_eq!(kindred.status()["model_ready"], false);
    kindred.write("new.txt", "A heron stood in the reeds.");
    kindred.fails(&["sync"], "model-missing");
    assert_eq!(kindred.matching("heron"), ["new.txt"]);

    assert_eq!(kindred.report(&["model", "use", "away.gguf"]).embedded, 1);
    assert_eq!(kindred.found(ASKS_BICYCLE, MEANING)[0], "bicycle.txt");
}

#[test]
fn the_vectors_of_a_replaced_model_file_never_meet_the_old_ones() {
    let kindred = Kindred::without_model();
    let import = |seed: u64| {
        TinyBert::new(Family::Bert, seed).save(&kindred.path(seed.to_string()));
        let imported = kindred.json(&["model", "get", &seed.to_string()]);
        fs::copy(text(&imported["path"]), kindred.path("mine.gguf")).unwrap();
    };
    import(1);
    kindred.write_notes();
    kindred.run(&["add", "documents", "--model", "mine.gguf"]);
    import(1);
    assert_eq!(kindred.sync().embedded, 0);

    import(2);
    assert_holds(&kindred.fails(&["search", "leeks", "--mode", "meaning"], "model-changed"), "mine.gguf");
    assert_eq!(kindred.found("leeks", &[]), ["soup.md"]);
    assert_eq!(kindred.sync().embedded, 5);
    assert_eq!(kindred.found(SOUP, MEANING)[0], "soup.md");
}

#[test]
fn the_list_tells_what_is_here_and_remove_deletes_only_kindreds_copy() {
    let kindred = Kindred::with_notes();
    let listed = |name: &str| {
        let models = kindred.json(&["model", "list"]);
        list(&models["models"]).iter().find(|model| model["name"] == name).unwrap().clone()
    };
    let minilm = listed(MINILM);
    assert!(minilm["in_use"] == true && minilm["installed"] == true && count(&minilm["bytes"]) > 0, "{minilm}");
    kindred.install(E5);
    assert_eq!(listed(E5)["installed"], true);
    kindred.run(&["model", "remove", E5]);
    assert_eq!(listed(E5)["installed"], false);

    let own = kindred.write(kindred.path("own.gguf"), "GGUF");
    assert_holds(&kindred.fails(&["model", "remove", "own.gguf"], "bad-model"), "never deletes");
    assert!(own.exists());
}
