//! Filters narrow the search before the best hits are chosen.

use kindred_tests::Kindred;
use kindred_tests::answers::list;
use kindred_tests::containers::zip;
use kindred_tests::texts::{BEES, paragraph};

/// Midnight at the start of 31 January 2020.
const DAY: u64 = 1_580_428_800;

#[test]
fn a_filter_finds_its_one_document_under_hundreds_of_better_ones() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..600 {
        kindred.write(format!("crowd/{number}.txt"), format!("heron heron {number}"));
    }
    kindred.write("old papers/faint.MD", format!("{} A heron.", paragraph(1)));
    kindred.date("old papers/faint.MD", DAY);
    kindred.add();
    assert!(!kindred.found("heron heron", &[]).contains(&"old papers/faint.MD".to_owned()));

    for mode in ["hybrid", "meaning", "words"] {
        for (typed, flags) in [
            ("type:md", &[][..]),
            ("in:\"old papers\"", &[]),
            ("before:2021", &[]),
            ("", &["--type", ".Md"]),
            ("", &["--in", "documents/old papers"]),
            ("", &["--in", "documents/old papers/faint.MD"]),
            ("", &["--before", "2020-02"]),
        ] {
            let found =
                kindred.found(&format!("heron heron {typed}"), &[flags, &["--mode", mode, "--limit", "3"]].concat());
            assert_eq!(found, ["old papers/faint.MD"], "{typed} {flags:?} by {mode}");
        }
    }
}

#[test]
fn a_day_starts_at_local_midnight() {
    let mut kindred = Kindred::with_tiny_model();
    for (name, date) in [("eve.txt", DAY - 1), ("day.txt", DAY)] {
        kindred.write(name, format!("A heron on the {name}"));
        kindred.date(name, date);
    }
    kindred.add();
    assert_eq!(kindred.matching("heron after:2020-01-31"), ["day.txt"]);
    assert_eq!(kindred.matching("heron before:2020-01-31"), ["eve.txt"]);
    assert_eq!(kindred.matching("heron before:2020/1/31"), ["eve.txt"]);
    kindred.set_env("TZ", "JST-9");
    assert_eq!(kindred.matching("heron after:2020-01-31"), ["day.txt", "eve.txt"]);
}

#[test]
fn filters_of_one_kind_widen_and_of_two_kinds_narrow() {
    let kindred = Kindred::with_tiny_model();
    for name in ["a/1.txt", "a/2.md", "a/3.csv", "b/4.txt"] {
        kindred.write(name, format!("heron,{name}"));
    }
    kindred.write("b/cut.pdf", "%PDF-1.4 and no more");
    kindred.add();
    assert_eq!(kindred.matching("heron type:md type:txt"), ["a/1.txt", "a/2.md", "b/4.txt"]);
    assert_eq!(kindred.matching("heron type:txt in:a"), ["a/1.txt"]);
    assert_eq!(kindred.matching("heron -type:txt"), ["a/2.md", "a/3.csv"]);
    assert_eq!(kindred.matching("heron NOT in:b -type:csv -from:ada"), ["a/1.txt", "a/2.md"]);
    assert!(kindred.found("heron type:pdf", &[]).is_empty());
    assert_eq!(kindred.search("heron in:nowhere", &[])["notice"], "No document passes the filters.");
    let unsearched = ["heron in:a", "heron in:b"].map(|query| kindred.search(query, &[])["unsearched"].clone());
    assert_eq!(unsearched, [0, 1]);
}

#[test]
fn a_filter_alone_lists_its_documents_newest_first() {
    let kindred = Kindred::with_tiny_model();
    for (name, date) in [("a.txt", DAY + 5), ("b.txt", DAY + 9), ("c.txt", DAY), ("d.md", DAY + 20)] {
        kindred.write(name, format!("This is {name}"));
        kindred.date(name, date);
    }
    kindred.add();
    assert_eq!(kindred.found("type:txt", &[]), ["b.txt", "a.txt", "c.txt"]);
}

#[test]
fn identical_files_are_one_hit_at_the_place_that_passes_the_filter() {
    let kindred = Kindred::with_tiny_model();
    for name in ["a/bees.txt", "b/bees.txt", "c/hive.txt"] {
        kindred.write(name, BEES);
    }
    assert_eq!(kindred.add().embedded, 1);
    let results = kindred.search("queen", &[]);
    let mut places = kindred.names(&results);
    assert_eq!(places.len(), 1);
    places.extend(list(&results["results"][0]["copies"]).iter().map(|path| kindred.name(path)));
    places.sort();
    assert_eq!(places, ["a/bees.txt", "b/bees.txt", "c/hive.txt"]);
    assert_eq!(kindred.found("queen in:b", &[]), ["b/bees.txt"]);
    assert_eq!(kindred.found("queen -in:a -in:b", &[]), ["c/hive.txt"]);
}

#[test]
fn case_and_accents_do_not_matter_in_a_folder_or_a_sender() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("Übung [1]/note.eml", "From: Inés Núñez <i@example.org>\r\nSubject: Heron\r\n\r\nA heron.\r\n");
    kindred.write("other/note.txt", "Another heron.");
    kindred.add();
    for filter in ["in:\"übung [1]\"", "in:\"UBUNG [1]\"", "from:nunez", "from:NÚÑEZ"] {
        assert_eq!(kindred.matching(&format!("heron {filter}")), ["Übung [1]/note.eml"], "{filter}");
    }
}

#[test]
fn in_takes_the_name_of_a_file_or_a_member() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("a/Lease 2024.txt", "A heron.");
    kindred.write("a/Old lease 2024.txt", "An old heron.");
    kindred.write("b/Re\u{301}sume\u{301}.txt", "A tame heron.");
    kindred.write("box.zip", zip(&[("inner/Pond.txt", b"A heron at the pond.")]));
    kindred.add();
    assert_eq!(kindred.matching("heron in:\"lease 2024.txt\""), ["a/Lease 2024.txt"]);
    assert_eq!(kindred.found("heron", &["--in", "a/Lease 2024.txt"]), ["a/Lease 2024.txt"]);
    assert_eq!(kindred.matching("heron in:résumé.txt"), ["b/Re\u{301}sume\u{301}.txt"]);
    assert_eq!(kindred.matching("heron in:pond.txt"), ["box.zip"]);
    assert_eq!(kindred.matching("heron -in:box.zip -in:b"), ["a/Lease 2024.txt", "a/Old lease 2024.txt"]);
    assert!(kindred.matching("heron in:2024.txt").is_empty());
}

#[test]
fn a_document_with_no_title_passes_by_the_name_that_its_hit_shows() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("tide/log.txt", "A heron.");
    kindred.write("Tide notes.txt", "An old heron.");
    kindred.write("tide.md", "---\ntitle: Dunes\n---\nA tame heron.");
    kindred.add();
    assert_eq!(kindred.matching("heron title:tide"), ["Tide notes.txt"]);
}
