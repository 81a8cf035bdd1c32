//! Whatever the hidden documents hold, a view gives the answers of a library that never had them.

use std::fs;
use std::path::Path;

use kindred_library::types::{Mode, SearchRequest, Sort, Subject};
use kindred_library::{Bounds, Excerpt, Host, Library, Sharing};
use kindred_tests::Kindred;
use kindred_tests::containers::zip;
use kindred_tests::places::{fixture, program};
use kindred_tests::texts::{BEES, SOUP, paragraph, prose};
use serde_json::{Value, json};

const ROUNDS: u64 = 4;
const SIGNATURE: &str = "Yours faithfully, the harbour office";
const QUERIES: [&str; 24] = [
    "queen",
    "who painted the copper lanterns",
    "harbour master ropes",
    "4711",
    "471*",
    "code:4711",
    "\"door code is 4711\"",
    "\"registered post\"",
    "door NEAR/3 4711",
    "queen -4711",
    "queen AND lymphoma",
    "lymphona",
    "lanterms",
    "bekeepper",
    "Häuser",
    "Moreau 2019",
    "diary.txt",
    "\"diary.txt\"",
    "kayak",
    "kayak from:eve",
    "tag:secret",
    "type:pdf",
    "in:hidden",
    "",
];

fn mail(from: &str, id: &str, answers: &str) -> String {
    format!(
        "From: {from}@example.org\nSubject: Kayak\nDate: Tue, 14 May 2024 12:00:00 +0000\nMessage-ID: <{id}@example.org>\n\
         In-Reply-To: <{answers}@example.org>\n\nThe kayak is sold, says {from}."
    )
}

fn write_open(kindred: &Kindred) {
    kindred.write("open/bees.txt", format!("{BEES}\n\n{SIGNATURE}"));
    kindred.write("open/book.txt", prose(0..14));
    kindred.write("open/first.eml", mail("ada", "first", "none"));
    kindred.write("open/third.eml", mail("bob", "third", "second"));
    kindred.write("open/cut.pdf", "%PDF-1.4 and no more");
    kindred.write("open/soup.md", format!("---\nauthor: Moreau\ndate: 2019-03-04\n---\n{SOUP}"));
}

/// Fills the hidden folder with a choice of all that could tell: the queries' words, near misses of them, the open
/// documents' own text, a mail that joins two open ones, a bibliography that describes one, another language, problems.
fn write_hidden(kindred: &Kindred, round: u64) {
    let bees = kindred.document("open/bees.txt");
    let mut files = vec![
        ("diary.txt".to_owned(), format!("The door code is {}. It is lymphoma.", 4711 + round % 2)),
        ("near.txt".to_owned(), "Lantermz, lantermz and a bekeeppers' guild. See code:4711.".to_owned()),
        ("bees.txt".to_owned(), fs::read_to_string(&bees).unwrap()),
        ("book.txt".to_owned(), prose(round..round + 9)),
        ("second.eml".to_owned(), mail("eve", "second", "first")),
        (
            "refs.bib".to_owned(),
            format!("@book{{a, title={{Lymphoma}}, keywords={{secret}}, file={{{}}}}}", bees.display()),
        ),
        ("haus.txt".to_owned(), "Die alten Häuser am Hafen wurden im Winter von der Stadt verkauft. ".repeat(9)),
        ("cut.pdf".to_owned(), format!("%PDF-1.4 and no more than {round}")),
    ];
    // More than a search by meaning takes at first.
    files.extend(
        (0..6).map(|n| (format!("letter{n}.txt"), format!("{}\n\n{SIGNATURE}", prose(100 + 25 * n..125 + 25 * n)))),
    );
    fs::remove_dir_all(kindred.document("hidden")).ok();
    kindred.write("hidden/always.txt", paragraph(900 + round));
    // The first round has all, and the others those that a hash of the round chooses.
    let chosen = blake3::hash(&round.to_le_bytes());
    for ((name, content), _) in
        files.into_iter().zip(chosen.as_bytes()).filter(|(_, byte)| round == 0 || *byte % 2 == 0)
    {
        kindred.write(format!("hidden/{name}"), content);
    }
}

