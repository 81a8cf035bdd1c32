//! No part of a query is dropped, and a search changes nothing.

use kindred_tests::Kindred;
use kindred_tests::answers::assert_holds;
use kindred_tests::assistant::Assistant;
use kindred_tests::server::Server;
use serde_json::json;

fn with_mails() -> Kindred {
    let kindred = Kindred::with_tiny_model();
    for name in ["ada", "bob", "eve"] {
        kindred
            .write(format!("{name}.eml"), format!("From: {name}@example.org\nSubject: Trip\n\nWe sail, says {name}."));
    }
    kindred.add();
    kindred
}

/// So many terms that match nothing, each made by putting `prefix` before it and `joint` after it.
fn others(count: usize, prefix: &str, joint: &str) -> String {
    (0..count).map(|number| format!("{prefix}n{number}x{joint}")).collect()
}

#[test]
fn the_last_of_a_thousand_terms_counts_and_past_the_limit_the_query_is_refused() {
    let kindred = with_mails();
    for query in [
        format!("{}ada", others(1000, "", " ")),
        format!("{}ada", others(1000, "", " OR ")),
        format!("sail NOT ({}bob OR eve)", others(1000, "", " OR ")),
        format!("sail {}from:ada", others(1000, "from:", " ")),
        format!("sail {}-in:bob.eml -in:eve.eml", others(1000, "-in:", " ")),
        format!("{}ada", "zebra OR ".repeat(2500)),
    ] {
        assert_eq!(kindred.matching(&query), ["ada.eml"], "{}", &query[..30]);
    }
    assert_holds(&kindred.fails(&["search", &others(2001, "", " ")], "usage"), "at most 2000");
    assert_holds(&kindred.fails(&["search", &format!("tag:{}", "a".repeat(300))], "usage"), "at most 255");
}

#[test]
fn either_of_two_senders_will_do_and_a_flag_narrows_them() {
    let kindred = with_mails();
    assert_eq!(kindred.matching("from:ada from:bob"), ["ada.eml", "bob.eml"]);
    assert_eq!(kindred.found("from:ada from:bob", &["--from", "bob"]), ["bob.eml"]);
    assert!(kindred.found("from:ada", &["--from", "bob"]).is_empty());
}

#[test]
fn a_misspelt_or_repeated_field_is_refused() {
    let kindred = with_mails();
    let server = Server::start(&kindred);
    for (body, named) in [
        (json!({ "query": "sail", "tags": "x" }), "`tags`"),
        (json!({ "query": "sail", "filters": { "typs": ["pdf"] } }), "`typs`"),
        (json!({ "query": "sail", "like": [{ "path": "a", "membr": "b" }] }), "`membr`"),
        (json!({ "query": "sail", "from": "ada", "filters": { "sender": "bob" } }), "`from`"),
    ] {
        let (status, answer) = server.post("/v1/search", &body);
        assert_eq!(status, 400, "{body}");
        assert_holds(&answer.to_string(), named);
    }
    let mut assistant = Assistant::connect(&mut kindred.command(&["mcp"]));
    assert_holds(&assistant.call("search", json!({ "query": "sail", "tags": "x" })).unwrap_err(), "`tags`");
    assert_holds(&assistant.call("read", json!({ "path": "a", "pages": 2 })).unwrap_err(), "`pages`");
}

#[test]
fn a_search_in_another_language_writes_nothing() {
    let kindred = with_mails();
    let library = rusqlite::Connection::open(kindred.library()).unwrap();
    let commits = || library.query_row("PRAGMA data_version", [], |row| row.get::<_, i64>(0)).unwrap();
    let before = commits();
    let query = "как починить велосипед";
    kindred.search(query, &[]);
    Assistant::connect(&mut kindred.command(&["mcp"])).call("search", json!({ "query": query })).unwrap();
    assert_eq!(commits(), before);
}
