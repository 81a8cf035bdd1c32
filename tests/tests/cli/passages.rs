//! Which passage of a long document is shown first, and what a search says of its scores.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, number, text};
use kindred_tests::models::{CROSS_ENCODER, E5};
use kindred_tests::places::project_file;
use kindred_tests::texts::{ASKS_SOUP, paragraph, prose};
use serde_json::Value;

fn with_long_documents() -> Kindred {
    let kindred = Kindred::with_minilm();
    kindred.install(CROSS_ENCODER);
    for file in project_file("tests/ranking/documents").read_dir().unwrap().flatten() {
        kindred.write(file.file_name(), std::fs::read(file.path()).unwrap());
    }
    kindred.add();
    kindred
}

fn first_passage(results: &Value) -> &str {
    text(&results["results"][0]["passages"][0]["text"])
}

#[test]
fn the_first_passage_answers() {
    let kindred = with_long_documents();
    for (query, answer) in [
        // The name picks the document, and the rest the place.
        ("how many people work at halvorn", "2,340 staff"),
        // One line of a diary beats the short files that are vaguely near.
        ("kitten", "young cat"),
        ("mortgage", "lend us the money"),
        // The phrase goes before what the other words mean.
        ("\"quiet enjoyment\" loud music and television at night", "quiet enjoyment"),
        ("what does the contract say about paying back DP-88213 when the keys are handed back", "DP-88213"),
    ] {
        assert_holds(first_passage(&kindred.search(query, &[])), answer);
    }
}

#[test]
fn short_files_that_are_less_near_do_not_lift_each_other_past_a_line_of_a_long_one() {
    let kindred = with_long_documents();
    for number in 0..60 {
        kindred.write(format!("{number}.txt"), paragraph(number));
    }
    kindred.write("puppy.txt", "Puppies need a basket, a bowl and a lead.");
    kindred.write("dog.txt", "A puppy should have a lead, a bowl and a warm basket.");
    kindred.sync();
    assert_holds(first_passage(&kindred.search("kitten", &["--no-rerank"])), "young cat");
}

#[test]
fn a_misspelt_word_is_searched_as_its_correction_only_in_hybrid_mode_and_outside_quotes() {
    let kindred = with_long_documents();
    let corrected = kindred.search("Wrenfeild", &[]);
    assert_holds(first_passage(&corrected), "Wrenfield");
    assert_eq!((text(&corrected["corrected"]), &corrected["word_matches"]), ("wrenfield", &0.into()));
    for (query, flags) in [("Wrenfeild", &["--mode", "words"][..]), ("\"Tobias Wrenfeild\"", &[])] {
        let suggested = kindred.search(query, flags);
        assert_holds(text(&suggested["suggestion"]), "wrenfield");
        assert!(list(&suggested["results"]).is_empty() && suggested["corrected"].is_null(), "{suggested}");
    }
}

#[test]
fn explain_gives_parts_that_sum_to_the_score_and_noise_reorders_nothing() {
    let kindred = with_long_documents();
    let hit = &kindred.search("who examined the accounts", &["--explain", "--passages", "1"])["results"][0];
    let explanation = &hit["passages"][0]["explanation"];
    let part = |name: &str| number(&explanation[name]);
    let sum: f64 = explanation["features"].as_object().unwrap().keys().map(|name| part(name)).sum();
    assert!((sum - number(&hit["score"])).abs() < 1e-4, "{hit}");
    assert!(["words", "meaning", "reranker"].iter().all(|name| part(name) > 0.0), "{hit}");

    let absent = "quantum chromodynamics lattice";
    assert_eq!(kindred.search(absent, &[])["results"], kindred.search(absent, &["--no-rerank"])["results"]);
}

#[test]
fn a_row_far_down_a_table_is_shown_under_its_header() {
    let kindred = Kindred::with_tiny_model();
    let rows: String =
        (0..400).map(|row| format!("Field {row},{}\n", if row == 333 { "spelt" } else { "rye" })).collect();
    kindred.write("crops.csv", format!("Place,Crop\n{rows}"));
    kindred.add();
    let found = kindred.search("spelt", &["--mode", "words"]);
    assert!(first_passage(&found).starts_with("Place\tCrop\nField "), "{found}");
    assert_holds(first_passage(&found), "Field 333\tspelt");
}

