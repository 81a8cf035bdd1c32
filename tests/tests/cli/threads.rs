//! Mails that answer each other.

use kindred_tests::Kindred;
use kindred_tests::answers::list;
use kindred_tests::assistant::Assistant;
use kindred_tests::server::Server;
use kindred_tests::texts::paragraph;
use serde_json::json;

fn with_thread() -> Kindred {
    let kindred = Kindred::with_minilm();
    let mail = |number: u32, answers: &str, text: &str| {
        let head = format!(
            "From: p{number}@example.org\nDate: Mon, {number} Jan 2024 09:00:00 +0000\nMessage-ID: <{number}@example.org>"
        );
        kindred.write(format!("{number}.eml"), format!("{head}\n{answers}Subject: Autumn\n\n{text}\n"));
    };
    let first = format!("The boathouse roof leaks above the second skiff.\n\n{}\n\n{}", paragraph(1), paragraph(2));
    let quoted: String = first.lines().map(|line| format!("> {line}\n")).collect();
    mail(1, "", &first);
    mail(2, "In-Reply-To: <1@example.org>\n", &format!("Thanks.\n\n{quoted}"));
    mail(3, "References: <1@example.org> <2@example.org>\n", &format!("Noted.\n\n{quoted}"));
    mail(4, "", "The boathouse is booked for the party.");
    kindred.add();
    kindred
}

#[test]
fn a_thread_is_one_hit_which_first_said_the_words() {
    let kindred = with_thread();
    assert_eq!(kindred.found("boathouse roof leaks", &[]).len(), 4);
    let results = kindred.search("boathouse roof leaks", &["--threads"]);
    assert_eq!(kindred.names(&results), ["1.eml", "4.eml"]);
    assert_eq!(results["results"][0]["messages"], 3);
    let request = json!({ "query": "boathouse roof leaks", "threads": true });
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    for results in [Server::start(&kindred).ask("/v1/search", &request), assistant.call("search", request).unwrap()] {
        assert_eq!(kindred.names(&results), ["1.eml", "4.eml"]);
        assert_eq!(results["results"][0]["messages"], 3);
    }
}

#[test]
fn what_a_reply_quotes_scores_well_below_the_mail_that_said_it() {
    let results = with_thread().search("\"roof leaks\"", &[]);
    let scores = Vec::from_iter(list(&results["results"]).iter().map(|hit| hit["score"].as_f64().unwrap()));
    assert!(scores.len() == 3 && scores[1] < 0.8 * scores[0], "{results}");
}

#[test]
fn replies_are_no_versions_of_each_other_but_a_copy_is() {
    let kindred = with_thread();
    assert!(list(&kindred.json(&["duplicates"])["groups"]).is_empty());
    let mail = std::fs::read_to_string(kindred.document("2.eml")).unwrap();
    kindred.write("copy.eml", format!("X-Folder: Archive\n{mail}"));
    kindred.sync();
    assert_eq!(list(&kindred.json(&["duplicates"])["groups"]).len(), 1);
}

#[test]
fn an_unwanted_mail_takes_its_thread_along() {
    let found = with_thread().found("boathouse roof leaks", &["--threads", "--unlike", "documents/1.eml"]);
    assert_eq!(found, ["4.eml"]);
}
