//! Paths that every system allows.

use std::fs;

use kindred_tests::Kindred;
use kindred_tests::answers::{Report, assert_lacks};
use kindred_tests::bert::{Family, TinyBert};
use kindred_tests::places::fixture;
use kindred_tests::texts::BEES;

#[test]
fn accents_spaces_and_other_scripts_serve_for_documents_the_library_and_models() {
    let mut kindred = Kindred::without_model();
    kindred.set_env("KINDRED_LIBRARY", kindred.path("Bibliothèque 東京/ma #1 100%.db"));
    kindred.set_env("KINDRED_MODELS", kindred.path("Модели é"));
    TinyBert::new(Family::Bert, 1).save(&kindred.path("tiny"));
    kindred.write("Café & co/🐝 מכתב 東京.txt", BEES);
    kindred.write("Café & co/Miete ö.pdf", fixture("lease.pdf"));
    let report = kindred.report(&["add", "documents/Café & co", "--model", "./tiny"]);
    assert!(report.indexed == 2 && report.embedded > 1 && report.problems == 0, "{report:?}");
    assert_eq!(kindred.matching("queen"), ["Café & co/🐝 מכתב 東京.txt"]);
    assert_eq!(kindred.matching("\"sixty days\""), ["Café & co/Miete ö.pdf"]);
    assert_eq!(kindred.sync(), Report { unchanged: 2, ..Report::default() });
}

#[test]
fn paths_of_over_260_characters_are_read_and_shown_plainly() {
    let mut kindred = Kindred::with_minilm();
    let deep = ["a folder with a long name, as a firm would give it"; 6].join("/");
    kindred.set_env("KINDRED_LIBRARY", kindred.path(format!("{deep}/library.db")));
    kindred.write(format!("{deep}/bees.txt"), BEES);
    kindred.write(format!("{deep}/lease.pdf"), fixture("lease.pdf"));
    assert_eq!(kindred.add().indexed, 2);
    assert_eq!(kindred.found("beekeeper", &["--in", &format!("documents/{deep}")])[0], format!("{deep}/bees.txt"));
    assert_lacks(&kindred.run(&["status"]).stdout, r"\\?\");

    fs::remove_file(kindred.document(format!("{deep}/bees.txt"))).unwrap();
    assert_eq!(kindred.sync(), Report { unchanged: 1, removed: 1, ..Report::default() });
    kindred.check();
}

#[test]
fn a_name_whose_letter_case_changes_embeds_nothing() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("garden/bees.txt", BEES);
    kindred.add();
    // In two steps, since Wine ignores a rename that changes only the case.
    for (old, new) in [("garden/bees.txt", "garden/Bees.TXT"), ("garden", "Garden")] {
        fs::rename(kindred.document(old), kindred.document("between")).unwrap();
        fs::rename(kindred.document("between"), kindred.document(new)).unwrap();
    }
    assert_eq!(kindred.sync().embedded, 0);
    assert_eq!(kindred.matching("queen"), ["Garden/Bees.TXT"]);
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn a_path_in_other_letter_case_names_the_same_source() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("Garden/bees.txt", BEES);
    kindred.write("Garden/draft.LOG", "The queen is marked.");
    kindred.run(&["add", "documents/Garden", "DOCUMENTS/garden"]);
    assert_eq!(kindred.status()["sources"].as_array().unwrap().len(), 1);
    kindred.run(&["exclude", "documents/garden", "--patterns", "*.log"]);
    assert_eq!(kindred.found("queen", &["--in", "Documents/GARDEN"]), ["Garden/bees.txt"]);
    assert_eq!(kindred.report(&["remove", "documents/GARDEN"]).removed, 1);
}

#[test]
fn a_folder_is_not_mistaken_for_one_whose_name_starts_the_same() {
    let kindred = Kindred::with_tiny_model();
    for folder in ["a_b", "a_b c", "a_b2", "axb"] {
        kindred.write(format!("{folder}/note.txt"), format!("A heron in {folder}."));
        kindred.run(&["add", &format!("documents/{folder}")]);
    }
    assert_eq!(kindred.found("heron", &["--in", "documents/a_b"]), ["a_b/note.txt"]);
    assert_eq!(kindred.matching("heron in:a_b"), ["a_b/note.txt"]);
    kindred.run(&["remove", "documents/a_b"]);
    assert_eq!(kindred.matching("heron"), ["a_b c/note.txt", "a_b2/note.txt", "axb/note.txt"]);
}
