//! The first five minutes: add, search, look, remove, and what a mistake looks like.

use kindred_tests::Kindred;
use kindred_tests::answers::{Report, assert_holds, count, list, number, text};
use kindred_tests::places::fixture;
use kindred_tests::texts::{ASKS_BICYCLE, ASKS_COMET, ASKS_SOUP, BICYCLE, prose};

#[test]
fn notes_are_added_found_by_meaning_and_removed() {
    let kindred = Kindred::with_minilm();
    kindred.write_notes();
    assert_eq!(kindred.add(), Report { indexed: 5, embedded: 5, ..Report::default() });

    let status = kindred.status();
    assert_eq!(["documents", "passages", "pending"].map(|field| count(&status[field])), [5, 5, 0]);
    assert_eq!(status["model"], "all-MiniLM-L6-v2");
    for (query, name) in [(ASKS_BICYCLE, "bicycle.txt"), (ASKS_SOUP, "soup.md"), (ASKS_COMET, "comet.md")] {
        assert_eq!(kindred.found(query, &[])[0], name);
    }

    assert_eq!(kindred.report(&["remove", "documents"]).removed, 5);
    assert!(kindred.found(ASKS_BICYCLE, &[]).is_empty());
    assert_eq!(std::fs::read_to_string(kindred.document("bicycle.txt")).unwrap(), BICYCLE);
}

#[test]
fn hits_come_best_first_and_up_to_the_limit() {
    let kindred = Kindred::with_notes();
    let results = kindred.search("bicycle chain", &["--limit", "3"]);
    let scores: Vec<f64> = list(&results["results"]).iter().map(|hit| number(&hit["score"])).collect();
    assert!(scores.len() == 3 && scores.is_sorted_by(|a, b| a >= b), "{scores:?}");
    assert_eq!(results["more"], true);
    assert_eq!(results["results"][0]["passages"][0]["text"], BICYCLE);
    assert_eq!(kindred.search("bicycle chain", &["--limit", "5"])["more"], false);
    assert_eq!(kindred.found("bicycle chain", &["--limit", "4294967295"]).len(), 5);
    assert!(kindred.found("bicycle chain", &["--limit", "0"]).is_empty());
}

#[test]
fn a_hit_in_a_pdf_has_its_title_and_page() {
    let kindred = Kindred::with_minilm();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    for (query, page, passage) in
        [("how do I cancel the contract", 2, "terminate"), ("may I keep a puppy", 3, "small dog")]
    {
        let hit = &kindred.search(query, &[])["results"][0];
        assert_eq!(hit["title"], "Residential Lease Agreement");
        assert_eq!(hit["passages"][0]["page"], page, "{query}");
        assert_holds(text(&hit["passages"][0]["text"]), passage);
    }
    assert_holds(&kindred.run(&["search", "registered", "post"]).stdout, "p. 2");
}

#[test]
fn the_end_of_a_long_document_is_found() {
    let kindred = Kindred::with_minilm();
    kindred.write("diary.md", format!("{}\n\n# Sunday\n\n{BICYCLE}", prose(0..30)));
    kindred.add();
    let results = kindred.search(ASKS_BICYCLE, &["--mode", "meaning"]);
    assert_eq!(kindred.names(&results), ["diary.md"]);
    assert_holds(text(&results["results"][0]["passages"][0]["text"]), BICYCLE);
}

#[test]
fn read_prints_a_file_with_no_library_or_model() {
    let kindred = Kindred::without_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    let read = kindred.json(&["read", "documents/lease.pdf"]);
    let part = list(&read["parts"]).iter().find(|part| text(&part["text"]).contains("sixty days")).unwrap();
    assert_eq!((text(&read["title"]), count(&part["page"])), ("Residential Lease Agreement", 2));
    assert_holds(&kindred.run(&["read", "documents/lease.pdf"]).stdout, "[page 3]");
    assert!(!kindred.library().exists());
}

#[test]
fn an_empty_library_answers_with_nothing() {
    let kindred = Kindred::without_model();
    for mode in ["hybrid", "meaning", "words"] {
        assert!(kindred.found("anything", &["--mode", mode]).is_empty());
    }
    assert_eq!(kindred.sync(), Report::default());
    assert_eq!(kindred.status()["documents"], 0);
}

#[test]
fn wrong_usage_exits_with_2() {
    let kindred = Kindred::without_model();
    for args in [
        &["frobnicate"][..],
        &["add"],
        &["search"],
        &["search", "x", "--mode", "psychic"],
        &["search", "x", "--limit", "many"],
        &["search", "x", "--after", "yesterday"],
        &["settings", "colour=green"],
        &["settings", "limits.seconds=0"],
    ] {
        kindred.fails(args, "usage");
        let plain = kindred.feed(args, "");
        assert_eq!((plain.status, plain.stdout.as_str()), (Some(2), ""), "{args:?}");
    }
}

#[test]
fn a_path_that_is_wrong_is_named_and_nothing_is_added() {
    let kindred = Kindred::without_model();
    assert_holds(&kindred.fails(&["add", "documents", "papres"], "not-found"), "papres");
    assert!(list(&kindred.status()["sources"]).is_empty());
    assert_holds(&kindred.fails(&["remove", "documents"], "not-found"), "is not a source");
    assert_holds(&kindred.fails(&["read", "papres.txt"], "unreadable"), "papres.txt");
}

#[test]
fn json_may_stand_anywhere_on_the_line() {
    let kindred = Kindred::without_model();
    let first = kindred.run(&["--json", "search", "heron"]).json();
    assert_eq!(kindred.run(&["search", "--json", "heron"]).json(), first);
    assert_eq!(kindred.run(&["search", "heron", "--json"]).json(), first);
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_flag_overrules_the_variable_and_that_the_data_folder() {
    let kindred = Kindred::without_model();
    assert_eq!(kindred.name(&kindred.status()["library"]), "library/library.db");
    assert_eq!(kindred.name(&kindred.json(&["status", "--library", "other.db"])["library"]), "other.db");
    let default = kindred.shell(r#"unset KINDRED_LIBRARY; "$0" --json status"#).ok().json();
    assert_eq!(kindred.name(&default["library"]), "home/data/kindred/library.db");
}

#[test]
fn settings_are_kept_and_a_wrong_one_changes_none() {
    let kindred = Kindred::without_model();
    kindred.run(&["settings", "limits.seconds=300", "ocr_languages=eng,deu"]);
    kindred.fails(&["settings", "limits.seconds=7", "theme=plaid"], "usage");
    let shown = kindred.run(&["settings"]).stdout;
    assert_holds(&shown, "limits.seconds=300");
    assert_holds(&shown, "ocr_languages=eng,deu");
}

#[test]
#[cfg(unix)]
fn a_document_cannot_steer_the_terminal() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("\x1b[2J.txt", "The heron \x1b[31mstood\x07 still.");
    kindred.write("\x1b[2J.pdf", "%PDF-1.4 and no more");
    kindred.add();
    for (args, expected) in
        [(&["search", "heron"][..], "heron"), (&["status"], "damaged"), (&["read", "documents/\x1b[2J.txt"], "heron")]
    {
        let shown = kindred.run(args).stdout;
        assert_holds(&shown, expected);
        assert!(!shown.contains('\x1b'), "{shown:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_reader_that_leaves_early_is_no_error() {
    let kindred = Kindred::without_model();
    kindred.write("long.txt", prose(0..1000));
    let run = kindred.shell(r#"{ "$0" read documents/long.txt; echo "exit $?" >&2; } | head -n 1"#);
    assert_eq!(run.stderr, "exit 0\n");
}