/// All that another program can ask, each with its answer.
async fn answers(library: &Library, kindred: &Kindred) -> Vec<(String, Value)> {
    let mut all = Vec::new();
    let plain = SearchRequest { threads: true, explain: true, ..SearchRequest::default() };
    for query in QUERIES {
        for (mode, sort) in
            [(Mode::Hybrid, Sort::Relevance), (Mode::Words, Sort::Date), (Mode::Meaning, Sort::Relevance)]
        {
            let request = SearchRequest { query: query.to_owned(), mode, sort, ..plain.clone() };
            all.push((format!("{query} by {mode:?}"), json!(library.search(&request).await.unwrap())));
        }
    }
    let id = library.first_document(&kindred.document("open/bees.txt")).unwrap();
    let similar = library.similar(&Subject::Document { id, passage: None }, plain, None).await.unwrap();
    all.push(("similar".to_owned(), json!(similar)));
    for name in ["open/bees.txt", "hidden/always.txt", "hidden/bees.txt", "hidden/cut.pdf", "open/locked.zip"] {
        let read = library.stored_text(&kindred.document(name), &Excerpt { bytes: 1000, ..Excerpt::default() });
        all.push((format!("read {name}"), json!(read.map_err(|error| error.to_string()))));
    }
    let status = library.status().unwrap();
    all.push(("status".to_owned(), json!([status.counts, status.sources, status.problems, status.unlocked])));
    all
}

async fn assert_answers(library: &Library, kindred: &Kindred, wanted: &[(String, Value)], when: &str) {
    for ((question, answer), (_, wanted)) in answers(library, kindred).await.iter().zip(wanted) {
        assert_eq!(answer, wanted, "{when}: {question}");
    }
}

fn open(kindred: &Kindred) -> Library {
    Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_answer_depends_on_a_private_source_or_an_unlocked_file() {
    let kindred = Kindred::with_tiny_model();
    write_open(&kindred);
    kindred.run(&["add", "documents/open"]);
    let library = open(&kindred);
    let wanted = answers(&library, &kindred).await;
    let view = library.view(Bounds::default()).unwrap();
    assert_answers(&view, &kindred, &wanted, "with nothing hidden").await;

    kindred.write("open/locked.zip", zip(&[("lease.pdf", &fixture("locked.pdf"))]));
    kindred.sync();
    kindred.feed(&["unlock", "documents/open/locked.zip"], "open sesame\n").ok();
    for round in 0..ROUNDS {
        write_hidden(&kindred, round);
        kindred.run(&["add", "--local-only", "documents/hidden"]);
        assert_answers(&view, &kindred, &wanted, &format!("in round {round}")).await;
    }
    assert_ne!(answers(&library, &kindred).await, wanted);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_answer_depends_on_what_is_out_of_bounds() {
    let kindred = Kindred::with_tiny_model();
    write_open(&kindred);
    kindred.add();
    let library = open(&kindred);
    let wanted = answers(&library, &kindred).await;
    for round in 0..ROUNDS {
        write_hidden(&kindred, round);
        kindred.sync();
        let view = library.view(Bounds { include_private: true, within: vec![kindred.document("open")] }).unwrap();
        assert_answers(&view, &kindred, &wanted, &format!("in round {round}")).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_view_follows_a_mark_as_it_is_set_and_lifted_and_cannot_write() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("diary/queen.txt", "The queen has lymphoma.");
    kindred.run(&["add", "--local-only", "documents/diary"]);
    kindred.write("open/bees.txt", BEES);
    kindred.run(&["add", "documents/open"]);
    let view = open(&kindred).view(Bounds::default()).unwrap();
    let request = SearchRequest { query: "queen".to_owned(), mode: Mode::Words, ..SearchRequest::default() };
    let matches = async || view.search(&request).await.unwrap().word_matches;
    assert_eq!(matches().await, Some(1));
    kindred.run(&["local-only", "--undo", "documents/diary"]);
    assert_eq!(matches().await, Some(2));
    kindred.run(&["local-only", "documents/diary"]);
    assert_eq!(matches().await, Some(1));
    assert!(view.add_sources(&[Path::new(".").to_owned()], Sharing::Default).is_err());
}
