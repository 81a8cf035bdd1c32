//! `export` hands over all that another engine needs.

use std::collections::HashSet;

use kindred_tests::Kindred;
use kindred_tests::answers::{count, list, text};
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, prose};
use kindred_tests::vectors::{assert_near, vector};

#[test]
fn every_passage_is_exported_with_its_place_and_its_own_vector() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("book.txt", prose(0..300));
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.write("bees.txt", BEES);
    kindred.write("copy.txt", BEES);
    kindred.add();

    let lines = kindred.run(&["export"]).json_lines();
    assert_eq!(kindred.status()["passages"], lines.len());
    assert_eq!(lines.iter().map(|line| count(&line["id"])).collect::<HashSet<u64>>().len(), lines.len());
    let holding = |part: &str| lines.iter().find(|line| text(&line["text"]).contains(part)).unwrap();
    assert_eq!(
        (kindred.name(&holding("boiler")["path"]).as_str(), count(&holding("boiler")["page"])),
        ("lease.pdf", 3)
    );
    let bees = holding(BEES);
    assert_eq!((text(&bees["model"]), list(&bees["copies"]).len()), ("tiny", 1));
    let embedded = kindred.lines(&["embed", "--model", "./tiny"], &[BEES]);
    assert_near(&bees["vector"], &vector(&embedded[0]["embedding"]), 0.9999, BEES);
}

#[test]
#[cfg(target_os = "linux")]
fn an_export_ends_quietly_with_its_reader_and_fails_on_a_full_disk() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("book.txt", prose(0..300));
    kindred.add();
    assert_eq!(kindred.shell(r#"{ "$0" export; echo "exit $?" >&2; } | head -n 1"#).stderr, "exit 0\n");
    assert_eq!(kindred.shell(r#""$0" export >/dev/full"#).status, Some(1));
}
