//! Private sources and unlocked files are for the user alone.

use std::fs;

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
fn a_running_server_follows_a_library_that_gains_and_loses_private_text() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("locked.pdf", fixture("locked.pdf"));
    kindred.write("diary/may.txt", "The doctor said that it is lymphoma.");
    kindred.add();
    let server = Server::start(&kindred);
    let found = || {
        let answers = [QUERY, "type:txt,pdf"].map(|query| server.ask("/v1/search", &json!({ "query": query })));
        answers.map(|answer| ["beekeeper", "doctor", "sixty days"].map(|words| answer.to_string().contains(words)))
    };
    assert_eq!(found(), [[true, true, false]; 2]);
    kindred.run(&["add", "--local-only", "documents/diary"]);
    assert_eq!(found(), [[true, false, false]; 2]);
    kindred.run(&["local-only", "--undo", "documents/diary"]);
    assert_eq!(found(), [[true, true, false]; 2]);
    kindred.feed(&["unlock", "documents/locked.pdf"], "open sesame\n").ok();
    assert_eq!(found(), [[true, true, false]; 2]);
    assert_eq!(list(&server.ask("/v1/search", &json!({ "query": "type:pdf" }))["results"]).len(), 0);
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

const DIAGNOSIS: &str = "The doctor said that it is lymphoma.";

/// An open source with a diary in it, of which the part at `marked` is private.
fn with_diary(marked: &str) -> Kindred {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("home/diary/may.txt", DIAGNOSIS);
    kindred.run(&["add", "documents", &format!("documents/{marked}")]);
    kindred.run(&["local-only", &format!("documents/{marked}")]);
    kindred
}

fn rename(kindred: &Kindred, from: &str, to: &str) {
    fs::rename(kindred.document(from), kindred.document(to)).unwrap();
}

#[track_caller]
fn assert_private(kindred: &Kindred, name: &str) {
    assert!(kindred.matching("lymphoma").iter().any(|found| found == name), "{name}");
    let exported = kindred.run(&["export"]).stdout;
    assert_holds(&exported, "beekeeper");
    assert_lacks(&exported, "doctor");
}

#[test]
fn a_mark_follows_a_folder_that_is_renamed_and_edited_and_can_be_lifted_there() {
    for (from, to, folder) in [("home/diary", "journal", "journal"), ("home", "house", "house/diary")] {
        let kindred = with_diary("home/diary");
        rename(&kindred, from, to);
        kindred.append(format!("{folder}/may.txt"), " It can be cured.");
        kindred.write(format!("{folder}/june.txt"), "The doctor is hopeful.");
        kindred.sync();
        assert_private(&kindred, &format!("{folder}/may.txt"));
        assert_eq!(kindred.problems(), [""; 0]);

        kindred.run(&["local-only", "--undo", &format!("documents/{folder}")]);
        kindred.append(format!("{folder}/june.txt"), " So am I.");
        kindred.sync();
        assert_holds(&kindred.run(&["export"]).stdout, "doctor");
        kindred.check();
    }
}

#[test]
fn a_mark_follows_a_renamed_file_and_stays_on_its_old_name() {
    let kindred = with_diary("home/diary/may.txt");
    rename(&kindred, "home/diary/may.txt", "spring.txt");
    kindred.append("spring.txt", " It can be cured.");
    kindred.sync();
    assert_private(&kindred, "spring.txt");
    kindred.write("home/diary/may.txt", "The doctor has ruled out lymphoma.");
    kindred.sync();
    assert_private(&kindred, "home/diary/may.txt");
}

#[test]
fn copies_of_a_private_source_are_private_if_it_has_gone_missing() {
    for (copy, beside) in [("journal/may.txt", "journal/june.txt"), ("may.txt", "home/diary/.hidden")] {
        let kindred = with_diary("home/diary");
        kindred.write(copy, DIAGNOSIS);
        kindred.write(beside, "The doctor is hopeful.");
        fs::remove_file(kindred.document("home/diary/may.txt")).unwrap();
        kindred.sync();
        assert_lacks(&kindred.run(&["export"]).stdout, "doctor");
        assert_private(&kindred, copy);
    }
}

#[test]
fn a_copy_that_was_open_before_its_private_source_went_missing_stays_open() {
    let kindred = with_diary("home/diary");
    kindred.write("may.txt", DIAGNOSIS);
    kindred.sync();
    fs::rename(kindred.document("home/diary"), kindred.path("unplugged")).unwrap();
    kindred.sync();
    assert_holds(&kindred.run(&["export"]).stdout, "doctor");
}

#[test]
fn a_removed_private_source_is_private_until_it_is_added_itself() {
    let kindred = with_diary("home/diary");
    let remove_both = || ["documents/home/diary", "documents"].map(|source| kindred.run(&["remove", source]));
    remove_both();
    kindred.add();
    assert_private(&kindred, "home/diary/may.txt");

    remove_both();
    kindred.run(&["add", "documents/home/diary/may.txt"]);
    assert_lacks(&kindred.run(&["export"]).stdout, "doctor");
    kindred.run(&["local-only", "--undo", "documents/home/diary/may.txt"]);
    kindred.run(&["remove", "documents/home/diary/may.txt"]);

    kindred.run(&["add", "documents/home/diary"]);
    assert_holds(&kindred.run(&["export"]).stdout, "doctor");
}
