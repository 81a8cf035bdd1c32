//! `table`: questions asked of many documents at once, and the user's decisions about the cells.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list, number, text};
use kindred_tests::assistant::Assistant;
use kindred_tests::containers::{Mail, mbox};
use kindred_tests::models::{ANSWER_MODEL, CROSS_ENCODER};
use kindred_tests::texts::{BEES, COMET, SOUP, prose};
use rusqlite::Connection;
use serde_json::{Value, json};

const LAW: &str = "Which law governs the lease?";
const RENT: &str = "How much is the rent?";
const PETS: &str = "Are pets allowed?";
const MILL: &str = "Lease of 4 Mill Lane\n\nThe tenant pays a rent of 1,250 euros a month, on its first working day. \
                    This lease is governed by the laws of Portugal. No cats, dogs or other pets may be kept in the flat.";
const QUAY: &str = "Lease of 9 Quay Street\n\nThe laws of Denmark govern this lease. The monthly rent is 7,200 kroner.";

fn with_leases(kindred: Kindred) -> Kindred {
    kindred.write("mill.txt", MILL);
    kindred.write("quay.txt", QUAY);
    kindred.write("=bees.txt", BEES);
    kindred.add();
    kindred
}

/// With a table `review` of one question, whose cell for mill.txt is confirmed and has a note.
fn with_review() -> Kindred {
    let kindred = with_leases(Kindred::with_tiny_model());
    run(&kindred, &["--ask", RENT]);
    confirm(&kindred, "mill.txt", &["--quote", "1,250\n  euros", "--note", "Ask about heating"]);
    kindred
}

fn run(kindred: &Kindred, flags: &[&str]) -> Value {
    kindred.json(&[&["table", "run", "review"], flags].concat())
}

fn confirm(kindred: &Kindred, name: &str, flags: &[&str]) {
    kindred.run(&[&["table", "confirm", "review", &format!("documents/{name}"), "--ask", RENT], flags].concat());
}

fn names(kindred: &Kindred, table: &Value) -> Vec<String> {
    list(&table["rows"]).iter().map(|row| kindred.name(&row["path"])).collect()
}

fn cells<'a>(table: &'a Value, name: &str) -> &'a [Value] {
    list(&list(&table["rows"]).iter().find(|row| row["name"] == name).expect(name)["cells"])
}

fn decision(kindred: &Kindred, name: &str) -> Value {
    let table = run(kindred, &[]);
    let cell = &cells(&table, name)[0];
    json!([cell["state"], cell["answer"], cell["changed"], cell["note"]])
}

fn confirmed_rent(changed: bool) -> Value {
    json!(["confirmed", "1,250 euros", changed, "Ask about heating"])
}

#[test]
fn cells_have_sentences_at_once_and_short_answers_when_the_model_is_here() {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    let kindred = with_leases(kindred);
    let first = kindred.run(&["--json", "table", "run", "review", "--ask", LAW, "--ask", RENT, "--ask", PETS]);
    assert_holds(&first.stderr, "no short answers");
    let law = cells(&first.json(), "quay.txt")[0].clone();
    assert_eq!(json!([law["answer"], law["sentence"]]), json!([null, "The laws of Denmark govern this lease."]));

    kindred.install(ANSWER_MODEL);
    let table = run(&kindred, &[]);
    let [law, rent, pets] = cells(&table, "mill.txt") else { panic!("{table}") };
    assert_holds(text(&law["answer"]), "Portugal");
    assert_holds(text(&rent["answer"]), "1,250");
    assert_holds(text(&rent["passage"]["text"]), text(&rent["sentence"]));
    assert!(pets["answer"].is_null() && text(&pets["sentence"]).starts_with("No cats"), "{pets}");
    for nearest in cells(&table, "=bees.txt") {
        assert_eq!(json!([nearest["state"], nearest["answer"]]), json!(["not-found", null]));
        assert_eq!(nearest["passage"]["text"], BEES);
        assert!(number(&nearest["confidence"]) < number(&rent["confidence"]));
    }
}

#[test]
fn a_decision_follows_its_document_and_says_when_its_words_have_changed() {
    let kindred = with_review();
    fs::rename(kindred.document("mill.txt"), kindred.document("moved.txt")).unwrap();
    kindred.write("soup.txt", SOUP);
    kindred.sync();
    assert_eq!(names(&kindred, &run(&kindred, &[])), ["=bees.txt", "moved.txt", "quay.txt", "soup.txt"]);
    assert_eq!(decision(&kindred, "moved.txt"), confirmed_rent(false));

    let longer = format!("{}\n\n{MILL}", prose(0..4));
    for (edited, changed) in [(longer.clone(), false), (longer.replace("1,250", "12.50"), true), (longer, false)] {
        kindred.write("moved.txt", edited + if changed { "\n" } else { "" });
        kindred.sync();
        assert_eq!(decision(&kindred, "moved.txt"), confirmed_rent(changed));
    }
    confirm(&kindred, "moved.txt", &["--absent"]);
    assert_eq!(decision(&kindred, "moved.txt"), json!(["absent", null, false, "Ask about heating"]));
    kindred.check();
}

