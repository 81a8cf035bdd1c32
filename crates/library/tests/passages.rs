//! Passages as subjects, and passages that an earlier release cut, in libraries that the built program has indexed.

use std::fs;

use kindred_library::types::{QuoteRequest, Results, SearchRequest, Subject};
use kindred_library::{Host, Library};
use kindred_tests::Kindred;
use kindred_tests::answers::assert_holds;
use kindred_tests::places::program;
use kindred_tests::texts::prose;

const LAW: &str = "2. Governing Law. This lease is governed by the law of Scotland, whose courts alone hear disputes.";

fn open(kindred: &Kindred) -> Library {
    Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap()
}

fn lease(number: u64, law: &str) -> String {
    format!("1. Premises. {} {law}", prose(number..number + 1))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_passage_finds_what_its_typed_text_does() {
    let kindred = Kindred::with_tiny_model();
    kindred.write_notes();
    // So many have the clause that it would be a whole document's boilerplate.
    for number in 0..6 {
        kindred.write(format!("lease-{number}.txt"), lease(number, LAW));
    }
    kindred.write("other.txt", lease(9, "2. Disputes. The courts of Wales hear all disputes, under their own law."));
    kindred.add();
    let library = open(&kindred);
    let id = library.first_document(&kindred.document("lease-0.txt")).unwrap();
    let request = |query: &str| SearchRequest { query: query.to_owned(), limit: Some(8), ..SearchRequest::default() };
    let first_passages = |results: Results| {
        let others = results.results.into_iter().filter(|hit| hit.id != id).take(6);
        Vec::from_iter(others.map(|hit| hit.passages[0].text.clone()))
    };

    let typed = library.search(&request(LAW)).await.unwrap();
    let own = typed.results.iter().find(|hit| hit.id == id).unwrap().passages[0].index;
    let like = library.similar(&Subject::Document { id, passage: Some(own) }, request(""), None).await.unwrap();
    assert!(like.results.iter().all(|hit| hit.id != id));
    let like = first_passages(like);
    assert_eq!(like, first_passages(typed));
    assert_holds(&like[5], "Wales");
}

#[test]
fn files_are_split_anew_once_they_can_be_read_and_quotes_survive() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("here.txt", lease(0, LAW));
    kindred.write(kindred.path("drive/away.txt"), lease(1, LAW));
    kindred.run(&["add", "documents", "drive"]);
    let library = open(&kindred);
    let quotes = ["documents/here.txt", "drive/away.txt"].map(|name| {
        let id = library.first_document(&kindred.path(name)).unwrap();
        let selection = Some("the law of Scotland".to_owned());
        library.quotes.collect(1, &QuoteRequest { id, passage: None, page: None, selection }).unwrap()
    });

    // The splitter before knew no clauses.
    let database = rusqlite::Connection::open(kindred.library()).unwrap();
    let earlier = "UPDATE contents SET splitter = 3; UPDATE passages SET heading = NULL;
                   DELETE FROM settings WHERE key = 'queued_for'";
    database.execute_batch(earlier).unwrap();
    let files_with_clauses = || {
        kindred.sync();
        for quote in quotes {
            let source = library.quotes.quote_source(quote).unwrap();
            let request = QuoteRequest { id: source.id, passage: source.passage, page: None, selection: None };
            assert_holds(&library.quotes.quote(&request).unwrap(), "the law of Scotland");
        }
        assert_eq!(kindred.matching("Scotland").len(), 2);
        let sql = "SELECT count(*) FROM passages WHERE heading = '2. Governing Law'";
        database.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap()
    };
    fs::rename(kindred.path("drive"), kindred.path("unplugged")).unwrap();
    assert_eq!(files_with_clauses(), 1);
    fs::rename(kindred.path("unplugged"), kindred.path("drive")).unwrap();
    assert_eq!(files_with_clauses(), 2);
}