#[test]
fn hits_are_weak_by_the_same_measure_whatever_a_models_range_of_cosines() {
    let (wide, narrow) = (Kindred::with_notes(), Kindred::with_notes());
    narrow.install(E5);
    narrow.run(&["model", "use", E5]);
    for kindred in [wide, narrow] {
        let weak =
            |query| Vec::from_iter(list(&kindred.search(query, &[])["results"]).iter().map(|hit| hit["weak"] == true));
        assert_eq!(weak(ASKS_SOUP), [false, true, true, true, true]);
        assert_eq!(weak("medieval falconry gloves"), [true; 5]);
    }
}

#[test]
fn a_language_that_the_model_cannot_read_is_named() {
    let kindred = Kindred::with_notes();
    kindred.write(
        "heizung.txt",
        "Der Monteur kommt am Donnerstag, um die Heizung zu warten und den alten Brenner auszutauschen.",
    );
    kindred.sync();
    let results = kindred.search("when does somebody service the furnace", &[]);
    assert_eq!(results["results"][0]["weak"], true, "{results}");
    assert_holds(text(&results["notice"]), "cannot read German");
    assert!(kindred.search("beekeeper", &[])["notice"].is_null());
}

#[test]
fn similar_is_not_won_by_a_shared_signature() {
    let kindred = Kindred::with_minilm();
    let signature = "This message is confidential and meant only for the person to whom it is addressed.\n\n\
        If you have received it in error, please tell the sender and delete it from your system.\n\nOkafor and Lind, solicitors";
    for (name, own) in (0..6).map(|number| (number, prose([number]))) {
        kindred.write(format!("{name}.txt"), format!("{}\n\n{signature}", own.split('.').next().unwrap()));
    }
    kindred.write("letter.txt", format!("We paddled the kayak down the river.\n\n{signature}"));
    kindred.write("canoe.txt", "Notes on canoeing: how to steer a small boat through rapids.");
    kindred.add();
    assert_eq!(kindred.names(&kindred.json(&["similar", "documents/letter.txt"]))[0], "canoe.txt");
}

#[test]
fn as_many_passages_as_are_asked_for_hold_the_words() {
    let kindred = Kindred::with_minilm();
    let days = (0..30).map(|day| format!("# Day {day}\n\nA heron came. {}\n\n", paragraph(day)));
    kindred.write("diary.md", days.collect::<String>() + "# Last\n\nA grey heron, a grey heron, a grey heron.");
    kindred.add();
    let passages = |flags: &[&str]| list(&kindred.search("grey heron", flags)["results"][0]["passages"]).len();
    assert!(passages(&[]) <= 5);
    for mode in ["hybrid", "words"] {
        assert_eq!(["12", "100"].map(|most| passages(&["--mode", mode, "--passages", most])), [12, 31], "{mode}");
    }
}

#[test]
fn asking_for_more_passages_or_fewer_changes_no_order() {
    let kindred = with_long_documents();
    for query in ["who pays for repairs", "the machine makes a noise", "profit and the dividend", "rain"] {
        let firsts = |count: &str| {
            let results = kindred.search(query, &["--passages", count]);
            Vec::from_iter(list(&results["results"]).iter().map(|hit| hit["passages"][0]["text"].clone()))
        };
        assert!(firsts("1") == firsts("5") && firsts("5") == firsts("40"), "{query}");
    }
}

#[test]
fn real_matches_end_where_the_merely_nearest_begin() {
    let results = with_long_documents().search("Wrenfield", &[]);
    let matches = Vec::from_iter(list(&results["results"]).iter().map(|hit| hit["is_match"] == true));
    let holders = number(&results["word_matches"]) as usize;
    assert_eq!(matches, Vec::from_iter((0..10).map(|at| at < holders)));
}
