//! A document has one date, for its hit, for filters and for sorting.

use kindred_tests::Kindred;
use kindred_tests::answers::{count, list};
use serde_json::json;

/// 9 September 2001, and 14 November 2023.
const EARLY: u64 = 1_000_000_000;
const LATE: u64 = 1_700_000_000;

fn write_dated(kindred: &Kindred, name: &str, date: &str, text: &str) {
    kindred.write(name, format!("---\ndate: {date}\n---\n\n{text}"));
}

#[test]
fn filters_go_by_the_date_that_is_shown_and_modified_by_the_file_s() {
    let mut kindred = Kindred::with_tiny_model();
    kindred.set_env("TZ", "UTC");
    write_dated(&kindred, "old.md", "2019-03-04", "An old heron.");
    kindred.date("old.md", LATE);
    write_dated(&kindred, "new.md", "2025-06-01", "A new heron.");
    kindred.date("new.md", EARLY);
    kindred.write("plain.txt", "A heron with no date.");
    kindred.date("plain.txt", LATE);
    kindred.add();
    for (filter, wanted) in [
        ("before:2020", &["old.md"][..]),
        ("after:2019-03-04 before:2019-03-05", &["old.md"]),
        ("after:2023", &["new.md", "plain.txt"]),
        ("after:2024 after:2019", &["new.md"]),
        ("year:2023", &[]),
        ("modified:2023-11", &["old.md", "plain.txt"]),
        ("modified:..2001-09-09", &["new.md"]),
        ("-modified:2002..", &["new.md"]),
    ] {
        assert_eq!(kindred.matching(&format!("heron {filter}")), wanted, "{filter}");
    }
    assert_eq!(kindred.found("heron", &["--modified", "2001"]), ["new.md"]);
    let results = kindred.search("heron", &["--sort", "date"]);
    let dates = list(&results["results"]).iter().map(|hit| json!([hit["date"], hit["modified"], hit["year"]]));
    let wanted = [json!([1_748_736_000, EARLY, 2025]), json!([LATE, LATE, null]), json!([1_551_657_600, LATE, 2019])];
    assert_eq!(Vec::from_iter(dates), wanted);

    kindred.run(&["correct", "documents/plain.txt", "--date", "1999"]);
    assert_eq!(kindred.matching("heron after:1999 before:2000"), ["plain.txt"]);
    assert_eq!(kindred.found("type:txt,md", &[]), ["new.md", "old.md", "plain.txt"]);
}

#[test]
fn by_date_gives_the_newest_of_all_matches() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..320 {
        write_dated(&kindred, &format!("{number}.md"), "2020-01-01", &format!("Invoice {number}: invoice, invoice."));
    }
    for year in [2023, 2025, 2024] {
        let text =
            format!("In {year} we talked of the garden, the roof, the neighbours and, in passing, of an invoice.");
        write_dated(&kindred, &format!("{year}.md"), &format!("{year}-01-01"), &text);
    }
    kindred.add();
    for flags in [&["--mode", "words"][..], &["--mode", "hybrid"], &["--threads"]] {
        let results = kindred.search("invoice", &[flags, &["--sort", "date", "--limit", "3"]].concat());
        assert_eq!(kindred.names(&results), ["2025.md", "2024.md", "2023.md"], "{flags:?}");
        assert!(results["more"] == true && count(&results["word_matches"]) == 323);
    }
}

#[test]
fn by_date_the_newest_of_identical_files_is_the_hit() {
    let kindred = Kindred::with_tiny_model();
    for (name, text, date) in
        [("a.txt", "A heron.", EARLY), ("b.txt", "One heron.", LATE - 9), ("c.txt", "A heron.", LATE)]
    {
        kindred.write(name, text);
        kindred.date(name, date);
    }
    kindred.add();
    assert_eq!(kindred.found("heron", &["--sort", "date"]), ["c.txt", "b.txt"]);
}
