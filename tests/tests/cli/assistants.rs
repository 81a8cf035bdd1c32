//! `mcp`: an assistant searches and reads the library, and nothing outside it.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, assert_lacks, list, text};
use kindred_tests::assistant::Assistant;
use kindred_tests::containers::zip;
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, SOUP, paragraph, prose};
use serde_json::{Value, json};

fn joined(read: &Value) -> String {
    list(&read["passages"]).iter().map(|passage| format!("{}\n\n", text(&passage["text"]))).collect()
}

#[test]
fn an_assistant_finds_a_passage_and_reads_its_page() {
    let kindred = Kindred::with_notes();
    let lease = kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.sync();
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    let listed = assistant.request("tools/list", json!({}));
    let tools = list(&listed["result"]["tools"]);
    let mut names: Vec<&str> = tools.iter().map(|tool| text(&tool["name"])).collect();
    names.sort();
    assert_eq!(names, ["read", "search", "similar", "status", "table"]);
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));

    let found = assistant.call("search", json!({ "query": "may I keep a puppy", "type": "pdf" })).unwrap();
    assert_eq!(kindred.names(&found), ["lease.pdf"]);
    assert_eq!(found["results"][0]["passages"][0]["page"], 3);
    let page = joined(&assistant.call("read", json!({ "path": lease, "page": 3 })).unwrap());
    assert_holds(&page, "small dog");
    assert_lacks(&page, "sixty days");
    assert!(assistant.call("read", json!({ "path": lease, "page": 4 })).is_err());

    assert_eq!(kindred.names(&assistant.call("similar", json!({ "path": lease })).unwrap())[0], "invoice.txt");
    assert!(!assistant.call("status", json!({})).unwrap()["last_synced"].is_null());
    assistant.leave().ok();
}

#[test]
fn a_long_document_is_read_in_stretches_or_by_line() {
    let kindred = Kindred::with_tiny_model();
    let book = kindred.write("book.txt", prose(0..150));
    kindred.add();
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    let (mut stretches, mut next) = (Vec::new(), json!(0));
    while !next.is_null() {
        let read = assistant.call("read", json!({ "path": book, "next": next })).unwrap();
        stretches.push(joined(&read));
        next = read["next"].clone();
    }
    assert!(stretches.len() > 1);
    assert!(stretches.concat().split_whitespace().eq(prose(0..150).split_whitespace()));

    let lines = joined(&assistant.call("read", json!({ "path": book, "line": 101, "last_line": 101 })).unwrap());
    assert_holds(&lines, &paragraph(50));
    assert_lacks(&lines, &paragraph(55));
}

#[test]
fn nothing_outside_the_library_is_read() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    let hidden = kindred.write(".hidden.txt", SOUP);
    let private = kindred.write(kindred.path("private.txt"), SOUP);
    kindred.add();
    let unseen = kindred.write("unseen.txt", SOUP);
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    for path in [private, kindred.document("../private.txt"), hidden, unseen, kindred.library()] {
        for tool in ["read", "similar"] {
            assert_lacks(&assistant.call(tool, json!({ "path": path })).unwrap_err(), "leeks");
        }
    }
}

#[test]
fn a_confined_assistant_learns_nothing_of_the_other_sources() {
    let kindred = Kindred::with_tiny_model();
    let bees = kindred.write("open/bees.txt", BEES);
    kindred.write("private/bees.txt", BEES);
    let soup = kindred.write("private/soup.md", SOUP);
    kindred.write("private/cut.pdf", "%PDF-1.4 and no more");
    kindred.run(&["add", "documents/private", "documents/open"]);
    kindred.fails(&["mcp", "--source", "home"], "not-found");
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp", "--source", "documents/open"]));

    assert!(assistant.call("read", json!({ "path": soup })).is_err());
    let mut inside =
        |folder: &str| assistant.call("search", json!({ "query": "leeks", "in": kindred.document(folder) }));
    assert_eq!(inside("private"), inside("nowhere"));
    assert_eq!(kindred.names(&assistant.call("search", json!({ "query": "queen" })).unwrap()), ["open/bees.txt"]);
    for (tool, arguments) in [
        ("status", json!({})),
        ("similar", json!({ "path": bees })),
        ("search", json!({ "query": "queen leeks" })),
        ("search", json!({ "query": "queen leeks", "in": kindred.path("documents") })),
        ("search", json!({ "query": "queen leeks in:private" })),
    ] {
        assert_lacks(&format!("{:?}", assistant.call(tool, arguments)), "private/");
    }
    // Counts would tell which words the other sources hold.
    let counts = assistant.call("search", json!({ "query": "leeks in:private" })).unwrap_or_default();
    for count in ["documents_with_the_words", "files_not_searched"] {
        assert_eq!(counts[count].as_u64().unwrap_or(0), 0, "{counts}");
    }
}

#[test]
fn a_wrapped_line_is_read_and_a_member_has_its_own_like() {
    let kindred = Kindred::with_notes();
    let wrapped = kindred.write("wrapped.md", format!("{}\n\n{}", paragraph(1).replace(' ', "\n"), paragraph(2)));
    let archive = kindred.write("all.zip", zip(&[("1.txt", b"The hive's queen."), ("2.txt", b"Boil leeks in broth.")]));
    kindred.sync();
    kindred.fails(&["mcp", "--source", "documents/typo"], "not-found");
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    let line = joined(&assistant.call("read", json!({ "path": wrapped, "line": 10, "last_line": 10 })).unwrap());
    assert_eq!(line.trim(), paragraph(1));
    let similar = assistant.call("similar", json!({ "path": archive, "member": "2.txt" })).unwrap();
    assert_eq!(kindred.names(&similar)[0], "soup.md");
}
