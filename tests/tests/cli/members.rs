//! Each entry of a ZIP, each message and each attachment is a document of its own.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::containers::{Mail, mbox, zip};
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, BICYCLE, COMET, INVOICE, SOUP};
use serde_json::Value;

const BILL: Mail = Mail {
    from: "Ines Duarte <ines@example.org>",
    day: "4 Mar 2021",
    subject: "Your bill",
    body: INVOICE,
    attached: Some(("recipe.txt", SOUP)),
};
const SIGHTING: Mail =
    Mail { from: "Tom Reyes <tom@example.org>", day: "9 Oct 2023", subject: "Last night", body: COMET, attached: None };

#[track_caller]
fn only_hit(kindred: &Kindred, query: &str) -> Value {
    let results = kindred.search(query, &["--mode", "words"]);
    assert_eq!(list(&results["results"]).len(), 1, "{results}");
    results["results"][0].clone()
}

#[test]
fn the_entries_of_a_zip_are_found_with_their_names_and_pages() {
    let (kindred, inner) = (Kindred::with_tiny_model(), zip(&[("bees.txt", BEES.as_bytes())]));
    let (lease, cut) = (fixture("lease.pdf"), b"%PDF-1.4 and no more");
    kindred.write("all.zip", zip(&[("flat/lease.pdf", &lease), ("cut.pdf", cut), ("inner.zip", &inner)]));
    kindred.add();

    let hit = only_hit(&kindred, "boiler type:pdf");
    assert_eq!((kindred.name(&hit["path"]).as_str(), text(&hit["member"])), ("all.zip", "flat/lease.pdf"));
    assert_eq!(hit["passages"][0]["page"], 3);
    let nested = only_hit(&kindred, "queen");
    assert!(text(&nested["member"]).starts_with("inner.zip") && text(&nested["member"]).ends_with("bees.txt"));

    assert_eq!(only_hit(&kindred, "Bees.txt")["member"], nested["member"]);
    assert_eq!(kindred.search("boiler type:pdf", &[])["unsearched"], 1);

    let status = kindred.status();
    assert_eq!(status["documents"], 2);
    assert_eq!(kindred.problems(), ["all.zip: damaged"]);
    assert_eq!(status["problems"][0]["member"], "cut.pdf");
}

#[test]
fn archives_nested_past_the_limit_are_too_large() {
    let kindred = Kindred::with_tiny_model();
    let deep = (0..8).fold(zip(&[("bees.txt", BEES.as_bytes())]), |inner, _| zip(&[("inner.zip", &inner)]));
    kindred.write("deep.zip", zip(&[("bicycle.txt", BICYCLE.as_bytes()), ("inner.zip", &deep)]));
    kindred.add();
    assert_eq!(kindred.problems(), ["deep.zip: too-large"]);
    assert_eq!(only_hit(&kindred, "derailleur queen")["member"], "bicycle.txt");

    kindred.run(&["settings", "limits.nesting=12"]);
    assert_eq!(kindred.sync().problems, 0);
    assert_eq!(kindred.matching("queen"), ["deep.zip"]);
}

#[test]
fn an_entry_is_never_unpacked_to_where_its_name_points() {
    let kindred = Kindred::with_tiny_model();
    let target = kindred.path("escaped.txt");
    kindred
        .write("odd.zip", zip(&[(target.to_str().unwrap(), BEES.as_bytes()), ("../../escaped.txt", SOUP.as_bytes())]));
    kindred.add();
    assert_eq!(kindred.matching("queen leeks"), ["odd.zip", "odd.zip"]);
    assert!(!target.exists());
    assert_eq!(std::fs::read_dir(kindred.path("tmp")).unwrap().count(), 0);
}

#[test]
fn messages_and_attachments_have_their_subject_sender_and_date() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("inbox.mbox", mbox(&[BILL, SIGHTING]));
    kindred.add();
    assert_eq!(kindred.status()["documents"], 3);
    let bill = only_hit(&kindred, "outstanding");
    assert_eq!((text(&bill["title"]), &bill["date"]), ("Your bill", &1_614_859_200.into()));
    assert_holds(text(&bill["sender"]), "Ines Duarte");
    assert_holds(text(&only_hit(&kindred, "leeks")["member"]), "recipe.txt");

    for filter in ["from:reyes", "from:TOM@example.org", "after:2022 before:2024"] {
        assert_eq!(only_hit(&kindred, &format!("outstanding telescope {filter}"))["title"], "Last night");
    }
}

#[test]
fn a_new_message_in_a_mailbox_costs_only_itself() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("inbox.mbox", mbox(&[BILL]));
    kindred.add();
    let before = kindred.status()["passages"].as_u64().unwrap();
    kindred.write("inbox.mbox", mbox(&[BILL, SIGHTING]));
    let embedded = kindred.sync().embedded;
    assert!(embedded > 0);
    assert_eq!(kindred.status()["passages"], before + embedded);
}
