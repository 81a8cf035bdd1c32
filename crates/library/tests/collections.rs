//! Quotes, collections and folders, in libraries that the built program has indexed.

use std::fs;

use kindred_library::types::{DocumentRef, ExportFormat, ExportRequest, FolderSort, QuoteRequest};
use kindred_library::{Code, Host, Library, WorkChoice};
use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::places::{fixture, program};
use kindred_tests::texts::{BEES, prose};

const HERON: &str = "A grey heron stood in the reeds by the old mill, and did not move.";

fn open(kindred: &Kindred) -> Library {
    Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap()
}

fn document(kindred: &Kindred, library: &Library, name: &str) -> DocumentRef {
    library.first_document(&kindred.document(name)).unwrap()
}

fn whole_passage(id: DocumentRef, index: u32) -> QuoteRequest {
    QuoteRequest { id, passage: Some(index), page: None, selection: None }
}

fn selecting(id: DocumentRef, selection: &str) -> QuoteRequest {
    QuoteRequest { id, passage: None, page: None, selection: Some(selection.to_owned()) }
}

#[test]
fn a_selection_is_quoted_as_the_document_has_it_with_its_page() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.write(
        "mail.eml",
        format!("From: Tom Reyes <tom@example.org>\nDate: 9 Oct 2023 12:00:00 +0000\nSubject: Birds\n\n{HERON}"),
    );
    kindred.add();
    let library = open(&kindred);
    let quote = |name: &str, selection: &str| {
        library.quotes.quote(&selecting(document(&kindred, &library, name), selection)).unwrap()
    };
    let lease = quote("lease.pdf", " regis-\ntered post, ");
    assert!(lease.starts_with("“registered post,”\n— ") && lease.contains("Residential Lease Agreement"), "{lease}");
    assert!(lease.ends_with(", p. 2"), "{lease}");
    assert_holds(&quote("mail.eml", "grey heron"), "“grey heron”\n— Tom Reyes (2023-10-09), Birds");
}

#[test]
fn without_a_selection_a_sentence_is_whole_or_has_an_ellipsis() {
    let kindred = Kindred::with_tiny_model();
    let sentence = |words: usize| {
        format!("Then came {}the end.", String::from_iter((0..words).map(|number| format!("w{number} "))))
    };
    kindred.write("long.txt", sentence(900));
    kindred.add();
    let library = open(&kindred);
    let first_words = "“Then came w0 w1";
    let id = document(&kindred, &library, "long.txt");
    let quotes = Vec::from_iter((0..).map_while(|index| library.quotes.quote(&whole_passage(id, index)).ok()));
    assert!(quotes.len() > 4 && quotes[1].starts_with(first_words) && quotes[1].contains(" …”"), "{quotes:?}");
    let last_but_one = &quotes[quotes.len() - 2];
    assert!(last_but_one.starts_with("“… w") && last_but_one.contains("w899 the end.”"), "{last_but_one}");
}

#[test]
fn a_quote_finds_its_place_after_moves_and_edits_or_says_that_it_is_gone() {
    let kindred = Kindred::with_tiny_model();
    let book = |before: u64, middle: &str| format!("{}\n\n{middle}\n\n{}", prose(0..before), prose(50..53));
    kindred.write("a.txt", book(3, HERON));
    kindred.write("other.txt", BEES);
    kindred.add();
    let library = open(&kindred);
    let quote = library.quotes.collect(1, &selecting(document(&kindred, &library, "a.txt"), HERON)).unwrap();
    let assert_at = |name: &str, found: bool| {
        kindred.sync();
        let source = library.quotes.quote_source(quote).unwrap();
        assert_eq!((source.id, source.passage.is_some()), (document(&kindred, &library, name), found));
        source.passage.into_iter().for_each(|index| {
            assert_holds(&library.quotes.quote(&whole_passage(source.id, index)).unwrap(), "grey heron")
        });
    };
    fs::rename(kindred.document("a.txt"), kindred.document("b.txt")).unwrap();
    assert_at("b.txt", true);
    kindred.write("b.txt", book(30, HERON));
    assert_at("b.txt", true);
    fs::remove_file(kindred.document("b.txt")).unwrap();
    kindred.write("a.txt", book(9, &HERON.replace("did not move", "flew off")));
    assert_at("a.txt", true);
    kindred.write("a.txt", book(9, "No bird came."));
    assert_at("a.txt", false);
    fs::remove_file(kindred.document("a.txt")).unwrap();
    kindred.sync();
    assert!(library.quotes.quote_source(quote).unwrap_err().is(Code::NotFound));
    assert_eq!(library.quotes.all().unwrap()[0].text, HERON);
}

