//! From the empty screen to the first hit.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_lacks, text};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::loopback::hub_answering;
use kindred_tests::models::{ETTIN, GRANITE, GRANITE_MULTILINGUAL};
use kindred_tests::places::fixture;
use kindred_tests::texts::{ASKS_BICYCLE, BEES};
use kindred_tests::window::{BOX, HITS, STATUS, Window};

#[test]
fn a_dropped_folder_is_searched_and_is_still_there_after_a_restart() {
    let kindred = Kindred::with_minilm();
    kindred.write_notes();
    kindred.write("flat #2 é/lease.pdf", fixture("lease.pdf"));
    let single = kindred.write(kindred.path("100% wild é #1.txt"), "A heron stood in the reeds.");

    let window = Window::open(&kindred);
    window.wait_for("h1", "Drop files or folders");
    window.drop_paths(&[&kindred.path("documents"), &single]);
    window.wait_until_indexed("7 documents");
    window.click_first(BOX);
    window.type_text("how can I move out sooner");
    window.wait_for(BOX, "sooner");
    window.wait_for_first_hit("Residential Lease Agreement");
    window.wait_for_first_hit("p. 2");
    drop(window);

    kindred.write("while closed.txt", "The ferry leaves at noon.");
    let window = Window::open(&kindred);
    window.wait_until_indexed("8 documents");
    window.search(ASKS_BICYCLE);
    window.wait_for_first_hit("derailleur");
}

#[test]
fn with_no_model_words_are_searched_and_a_download_is_offered() {
    let kindred = Kindred::without_model();
    kindred.write("bees.txt", BEES);
    let window = Window::open_with(&kindred, &[&kindred.path("documents")]);
    window.wait_for("main", "a model that reads your documents, and one that orders the hits");
    window.wait_for(&format!("button[title='{GRANITE}, {ETTIN}']"), "Download");
    assert_lacks(&window.texts("body").concat(), GRANITE);
    window.wait_for(STATUS, "1 document · searched by words only");
    window.search("beekee");
    window.wait_for(&format!("{HITS} mark"), "beekeeper");

    window.click("Download 192 MB");
    window.wait_for("[role=alert]", "Cannot reach");

    TinyBert::new(Family::Bert, 1).save(&kindred.path("tiny"));
    let imported = kindred.json(&["model", "get", "./tiny"]);
    std::fs::rename(text(&imported["path"]), kindred.path("brought along.gguf")).unwrap();
    window.drop_paths(&[&kindred.path("brought along.gguf")]);
    window.wait_until_indexed("1 document");
    window.wait_for("footer [title*='brought along']", "On the CPU");
    window.wait_for_count("[role=alert]", 0);
}

#[test]
fn a_model_that_the_hub_lacks_is_blamed_and_the_next_is_only_offered() {
    let mut kindred = Kindred::without_model();
    let (hub, requests) = hub_answering("404 Not Found");
    kindred.set_env("HF_ENDPOINT", hub);
    kindred
        .write("brief.txt", "Wir haben die Wohnung am Montag besichtigt und möchten den Vertrag gern unterschreiben.");
    let window = Window::open_with(&kindred, &[&kindred.path("documents")]);
    window.wait_for(&format!("button[title^='{GRANITE_MULTILINGUAL}']"), "Download");
    window.click("Download 195 MB");
    window.wait_for("[role=alert]", &format!("does not have {GRANITE_MULTILINGUAL}"));
    window.wait_for("[role=alert]", "can use another model instead");
    window.wait_for("[role=alert] button[title^=paraphrase-multilingual]", "Download 471 MB");
    assert_eq!(requests.lock().unwrap().matches("GET ").count(), 1);
}
