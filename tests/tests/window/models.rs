//! The Models page, the offers of better models, and reranking.

use kindred_tests::Kindred;
use kindred_tests::models::{CROSS_ENCODER, E5, GRANITE, GRANITE_MULTILINGUAL, MINILM};
use kindred_tests::texts::{ANSWER, ASKS_SOUP, BEES, ECHO, QUESTION};
use kindred_tests::window::Window;

const BANNER: &str = "main .banner";

/// A banner says what a model is for, and has its id only as a tooltip.
fn naming(model: &str) -> String {
    format!("{BANNER} [title='{model}']")
}

#[test]
fn the_library_switches_to_another_model_and_a_wrong_one_is_refused() {
    let kindred = Kindred::with_notes();
    kindred.install(E5);
    let window = Window::open(&kindred);
    window.click("Models");
    window.wait_for("main li:has(.badge)", MINILM);

    let page = kindred.write(kindred.path("page.gguf"), "<html>Sign in</html>");
    window.click("Model name");
    window.enter(page.to_str().unwrap());
    window.wait_for("[role=alert]", "page.gguf cannot be used");

    window.click(&format!("Use {E5}"));
    window.wait_for(&format!("footer [title='{E5}']"), "On the CPU");
    assert_eq!(kindred.status()["model"], E5);
    window.click(&format!("Remove {MINILM}"));
    window.wait_for_count(&format!("[aria-label='Download and use {MINILM}']"), 1);
    window.search(ASKS_SOUP);
    window.wait_for_first_hit("leeks");
}

#[test]
fn hits_are_reranked_until_that_is_turned_off() {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    kindred.write("echo.txt", ECHO);
    kindred.write("answer.txt", ANSWER);
    kindred.write("bees.txt", BEES);
    kindred.add();
    let window = Window::open(&kindred);
    window.search(QUESTION);
    window.wait_for_first_hit("answer.txt");
    window.press("ctrl+comma");
    window.click("Rerank the best hits");
    window.press("ctrl+1");
    window.wait_for_first_hit("echo.txt");
}

#[test]
fn better_models_and_the_reranker_are_each_offered_until_they_are_declined() {
    let kindred = Kindred::with_notes();
    std::fs::remove_file(kindred.path(format!("models/{GRANITE}.set-aside"))).unwrap();
    let window = Window::open(&kindred);
    window.wait_for(&naming(GRANITE), "would suit this library better");
    window.wait_for(BANNER, "a download of 61 MB and under a minute");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.click("No, thanks");
    window.wait_for(&naming(CROSS_ENCODER), "puts the right passage first");
    window.click("No, thanks");
    window.wait_for_count(BANNER, 0);

    kindred.write(
        "Miete.txt",
        "Die Miete ist am dritten Werktag eines jeden Monats auf das Konto der Vermieterin zu zahlen.",
    );
    window.wait_for(&naming(GRANITE_MULTILINGUAL), "");
    window.wait_for(BANNER, "One document is not in English");
    window.click("No, thanks");
    window.wait_for_count(BANNER, 0);
    let (status, settings) = (kindred.status(), kindred.json(&["settings"]));
    assert!(status["offer"].is_null() && status["model"] == MINILM && settings["rerank"] == false, "{status}");
}

#[test]
fn a_query_in_another_language_brings_the_offer_of_a_multilingual_model() {
    let kindred = Kindred::with_notes();
    let window = Window::open(&kindred);
    window.search("как починить велосипед");
    window.press("Return");
    window.wait_for(BANNER, "You have searched in another language");
    assert!(kindred.status()["offer"].is_null());
}

#[test]
fn the_measured_speed_of_a_model_is_shown() {
    let kindred = Kindred::with_tiny_model();
    let window = Window::open(&kindred);
    window.click("Models");
    window.click_first("[aria-label^='Measure the speed']");
    window.wait_for("main li:has(.badge)", "tokens a second here");
}
