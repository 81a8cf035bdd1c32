//! A document's title, authors, date and tags, and the user's corrections to them.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::containers::{Mail, mbox};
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