#[test]
fn a_quote_and_its_note_outlive_their_source_and_follow_their_bytes_before_their_path() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("a.txt", HERON);
    kindred.add();
    let library = open(&kindred);
    let quote = library.quotes.collect(1, &selecting(document(&kindred, &library, "a.txt"), "grey heron")).unwrap();
    library.quotes.set_note(quote, "At dawn").unwrap();
    let source = |name: &str| library.source_at(&kindred.path(name)).unwrap();
    let kept = library.remove_sources(&[source("documents")], WorkChoice::Keep).unwrap().work;
    assert_eq!((kept.quotes, kept.notes), (1, 1));
    assert!(library.quotes.quote_source(quote).unwrap_err().is(Code::NotFound));

    let moved = kindred.write(kindred.path("archive/b.txt"), HERON);
    kindred.write("a.txt", "Another grey heron.");
    kindred.run(&["add", "documents", "archive"]);
    assert_eq!(library.path_of(library.quotes.quote_source(quote).unwrap().id.file).unwrap(), moved);
    library.remove_sources(&[source("documents")], WorkChoice::Delete).unwrap();
    assert_eq!(library.quotes.all().unwrap()[0].note.as_deref(), Some("At dawn"));
    library.remove_sources(&[source("archive")], WorkChoice::Delete).unwrap();
    assert!(library.quotes.all().unwrap().is_empty());
}

#[test]
fn collections_keep_order_and_notes_and_a_removal_can_be_undone() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("birds.txt", HERON);
    kindred.add();
    let library = open(&kindred);
    let id = document(&kindred, &library, "birds.txt");
    let birds = library.quotes.add_collection(" Birds ").unwrap();
    for refused in [
        library.quotes.add_collection("Birds").map(drop),
        library.quotes.rename_collection(birds, " "),
        library.quotes.remove_collection(1),
    ] {
        assert!(refused.unwrap_err().is(Code::Usage));
    }
    let collect = |collection: i64, words: &str| library.quotes.collect(collection, &selecting(id, words)).unwrap();
    let [heron, reeds, mill] = ["heron", "reeds", "mill"].map(|word| collect(birds, word));
    assert_eq!(collect(birds, "reeds"), reeds);
    assert!(library.quotes.move_quote(collect(1, "mill"), birds, 0).unwrap_err().is(Code::Usage));
    let order = || {
        Vec::from_iter(
            library.quotes.all().unwrap().into_iter().filter(|quote| quote.collection == birds).map(|quote| quote.id),
        )
    };
    library.quotes.move_quote(mill, birds, 0).unwrap();
    library.quotes.set_note(heron, "Seen at <Zürich> & \x07here").unwrap();
    library.quotes.remove_quote(heron).unwrap();
    assert_eq!(order(), [mill, reeds]);
    library.quotes.restore_quote(heron).unwrap();
    assert_eq!(order(), [mill, heron, reeds]);
    assert_eq!(Vec::from_iter(library.quotes.find_quotes("zurich her").unwrap().iter().map(|quote| quote.id)), [heron]);

    let request =
        ExportRequest { format: ExportFormat::Docx, heading: "Birds".into(), query: None, filters: None, paths: false };
    assert_eq!(library.quotes.export_collection(birds, &request, &kindred.path("birds.docx")).unwrap(), 3);
    let read = kindred.json(&["read", "birds.docx"]);
    let parts = Vec::from_iter(list(&read["parts"]).iter().map(|part| text(&part["text"])));
    let (head, parts) = parts.split_at(2);
    assert!(head[0] == "Birds" && head[1].starts_with("3 quotes, exported on 2"), "{head:?}");
    assert!(parts[1].starts_with("— birds.txt"), "{parts:?}");
    assert_eq!([parts[0], parts[2], parts[4], parts[5]], ["“mill”", "“heron”", "Seen at <Zürich> & here", "“reeds”"]);

    library.quotes.remove_quote(mill).unwrap();
    library.quotes.remove_collection(birds).unwrap();
    assert!(library.quotes.restore_quote(mill).unwrap_err().is(Code::NotFound));
    assert_eq!((library.quotes.collections().unwrap().len(), library.quotes.all().unwrap().len()), (1, 1));
}

