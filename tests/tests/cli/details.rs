//! A document's title, authors, date and tags, and the user's corrections to them.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::assert_holds;
use kindred_tests::containers::{Mail, mbox, zip};
use kindred_tests::texts::{BEES, COMET, SOUP};
use serde_json::{Value, json};

/// The title, authors, year and tags of the best hit.
fn described(kindred: &Kindred, query: &str) -> Value {
    let hit = &kindred.search(query, &["--mode", "words"])["results"][0];
    json!([hit["title"], hit["authors"], hit["year"], hit["tags"]])
}

#[test]
fn a_correction_survives_edits_moves_and_a_rebuild() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.md", format!("# Hives\n\n{BEES}"));
    kindred.write("soup.md", SOUP);
    kindred.add();
    let own = described(&kindred, "queen");
    let correct =
        ["correct", "documents/bees.md", "--title", "Queens", "--author", "Ines Moreau", "--author", "Berg, T."];
    kindred.run(&[&correct[..], &["--date", "2019-03", "--tag", "#garden"]].concat());
    let corrected = json!(["Queens", ["Ines Moreau", "Berg, T."], 2019, ["garden"]]);
    assert_eq!((described(&kindred, "queen"), kindred.sync().embedded), (corrected.clone(), 0));
    assert_eq!(described(&kindred, "leeks"), json!(["soup.md", [], null, []]));

    kindred.append("bees.md", format!("\n\n{COMET}"));
    kindred.sync();
    fs::rename(kindred.document("bees.md"), kindred.document("moved.md")).unwrap();
    kindred.sync();
    assert_eq!(described(&kindred, "queen"), corrected);
    let damage = "UPDATE documents SET passages = passages + 1";
    rusqlite::Connection::open(kindred.library()).unwrap().execute(damage, []).unwrap();
    kindred.run(&["rebuild"]);
    assert_eq!(described(&kindred, "queen"), corrected);
    let exported = kindred.run(&["export"]).json_lines();
    assert!(
        exported.iter().any(|line| json!([line["title"], line["authors"], line["year"], line["tags"]]) == corrected)
    );

    assert_eq!(kindred.json(&["correct", "documents/moved.md", "--author", ""])["authors"], json!([]));
    for wrong in ["March", "2019-13", "2019-02-30", "19", "２０"] {
        kindred.fails(&["correct", "documents/moved.md", "--date", wrong], "usage");
    }
    assert_eq!(kindred.json(&["correct", "documents/moved.md", "--undo"])["corrected"], json!([]));
    assert_eq!(described(&kindred, "queen"), own);
}

#[test]
fn a_correction_stays_with_its_message_when_the_mailbox_is_renumbered() {
    let kindred = Kindred::with_tiny_model();
    let mail = |body| Mail { from: "ines@example.org", day: "4 Mar 2021", subject: "News", body, attached: None };
    kindred.write("Inbox", mbox(&[mail(SOUP), mail(BEES), mail(COMET)]));
    kindred.add();
    kindred.run(&["correct", "documents/Inbox", "--member", "message-2.eml", "--title", "Queens"]);
    kindred.write("Inbox", mbox(&[mail(BEES), mail(COMET)]));
    kindred.sync();
    let titles_and_years =
        ["queen", "telescope"].map(|word| described(&kindred, word)).map(|all| json!([all[0], all[2]]));
    assert_eq!(titles_and_years, [json!(["Queens", 2021]), json!(["News", 2021])]);
}

#[test]
fn corrections_stay_when_their_source_goes_and_are_deleted_only_on_request() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("garden/bees.md", BEES);
    kindred.write("soup.md", SOUP);
    kindred.add();
    kindred.run(&["correct", "documents/garden/bees.md", "--title", "Queens", "--tag", "hive"]);
    kindred.run(&["correct", "documents/soup.md", "--title", "Leeks"]);
    let titles = || ["queen", "leeks"].map(|word| described(&kindred, word)[0].clone());

    assert_holds(&kindred.run(&["remove", "documents"]).stdout, "Kept 3 corrections");
    fs::rename(kindred.document("soup.md"), kindred.document("broth.md")).unwrap();
    kindred.append("garden/bees.md", "\n\nShe was marked.");
    kindred.add();
    assert_eq!(titles(), ["Queens", "Leeks"]);
    assert_eq!(kindred.json(&["exclude", "documents"])["work_kept"]["corrections"], 3);
    kindred.add();
    assert_eq!(titles(), ["Queens", "Leeks"]);

    assert_eq!(kindred.json(&["exclude", "documents/garden", "--with-my-work"])["work_deleted"]["corrections"], 2);
    kindred.run(&["exclude", "documents/garden", "--undo"]);
    assert_eq!(titles(), ["bees.md", "Leeks"]);

    kindred.fails(&["remove", "documents/broth.md", "--with-my-work"], "not-found");
    kindred.run(&["remove", "documents"]);
    assert_holds(&kindred.run(&["remove", "documents", "--with-my-work"]).stdout, "Deleted 1 correction");
    assert!(!kindred.library_holds("Leeks") && !kindred.library_holds("broth"));
    kindred.check();
}

#[test]
fn a_correction_does_not_pass_to_another_file_or_entry_of_the_same_name() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("scan.txt", BEES);
    kindred.write("all.zip", zip(&[("1.txt", SOUP.as_bytes()), ("2.txt", COMET.as_bytes())]));
    kindred.add();
    kindred.run(&["correct", "documents/scan.txt", "--tag", "mine"]);
    for member in ["1.txt", "2.txt"] {
        kindred.run(&["correct", "documents/all.zip", "--member", member, "--tag", "mine"]);
    }
    kindred.write("scan.txt", "A heron stood in the reeds.");
    kindred.write("all.zip", zip(&[("1.txt", b"The ferry leaves at noon."), ("2.txt", COMET.as_bytes())]));
    kindred.sync();
    let tags = ["heron", "ferry", "telescope"].map(|word| described(&kindred, word)[3].clone());
    assert_eq!(tags, [json!([]), json!([]), json!(["mine"])]);
}

#[test]
fn a_correction_stays_with_a_file_that_grows_and_with_an_entry_that_moves() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("thesis.md", "# Thesis\n");
    kindred.write("box.zip", zip(&[("soup.txt", SOUP.as_bytes())]));
    kindred.add();
    kindred.run(&["correct", "documents/bees.txt", "--title", "Queens"]);
    kindred.run(&["correct", "documents/thesis.md", "--title", "Comets"]);
    kindred.run(&["correct", "documents/box.zip", "--member", "soup.txt", "--title", "Leeks"]);

    kindred.write("bees (old).txt", BEES);
    kindred.append("bees.txt", "\nApproved.");
    kindred.append("thesis.md", format!("\n{COMET}"));
    kindred.write("box.zip", zip(&[("old/broth.txt", SOUP.as_bytes())]));
    kindred.sync();
    let titles = ["approved", "telescope", "potatoes"].map(|word| described(&kindred, word)[0].clone());
    assert_eq!(titles, ["Queens", "Comets", "Leeks"]);
}
