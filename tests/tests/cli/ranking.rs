//! Words and meaning together, and the reranker after them.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::models::CROSS_ENCODER;
use kindred_tests::server::Server;
use kindred_tests::texts::{ANSWER, ASKS_SOUP, BEES, ECHO, QUESTION, prose};
use serde_json::json;

#[test]
fn meaning_always_answers_and_words_only_with_a_match() {
    let kindred = Kindred::with_notes();
    assert!(kindred.matching(ASKS_SOUP).is_empty());
    assert_eq!(kindred.found(ASKS_SOUP, &["--mode", "meaning"]).len(), 5);

    let results = kindred.search(ASKS_SOUP, &[]);
    let weak: Vec<bool> = list(&results["results"]).iter().map(|hit| hit["weak"] == true).collect();
    assert_eq!((weak[0], weak[4]), (false, true));
    assert_eq!(results["word_matches"], 0);
}

#[test]
fn a_document_with_words_and_meaning_beats_those_with_one() {
    let kindred = Kindred::with_minilm();
    kindred.write("1.txt", "The bank of the river was muddy after the rain.");
    kindred.write("2.txt", "The lender approved our mortgage at four percent interest.");
    kindred.write("3.txt", "The bank approved our mortgage at four percent interest.");
    kindred.write("4.txt", BEES);
    kindred.add();
    let found = kindred.found("bank loan for a house", &[]);
    assert_eq!((found[0].as_str(), found[3].as_str()), ("3.txt", "4.txt"));
}

#[test]
fn one_long_document_does_not_crowd_out_the_others() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("long.txt", prose(0..900));
    kindred.write_notes();
    kindred.add();
    assert_eq!(kindred.found(&prose([3]), &["--mode", "meaning"]).len(), 6);
}

#[test]
fn a_list_of_references_is_found_but_does_not_outrank_content() {
    let kindred = Kindred::with_minilm();
    let cited = |number: u32| {
        format!("[{number}] Vogt, K. and Amadi, R. ({}). Honeybee swarming. Apiology, {number}, 1-9.", 1990 + number)
    };
    let references: Vec<String> = (1..9).map(cited).collect();
    kindred.write("cites.md", format!("# Town\n\n{}\n\n## References\n\n{}", prose(0..4), references.join("\n\n")));
    kindred.write(
        "tells.md",
        "A honeybee colony starts swarming in late spring, when the old queen leaves with half of the workers.",
    );
    kindred.add();
    assert_eq!(kindred.found("honeybee swarming", &[]), ["tells.md", "cites.md"]);
    assert_eq!(kindred.matching("Amadi"), ["cites.md"]);
}

#[test]
fn the_reranker_puts_the_answer_above_an_echo_of_the_question() {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    kindred.write("echo.txt", ECHO);
    kindred.write("answer.txt", ANSWER);
    kindred.write("bees.txt", BEES);
    kindred.add();
    assert_eq!(kindred.found(QUESTION, &["--no-rerank"]), ["echo.txt", "answer.txt", "bees.txt"]);
    assert_eq!(kindred.found(QUESTION, &[]), ["answer.txt", "echo.txt", "bees.txt"]);
    let best = kindred.search(QUESTION, &["--rerank", "--limit", "1"]);
    assert_holds(text(&best["results"][0]["passages"][0]["text"]), "545,000");
}

#[test]
fn the_reranker_leaves_a_language_that_it_cannot_read_alone() {
    let kindred = Kindred::with_tiny_model();
    kindred.install(CROSS_ENCODER);
    kindred.write("1.txt", "我们明天早上去图书馆还书，然后去公园散步。");
    kindred.write("2.txt", "图书馆星期一不开门，请改天再来。");
    kindred.add();
    let reranked = kindred.search("图书馆还书", &["--rerank"]);
    assert_eq!(reranked["results"], kindred.search("图书馆还书", &[])["results"]);
    assert_holds(text(&reranked["notice"]), "reads English");
    assert!(kindred.search("图书馆还书", &[])["notice"].is_null());
}

#[test]
fn marks_steer_a_search_on_the_command_line_and_over_http() {
    let kindred = Kindred::with_minilm();
    kindred.write("cat.txt", "The jaguar hunts deer at night along the river.");
    kindred.write("leopard.txt", "A leopard drags its prey into a tree, as a jaguar would not.");
    kindred.write("car.txt", "The Jaguar has a six-cylinder engine and leather seats.");
    kindred.write("garage.txt", "The garage replaced the clutch and the brakes of the old Jaguar.");
    kindred.add();
    assert_eq!(kindred.found("jaguar", &["--like", "documents/leopard.txt"])[..2], ["leopard.txt", "cat.txt"]);
    assert_eq!(kindred.found("jaguar", &["--like", "documents/garage.txt"])[..2], ["garage.txt", "car.txt"]);

    let request = json!({ "query": "jaguar", "unlike": [kindred.document("car.txt")] });
    let found = kindred.names(&Server::start(&kindred).ask("/v1/search", &request));
    assert_eq!((found.len(), found[2].as_str()), (3, "garage.txt"));
    kindred.fails(&["search", "jaguar", "--like", "elsewhere.txt"], "not-found");
}
