//! Private sources and unlocked files are for the user alone.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list};
use kindred_tests::assistant::Assistant;
use kindred_tests::containers::zip;
use kindred_tests::places::fixture;
use kindred_tests::server::Server;
use kindred_tests::texts::BEES;
use serde_json::json;

const QUERY: &str = "queen lymphoma registered";

fn with_private_text() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.write("diary/may.txt", "The doctor said that it is lymphoma.");
    kindred.add();
    kindred.run(&["add", "--local-only", "documents/diary"]);
    kindred.feed(&["unlock", "documents/locked.pdf"], "open sesame\n").ok();
    kindred
}

/// What MCP, HTTP and `export` each give.
fn given_out(kindred: &Kindred, flags: &[&str]) -> [String; 3] {
    let mut assistant = Assistant::connect(&mut kindred.command(&[&["mcp"], flags].concat()));
    let calls = [
        ("search", json!({ "query": QUERY })),
        ("read", json!({ "path": kindred.document("diary/may.txt") })),
        ("read", json!({ "path": kindred.document("locked.pdf") })),
    ];
    [
        format!("{:?}", calls.map(|(tool, arguments)| assistant.call(tool, arguments))),
        Server::start_with(kindred, flags).ask("/v1/search", &json!({ "query": QUERY })).to_string(),
        kindred.run(&[&["export"], flags].concat()).stdout,
    ]
}

#[test]
fn other_programs_get_private_text_only_where_the_user_says_so() {
    let kindred = with_private_text();
    assert_eq!(kindred.matching(QUERY), ["bees.txt", "diary/may.txt", "locked.pdf"]);
    for answer in given_out(&kindred, &[]) {
        assert_holds(&answer, "beekeeper");
        assert_lacks(&answer, "doctor");
        assert_lacks(&answer, "sixty days");
    }
    for answer in given_out(&kindred, &["--include-private"]) {
        assert_holds(&answer, "doctor");
        assert_holds(&answer, "sixty days");
    }
    assert_holds(&kindred.fails(&["mcp", "--source", "documents/diary"], "usage"), "--include-private");
}

#[test]
fn an_export_says_how_much_it_left_out() {
    let kindred = with_private_text();
    assert_holds(&kindred.run(&["export"]).stderr, "Left out 2 private documents");
    assert_holds(&kindred.run(&["export", "--type", "txt"]).stderr, "Left out 1 private document,");
    assert_lacks(&kindred.run(&["export", "--include-private"]).stderr, "Left out");
}

#[test]
fn an_unlocked_file_is_listed_and_is_locked_again_with_its_copies() {
    let kindred = with_private_text();
    kindred.write("copy.pdf", fixture("locked.pdf"));
    kindred.sync();
    let unlocked =
        || Vec::from_iter(list(&kindred.status()["unlocked"]).iter().map(|file| kindred.name(&file["path"])));
    assert_eq!(unlocked(), ["copy.pdf", "locked.pdf"]);
    assert_holds(&kindred.run(&["status"]).stdout, "`kindred lock PATH`");
    assert_holds(&kindred.fails(&["lock", "documents/locked.pdf", "documents/bees.txt"], "usage"), "not unlocked");

    kindred.run(&["lock", "documents/locked.pdf"]);
    assert!(unlocked().is_empty() && !kindred.library_holds("registered"));
    assert_eq!(kindred.problems(), ["copy.pdf: password", "locked.pdf: password"]);
    kindred.check();
    kindred.feed(&["unlock", "documents/locked.pdf"], "open sesame\n").ok();
    assert_eq!(kindred.matching("registered").len(), 1);
}

#[test]
fn a_password_that_opens_nothing_makes_nothing_private() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("box.zip", zip(&[("bees.txt", BEES.as_bytes()), ("locked.pdf", &fixture("locked.pdf"))]));
    kindred.add();
    kindred.feed(&["--json", "unlock", "documents/box.zip"], "open barley\n").failed_with("password");
    assert_holds(&kindred.run(&["export"]).stdout, "beekeeper");
    kindred.feed(&["unlock", "documents/box.zip"], "open sesame\n").ok();
    assert_eq!(kindred.run(&["export"]).stdout, "");
}
