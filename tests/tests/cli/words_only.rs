//! Only the start of a long log or table is embedded. The user is told, and can ask for all of it.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, count, text};
use kindred_tests::texts::{BEES, records};
use serde_json::json;

#[test]
fn status_says_what_is_found_by_words_only_until_all_is_asked_for() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.write("rows.csv", records("rows.csv", 0..2000));
    assert_eq!(kindred.add().embedded, 101);
    kindred.append("rows.csv", records("rows.csv", 2000..2100));
    assert_eq!(kindred.sync().embedded, 0);

    let status = kindred.status();
    let (listed, total) = (&status["words_only"][0], count(&status["passages"]) - 1);
    assert_eq!((&status["words_only_files"], &status["problems"]), (&json!(1), &json!([])));
    assert_eq!(kindred.name(&listed["path"]), "rows.csv");
    assert_eq!((count(&listed["passages"]), count(&listed["total"])), (total - 100, total));
    assert_holds(&kindred.run(&["status"]).stdout, "kindred embed-all");
    assert_holds(text(&kindred.json(&["status", "documents/rows.csv"])["message"]), "by words only");

    assert_eq!(kindred.report(&["embed-all", "documents/rows.csv"]).embedded, total - 100);
    kindred.append("rows.csv", records("rows.csv", 2100..2200));
    assert!((1..20).contains(&kindred.sync().embedded));
    assert_eq!(kindred.status()["words_only"], json!([]));
    assert!(kindred.run(&["export"]).json_lines().iter().all(|passage| passage["vector"].is_array()));
    kindred.check();
}

#[test]
fn a_late_row_of_prose_is_embedded_and_a_search_says_what_is_not() {
    let kindred = Kindred::with_minilm();
    kindred.write("notes/bees.txt", BEES);
    let complaint = "9,Ada,My dog became very ill after eating the biscuits and we had to see the vet\r\n";
    kindred.write("rows.csv", records("rows.csv", 0..1500) + complaint + &records("rows.csv", 1500..1600));
    assert_eq!(kindred.add().embedded, 102);

    let results = kindred.search("pet got sick from food", &["--mode", "meaning"]);
    assert_holds(text(&results["results"][0]["passages"][0]["text"]), "the vet");
    assert_holds(text(&results["notice"]), "only partly searched by meaning");
    for flags in [&["--in", "documents/notes"], &["--mode", "words"]] {
        assert_eq!(kindred.search("queen", flags)["notice"], json!(null), "{flags:?}");
    }
}
