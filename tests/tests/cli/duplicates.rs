//! `duplicates`: copies and versions, but not documents that share a topic or a template.

use kindred_tests::Kindred;
use kindred_tests::answers::{list, text};
use kindred_tests::containers::zip;
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, prose};

/// Each group as its names, newest first, and whether they are identical.
fn groups(kindred: &Kindred) -> Vec<(Vec<String>, bool)> {
    let answer = kindred.json(&["duplicates"]);
    let mut groups: Vec<(Vec<String>, bool)> = list(&answer["groups"])
        .iter()
        .map(|group| {
            (list(&group["paths"]).iter().map(|path| kindred.name(path)).collect(), group["identical"] == true)
        })
        .collect();
    groups.sort();
    groups
}

fn group(names: &[&str], identical: bool) -> (Vec<String>, bool) {
    (names.iter().map(|&name| name.to_owned()).collect(), identical)
}

/// Writes documents, each older than the one before.
fn write_newest_first(kindred: &Kindred, documents: &[(&str, Vec<u8>)]) {
    for ((name, content), age) in documents.iter().zip(0..) {
        kindred.write(name, content);
        kindred.date(name, 1_000_000_000 - age);
    }
}

#[test]
fn copies_and_versions_across_formats_are_grouped_newest_first() {
    let kindred = Kindred::with_minilm();
    kindred.write(kindred.path("lease.pdf"), fixture("lease.pdf"));
    let lease = kindred.json(&["read", "lease.pdf"]);
    let page: String = list(&lease["parts"]).iter().map(|part| format!("<p>{}</p>", text(&part["text"]))).collect();
    write_newest_first(
        &kindred,
        &[
            ("bees again.txt", BEES.into()),
            ("bees.txt", BEES.into()),
            ("final.md", format!("{}\n\nApproved on Friday.", prose(0..6).replacen("The", "That", 3)).into()),
            ("draft.txt", prose(0..6).into()),
            ("same topic.txt", prose(6..12).into()),
            ("lease.html", page.into()),
            ("lease.pdf", fixture("lease.pdf")),
            ("blank.txt", Vec::new()),
            ("blank too.txt", Vec::new()),
        ],
    );
    kindred.add();
    let expected = [
        group(&["bees again.txt", "bees.txt"], true),
        group(&["final.md", "draft.txt"], false),
        group(&["lease.html", "lease.pdf"], false),
    ];
    assert_eq!(groups(&kindred), expected);

    kindred.write("final.md", prose(20..26));
    kindred.sync();
    assert_eq!(groups(&kindred), [expected[0].clone(), expected[2].clone()]);
}

#[test]
fn letters_on_one_template_and_an_excerpt_are_no_duplicates() {
    let kindred = Kindred::with_minilm();
    for letter in 0..6 {
        let own = prose(100 + letter * 2..102 + letter * 2);
        kindred.write(format!("letter-{letter}.txt"), format!("{}\n\n{own}\n\n{}", prose([50]), prose([51])));
    }
    kindred.write("report.txt", prose(0..12));
    kindred.write("excerpt.txt", prose(3..5));
    kindred.add();
    assert_eq!(groups(&kindred), []);
}

#[test]
fn a_document_inside_an_archive_is_grouped_with_its_unpacked_copy() {
    let kindred = Kindred::with_minilm();
    let report = prose(0..4);
    write_newest_first(
        &kindred,
        &[("report.txt", report.clone().into()), ("old.zip", zip(&[("report.txt", report.as_bytes())]))],
    );
    kindred.add();
    let names: Vec<Vec<String>> = groups(&kindred).into_iter().map(|(names, _)| names).collect();
    assert_eq!(names, [["report.txt", "old.zip"]]);
}

#[test]
fn leases_from_one_template_are_alike_with_no_newest() {
    let tenants = ["Ada Byron", "Tomas Berg", "Ines Moreau", "Ravi Anand", "Noor Haddad", "Jon Lind", "Mei Tanaka"];
    for count in [3, 7] {
        let kindred = Kindred::with_tiny_model();
        let lease = |at: usize| {
            let terms = format!("{} rents flat {} for {} euros a month.", tenants[at], at + 11, 900 + 35 * at);
            format!("{terms}\n\n{}\n\nSigned by {}.", prose(0..3), tenants[at])
        };
        (0..count).for_each(|at| drop(kindred.write(format!("{at}.txt"), lease(at))));
        kindred.write("1 final.txt", lease(1).replace("935", "950") + " Approved.");
        kindred.add();

        let answer = kindred.json(&["duplicates"]);
        let [alike, versions] = list(&answer["groups"]) else { panic!("{answer}") };
        assert!(alike["alike"] == true && list(&alike["files"]).iter().all(|file| file["newest"] == false));
        assert_eq!(list(&alike["files"]).len(), count + 1);
        let mut names = Vec::from_iter(list(&versions["paths"]).iter().map(|path| kindred.name(path)));
        names.sort();
        assert!(versions["alike"] == false && names == ["1 final.txt", "1.txt"], "{versions}");
    }
}
