//! Keys and passwords are left out by a rule, and come in only when the user asks. Every key here is made up.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list, text};
use kindred_tests::containers::{Mail, mbox, zip};
use kindred_tests::texts::BEES;
use serde_json::json;

const LOGINS: &str = "name,url,username,password\nbank,https://bank.example/,ada,hushword\n";

fn backup() -> Vec<u8> {
    zip(&[("bees.txt", BEES.as_bytes()), ("export.csv", LOGINS.as_bytes())])
}

#[test]
fn secrets_are_listed_as_left_out_and_are_no_problems() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("export.csv", LOGINS);
    kindred.write("backup.zip", backup());
    let attached = Some(("prod.env", "DB_PASSWORD=hushword"));
    let mail = Mail { from: "ada@example.org", day: "4 Mar 2021", subject: "Access", body: "For the queen.", attached };
    kindred.write("inbox.mbox", mbox(&[mail]));
    assert_holds(&kindred.run(&["add", "documents"]).stderr, "3 secrets");

    assert_eq!(kindred.matching("queen"), ["backup.zip", "inbox.mbox"]);
    assert!(!kindred.library_holds("hushword") && kindred.problems().is_empty());
    for (name, searchable) in [("export.csv", false), ("backup.zip", true)] {
        let status = kindred.json(&["status", &format!("documents/{name}")]);
        assert_eq!(
            (text(&status["rule"]), &status["searchable"]),
            ("lists and exports of passwords", &json!(searchable))
        );
        assert_holds(text(&status["message"]), "kindred include");
    }
    assert_holds(&kindred.run(&["status"]).stdout, "message-1.eml/prod.env");
    assert_eq!(list(&kindred.status()["rules"][0]["entries"]).len(), 2);
    assert_holds(&kindred.fails(&["read", "documents/export.csv"], "secret"), "kindred include");

    kindred.write("export.csv", "name,url\nbank,https://bank.example/\n");
    assert_eq!(kindred.sync().indexed, 1);
    kindred.write("export.csv", LOGINS);
    kindred.sync();
    assert!(kindred.matching("bank").is_empty());
    kindred.check();
}

#[test]
fn including_one_file_brings_in_neither_its_copy_nor_its_kind_and_can_be_undone() {
    let kindred = Kindred::with_tiny_model();
    for name in ["a [1]", "b"] {
        kindred.write(format!("{name}.csv"), LOGINS);
        kindred.write(format!("{name}.zip"), backup());
    }
    kindred.add();
    kindred.run(&["exclude", "documents", "--patterns", "!*.csv"]);
    kindred.run(&["include", "documents/a [1].csv", "documents/a [1].zip"]);
    kindred.write("c.zip", backup());
    kindred.sync();
    let hits = kindred.search("hushword", &["--mode", "words"]);
    assert!(list(&hits["results"]).iter().all(|hit| hit["copies"] == json!([])), "{hits}");
    assert_eq!(kindred.matching("hushword"), ["a [1].csv", "a [1].zip"]);

    kindred.run(&["exclude", "documents", "--patterns"]);
    assert!(kindred.matching("hushword").is_empty() && !kindred.library_holds("hushword"));
    kindred.check();
}

#[test]
fn only_a_secret_that_is_added_alone_is_asked_for() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("export.csv", LOGINS);
    kindred.write("bees.txt", BEES);
    kindred.write("backup.zip", backup());
    // As a shell expands `documents/*`.
    kindred.run(&["add", "documents/bees.txt", "documents/export.csv"]);
    kindred.run(&["add", "documents/backup.zip"]);
    assert!(kindred.matching("hushword").is_empty());
    kindred.run(&["add", "documents/export.csv"]);
    assert_eq!(kindred.matching("hushword"), ["export.csv"]);
    assert_lacks(&kindred.run(&["status", "documents/export.csv"]).stdout, "left out");
}

#[test]
fn a_library_that_was_read_before_the_rule_loses_its_secrets_at_the_next_sync() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("export.csv", LOGINS);
    kindred.write("backup.zip", backup());
    kindred.add();
    kindred.run(&["include", "documents/export.csv", "documents/backup.zip"]);
    // As earlier readers left it: the secrets are stored, and nobody asked for them.
    let library = rusqlite::Connection::open(kindred.library()).unwrap();
    let age = "UPDATE sources SET exclusions = ''; UPDATE files SET reads_secrets = 0;
               UPDATE contents SET version = version - 1; DELETE FROM settings WHERE key IN ('readers', 'queued_for')";
    library.execute_batch(age).unwrap();
    drop(library);
    assert_eq!(kindred.matching("hushword").len(), 2);

    assert_eq!(kindred.sync().embedded, 0);
    assert!(kindred.matching("hushword").is_empty() && !kindred.library_holds("hushword"));
    assert_eq!(kindred.matching("queen"), ["backup.zip"]);
}