#[test]
fn a_document_knows_its_collected_passages_after_a_move_and_collects_each_once() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("a.txt", prose(0..12));
    kindred.write("bees.txt", BEES);
    kindred.add();
    let library = open(&kindred);
    let collect = |indexes: [u32; 2]| {
        let id = document(&kindred, &library, "a.txt");
        library.quotes.collect_all(1, &indexes.map(|index| whole_passage(id, index))).unwrap()
    };
    assert_eq!([collect([2, 2]), collect([2, 0]), collect([0, 2])], [1, 1, 0]);

    fs::rename(kindred.document("a.txt"), kindred.document("b.txt")).unwrap();
    kindred.sync();
    let found = library.quotes.collected_in(&["b.txt", "bees.txt"].map(|name| document(&kindred, &library, name)));
    let indexes = found.unwrap().into_iter().map(|passages| Vec::from_iter(passages.iter().map(|at| at.index)));
    assert_eq!(Vec::from_iter(indexes), [vec![0, 2], vec![]]);
}

#[test]
fn tags_are_added_beside_a_document_s_own_and_taken_away() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.md", format!("---\ntags: [garden, Hive]\n---\n{BEES}"));
    kindred.write("heron.txt", HERON);
    kindred.add();
    let library = open(&kindred);
    let ids = ["bees.md", "heron.txt"].map(|name| document(&kindred, &library, name));
    let set = |tag: &str, tagged: bool| library.set_tagged(&ids, &[tag.to_owned()], tagged);
    let tags = || ids.map(|id| library.details(id).unwrap().1.tags.join(" "));
    assert_eq!([set(" #hive", true).unwrap(), set("read", true).unwrap()], [1, 2]);
    assert_eq!(tags(), ["garden Hive read", "hive read"]);
    assert_eq!(set("HIVE", false).unwrap(), 2);
    assert_eq!(tags(), ["garden read", "read"]);
    assert!(set("#", true).unwrap_err().is(Code::Usage));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_has_true_counts_and_its_documents_come_sorted() {
    let kindred = Kindred::with_tiny_model();
    for (name, day) in
        [("b.md", 1), ("a.txt", 2), ("C.csv", 3), ("sub/x.txt", 4), ("sub/deep/y.txt", 5), ("sub two/z.txt", 6)]
    {
        kindred.write(name, format!("Words of {name}"));
        kindred.date(name, 1_700_000_000 + day * 86_400);
    }
    kindred.write("void/empty.txt", "");
    kindred.add();
    let library = open(&kindred);
    let top = library.folder(&kindred.document("")).unwrap();
    assert_eq!(top.documents, 6);
    assert_eq!(
        Vec::from_iter(top.folders.iter().map(|folder| (&*folder.name, folder.documents))),
        [("sub", 2), ("sub two", 1)]
    );
    assert_eq!(library.folder(&kindred.document("sub")).unwrap().folders[0].name, "deep");

    let titles = async |sort: FolderSort, descending: bool| {
        let ids = library.listing(&kindred.document(""), sort, descending).await.unwrap();
        Vec::from_iter(library.entries(&ids).unwrap().into_iter().flatten().map(|entry| entry.title)).join(" ")
    };
    assert_eq!(titles(FolderSort::Name, false).await, "a.txt b.md C.csv x.txt y.txt z.txt");
    assert_eq!(titles(FolderSort::Type, false).await, "C.csv b.md a.txt x.txt y.txt z.txt");
    assert_eq!(titles(FolderSort::Date, true).await, "z.txt y.txt x.txt C.csv a.txt b.md");
    kindred.run(&["correct", "documents/b.md", "--date", "2025"]);
    assert_eq!(titles(FolderSort::Date, true).await, "b.md z.txt y.txt x.txt C.csv a.txt");
}
