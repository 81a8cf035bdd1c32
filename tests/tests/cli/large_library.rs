//! A library large enough that its vectors are shortlisted before they are compared.

use kindred_tests::Kindred;
use kindred_tests::answers::{list, number};
use kindred_tests::containers::zip;

const BOXES: u64 = 8;
const NOTES_A_BOX: u64 = 2600;

/// Two words of random letters, so that no two notes have near vectors in the tiny model.
fn note(number: u64) -> String {
    let mut random = fastrand::Rng::with_seed(number);
    (0..11).map(|at| if at == 5 { ' ' } else { random.lowercase() }).collect()
}

#[track_caller]
fn assert_nearest_to_itself(kindred: &Kindred, number: u64, filter: &[&str]) {
    let results = kindred.search(&note(number), &[&["--mode", "meaning"], filter].concat());
    assert_eq!(results["results"][0]["passages"][0]["text"], note(number), "{filter:?}");
    assert_eq!(kindred.names(&results).len(), 10);
}

#[test]
fn the_nearest_passage_is_found_under_any_filter_and_after_changes() {
    let kindred = Kindred::with_tiny_model();
    for place in 0..BOXES {
        let numbers = place * NOTES_A_BOX..(place + 1) * NOTES_A_BOX;
        let notes: Vec<(String, String)> = numbers.map(|number| (format!("{number}.txt"), note(number))).collect();
        let entries: Vec<(&str, &[u8])> = notes.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
        kindred.write(format!("{}/{place}.zip", if place < BOXES / 2 { "early" } else { "late" }), zip(&entries));
    }
    assert_eq!(kindred.report(&["add", "documents/early", "documents/late"]).embedded, BOXES * NOTES_A_BOX);
    for filter in [&[][..], &["--in", "documents/early"], &["--in", "documents/early/0.zip"]] {
        assert_nearest_to_itself(&kindred, 7, filter);
    }
    assert!(kindred.found(&note(7), &["--in", "documents/late"]).iter().all(|name| name.starts_with("late/")));

    kindred.write("late/new.txt", note(1_000_000));
    kindred.sync();
    assert_nearest_to_itself(&kindred, 1_000_000, &[]);
    let exported = kindred.run(&["export"]).json_lines();
    assert!(exported.iter().all(|passage| {
        let length: f64 = list(&passage["vector"]).iter().map(|value| number(value).powi(2)).sum();
        (length - 1.0).abs() < 1e-5
    }));
    kindred.run(&["remove", "documents/early"]);
    assert_nearest_to_itself(&kindred, BOXES * NOTES_A_BOX - 1, &[]);
    kindred.check();
}
