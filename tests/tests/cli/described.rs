//! A document is found by who wrote it and when, with no operator.

use kindred_tests::Kindred;
use kindred_tests::answers::list;
use kindred_tests::assistant::Assistant;
use kindred_tests::server::Server;
use kindred_tests::texts::{BEES, SOUP};
use serde_json::json;

#[test]
fn authors_years_aliases_and_corrections_find_their_document() {
    let kindred = Kindred::with_minilm();
    let note = |front: &str, text: &str| format!("---\n{front}\n---\n\n{text}\n");
    kindred.write("early.md", note("authors: [Xin Lu, Mei Kan]\ndate: 2019-03-04\naliases: [Ebb almanac]", BEES));
    kindred.write("late.md", note("authors: [Xin Lu, Mei Kan]\ndate: 2023-10-01", SOUP));
    kindred.write("cites.md", "Lu and Kan 2023 disagree with Lu and Kan 2019, and Lu and Kan have not said why.");
    kindred.write("joint.md", note("authors: [Bo Pan, Xin Lu, Mei Kan]\ndate: 2023-02-01", "After Lu and Kan, 2023."));
    kindred.write("preprint.md", note("author: Zoe Jin\ndate: 2024-01-17\narxiv: 2312.04350", "Causes and effects."));
    kindred.write("budget.txt", "Jin has the budget for 2023.");
    kindred.write("plain.txt", "The ferry leaves at noon.");
    kindred.add();
    for (query, wanted) in [
        ("Lu and Kan 2023", "late.md"),
        ("Pan 2023", "joint.md"),
        ("Jin (2023)", "preprint.md"),
        ("lu et al. 2019", "early.md"),
        ("ebb almanac", "early.md"),
    ] {
        assert_eq!(kindred.found(query, &[])[0], wanted, "{query}");
    }
    assert!(list(&kindred.search("Okonkwo", &["--mode", "words"])["results"]).is_empty());
    kindred.run(&["correct", "documents/plain.txt", "--author", "Ada Okonkwo"]);
    assert_eq!(kindred.matching("Okonkwo"), ["plain.txt"]);
}

#[test]
fn details_filter_and_sort_alike_in_every_program() {
    let kindred = Kindred::with_tiny_model();
    kindred.write(
        "tide.md",
        "---\ntitle: Tide tables\nauthor: Inès Moreau\ndate: 2019-03-04\ntags: [coast/north]\n---\nA harbour.",
    );
    kindred.write(
        "dune.md",
        "---\nauthors: [Tomas Berg, Inès Moreau]\ndate: 2023-10-01\ntags: coastal\n---\nThe harbour.",
    );
    kindred.write(
        "mail.eml",
        "From: bo@example.org\nTo: Ada <ada@example.org>\nDate: Fri, 1 Jan 2021 12:00:00 +0000\n\nHarbour dues.",
    );
    kindred.add();
    for (filter, wanted) in [
        ("author:ines", &["dune.md", "tide.md"][..]),
        ("author:\"Berg, Tomas\"", &["dune.md"]),
        ("author:moreau -author:berg", &["tide.md"]),
        ("tag:#Coast", &["tide.md"]),
        ("title:tide", &["tide.md"]),
        ("year:2020..2024", &["dune.md", "mail.eml"]),
        ("(year:2019 OR to:ada)", &["mail.eml", "tide.md"]),
    ] {
        assert_eq!(kindred.matching(&format!("harbour {filter}")), wanted, "{filter}");
    }
    assert_eq!(kindred.found("harbour", &["--sort", "date"]), ["dune.md", "mail.eml", "tide.md"]);
    let server = Server::start(&kindred);
    assert_eq!(
        kindred.names(&server.ask("/v1/search", &json!({ "query": "harbour", "author": "moreau", "year": 2019 }))),
        ["tide.md"]
    );
    assert_eq!(server.post("/v1/search", &json!({ "query": "harbour", "year": "soon" })).0, 400);

    let request = json!({ "query": "harbour", "author": "moreau", "year": "2019..", "sort": "date" });
    let flags = ["--author", "moreau", "--year", "2019.."];
    let mut exported = kindred.run(&[&["export"], &flags[..]].concat()).json_lines();
    exported.dedup_by_key(|line| line["path"].clone());
    exported.sort_by_key(|line| line["path"].to_string());
    for answer in [
        kindred.search("harbour", &[&flags[..], &["--sort", "date"]].concat()),
        server.ask("/v1/search", &request),
        Assistant::connect(&mut kindred.command(&["mcp"])).call("search", request.clone()).unwrap(),
        json!({ "results": exported }),
    ] {
        assert_eq!(kindred.names(&answer), ["dune.md", "tide.md"]);
        let fields = ["title", "authors", "year", "own_date", "tags"].map(|name| &answer["results"][1][name]);
        assert_eq!(json!(fields), json!(["Tide tables", ["Inès Moreau"], 2019, "2019-03-04", ["coast/north"]]));
    }
    kindred.fails(&["export", "--year", "soon"], "usage");
}

#[test]
fn a_list_is_sorted_by_own_dates_however_long_it_is() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..120 {
        kindred.write(format!("{number}.md"), format!("---\ndate: {}-01-01\n---\nEntry {number}.", 2020 - number));
        kindred.date(format!("{number}.md"), 1_000_000_000 + number);
    }
    kindred.add();
    let results = kindred.search("type:md", &["--sort", "date", "--limit", "2"]);
    assert_eq!((kindred.names(&results), &results["listed"]), (vec!["0.md".into(), "1.md".into()], &json!(120)));
}