#[test]
fn decisions_outlast_their_source_the_model_and_the_library_and_go_only_on_request() {
    let kindred = with_review();
    assert_holds(&kindred.run(&["remove", "documents"]).stdout, "Kept 1 note, 1 decided cell");
    assert!(list(&run(&kindred, &[])["rows"]).is_empty());
    assert!(!kindred.library_holds("kroner"), "a suggested cell kept its document's words");
    kindred.add();
    assert_eq!(decision(&kindred, "mill.txt"), confirmed_rent(false));

    kindred.install(kindred_tests::models::MINILM);
    kindred.run(&["model", "use", kindred_tests::models::MINILM]);
    assert_eq!(decision(&kindred, "mill.txt"), confirmed_rent(false));

    Connection::open(kindred.library()).unwrap().execute_batch("UPDATE contents SET files = 7").unwrap();
    kindred.run(&["rebuild"]);
    assert_eq!(decision(&kindred, "mill.txt"), confirmed_rent(false));

    assert_eq!(kindred.json(&["remove", "documents", "--with-my-work"])["work_deleted"]["decisions"], 1);
    assert!(!kindred.library_holds("1,250") && !kindred.library_holds("heating"));
    kindred.check();
}

#[test]
fn a_table_of_a_folder_moves_with_its_source() {
    let kindred = with_leases(Kindred::with_tiny_model());
    kindred.write("sky/comet.txt", COMET);
    kindred.sync();
    assert_eq!(names(&kindred, &run(&kindred, &["--ask", RENT, "--in", "documents/sky"])), ["sky/comet.txt"]);
    fs::rename(kindred.path("documents"), kindred.path("papers")).unwrap();
    kindred.run(&["relocate", "documents", "papers"]);
    assert_eq!(names(&kindred, &run(&kindred, &[])), ["papers/sky/comet.txt"]);
    assert_eq!(names(&kindred, &run(&kindred, &["--query", "\"of Denmark\""])), ["papers/quay.txt"]);
}

#[test]
fn a_message_keeps_its_decision_when_its_mailbox_is_renumbered() {
    let kindred = Kindred::with_tiny_model();
    let mail = |body| Mail { from: "ines@example.org", day: "4 Mar 2021", subject: "News", body, attached: None };
    kindred.write("Inbox", mbox(&[mail(SOUP), mail(QUAY), mail(COMET)]));
    kindred.add();
    run(&kindred, &["--ask", RENT]);
    confirm(&kindred, "Inbox", &["--member", "message-2.eml", "--quote", "7,200 kroner"]);
    kindred.write("Inbox", mbox(&[mail(QUAY), mail(COMET)]));
    kindred.sync();
    assert_eq!(decision(&kindred, "message-1.eml"), json!(["confirmed", "7,200 kroner", false, null]));
    assert_ne!(decision(&kindred, "message-2.eml")[0], "confirmed");
}

#[test]
fn every_export_can_be_read_back_with_its_answers_and_decisions() {
    let kindred = with_review();
    confirm(&kindred, "=bees.txt", &["--absent"]);
    for file in ["review.xlsx", "review.docx", "review.csv"] {
        kindred.run(&["table", "export", "review", file]);
        let read = kindred.run(&["read", file]).stdout;
        for words in [RENT, "=bees.txt", "Not in this document", "on its first working day", "Confirmed", "heating"] {
            assert_holds(&read, words);
        }
        assert_lacks(&read, &kindred.path("documents").to_string_lossy());
        assert_holds(&kindred.fails(&["table", "export", "review", file], "io"), "--force");
        kindred.run(&["table", "export", "review", file, "--force"]);
    }
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let kindred = with_review();
    let before = run(&kindred, &[]);
    let confirm =
        |question, quote| ["table", "confirm", "review", "documents/quay.txt", "--ask", question, "--quote", quote];
    assert_holds(&kindred.fails(&confirm(RENT, "7,300 kroner"), "not-found"), "quay.txt");
    assert_holds(&kindred.fails(&confirm(LAW, "Denmark"), "not-found"), "table list");
    assert_holds(&kindred.fails(&["table", "run", "other"], "not-found"), "--ask");
    assert_holds(&kindred.fails(&["table", "run", "review", "--ask", " ? "], "usage"), "no words");
    assert_holds(&kindred.fails(&["table", "export", "review", "review.pdf"], "usage"), ".xlsx");
    assert_eq!(run(&kindred, &[]), before);

    kindred.write_filler("town", 200);
    kindred.sync();
    let questions = Vec::from_iter((0..100).map(|number| format!("--ask=What is point {number}?")));
    let large = ["table", "run", "large"].into_iter().chain(questions.iter().map(String::as_str));
    assert_holds(&kindred.fails(&Vec::from_iter(large), "too-large"), "20300 cells");
    kindred.run(&["table", "remove", "review"]);
    assert_eq!(kindred.json(&["table", "list"]), json!({ "tables": [] }));
    assert!(!kindred.library_holds("heating"));
}

#[test]
fn an_assistant_asks_only_what_it_may_see_and_stores_nothing() {
    let kindred = with_review();
    kindred.write(kindred.path("private/deed.txt"), "The rent of the barn is 80 pounds.");
    kindred.run(&["add", "private", "--local-only"]);
    let tables = kindred.json(&["table", "list"]);
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    let table = assistant.call("table", json!({ "questions": ["monthly rent kroner", RENT] })).unwrap();
    assert_eq!(names(&kindred, &table), ["=bees.txt", "mill.txt", "quay.txt"]);
    assert_eq!(table["rows"][2]["cells"][0]["quotation"], "The monthly rent is 7,200 kroner.");
    assert_lacks(&table.to_string(), "heating");

    let many = Vec::from_iter((0..70).map(|number| format!("What is point {number}?")));
    assert_holds(&assistant.call("table", json!({ "questions": many })).unwrap_err(), "limit is 200");
    assert_holds(&assistant.call("table", json!({ "questions": [RENT], "name": "x" })).unwrap_err(), "`name`");
    assistant.leave().ok();
    assert_eq!(kindred.json(&["table", "list"]), tables);
}
