//! Quotes, collections and folders, in libraries that the built program has indexed.

use std::fs;

use kindred_library::types::{DocumentRef, ExportFormat, FolderRequest, FolderSort, QuoteRequest};
use kindred_library::{Code, Host, Library, WorkChoice};
use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::places::{fixture, program};
use kindred_tests::texts::{BEES, prose};

const HERON: &str = "A grey heron stood in the reeds by the old mill, and did not move.";

fn open(kindred: &Kindred) -> Library {
    Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap()
}

fn request(kindred: &Kindred, folder: &str, sort: FolderSort) -> FolderRequest {
    let path = kindred.document(folder).to_string_lossy().into_owned();
    FolderRequest { path, sort, descending: false, offset: 0, limit: 100 }
}

fn document(kindred: &Kindred, library: &Library, name: &str) -> DocumentRef {
    library.folder(&request(kindred, name, FolderSort::Name)).unwrap().entries[0].id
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
        library.quote_text(&selecting(document(&kindred, &library, name), selection)).unwrap()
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
    let (library, first_words) = (open(&kindred), "“Then came w0 w1");
    let id = document(&kindred, &library, "long.txt");
    let quotes = Vec::from_iter((0..).map_while(|index| library.quote(id, index).ok()));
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
    let quote = library.collect_into(1, &selecting(document(&kindred, &library, "a.txt"), HERON)).unwrap();
    let assert_at = |name: &str, found: bool| {
        kindred.sync();
        let source = library.quote_source(quote).unwrap();
        assert_eq!((source.id, source.passage.is_some()), (document(&kindred, &library, name), found));
        source
            .passage
            .into_iter()
            .for_each(|index| assert_holds(&library.quote(source.id, index).unwrap(), "grey heron"));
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
    assert!(library.quote_source(quote).unwrap_err().is(Code::NotFound));
    assert_eq!(library.quotes().unwrap()[0].text, HERON);
}

#[test]
fn a_quote_and_its_note_outlive_their_source_and_follow_their_bytes_before_their_path() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("a.txt", HERON);
    kindred.add();
    let library = open(&kindred);
    let quote = library.collect_into(1, &selecting(document(&kindred, &library, "a.txt"), "grey heron")).unwrap();
    library.set_note(quote, "At dawn").unwrap();
    let source = |name: &str| library.source_at(&kindred.path(name)).unwrap();
    let kept = library.remove_sources(&[source("documents")], WorkChoice::Keep).unwrap().work;
    assert_eq!((kept.quotes, kept.notes), (1, 1));
    assert!(library.quote_source(quote).unwrap_err().is(Code::NotFound));

    let moved = kindred.write(kindred.path("archive/b.txt"), HERON);
    kindred.write("a.txt", "Another grey heron.");
    kindred.run(&["add", "documents", "archive"]);
    assert_eq!(library.path_of(library.quote_source(quote).unwrap().id.file).unwrap(), moved);
    library.remove_sources(&[source("documents")], WorkChoice::Delete).unwrap();
    assert_eq!(library.quotes().unwrap()[0].note.as_deref(), Some("At dawn"));
    library.remove_sources(&[source("archive")], WorkChoice::Delete).unwrap();
    assert!(library.quotes().unwrap().is_empty());
}

#[test]
fn collections_keep_order_and_notes_and_a_removal_can_be_undone() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("birds.txt", HERON);
    kindred.add();
    let library = open(&kindred);
    let (id, birds) = (document(&kindred, &library, "birds.txt"), library.add_collection(" Birds ").unwrap());
    for refused in
        [library.add_collection("Birds").map(drop), library.rename_collection(birds, " "), library.remove_collection(1)]
    {
        assert!(refused.unwrap_err().is(Code::Usage));
    }
    let collect = |collection: i64, words: &str| library.collect_into(collection, &selecting(id, words)).unwrap();
    let [heron, reeds, mill] = ["heron", "reeds", "mill"].map(|word| collect(birds, word));
    assert_eq!(collect(birds, "reeds"), reeds);
    assert!(library.move_quote(collect(1, "mill"), birds, 0).unwrap_err().is(Code::Usage));
    let order = || Vec::from_iter(library.quotes_in(birds).unwrap().into_iter().map(|quote| quote.id));
    library.move_quote(mill, birds, 0).unwrap();
    library.set_note(heron, "Seen at <Zürich> & \x07here").unwrap();
    library.remove_quote(heron).unwrap();
    assert_eq!(order(), [mill, reeds]);
    library.restore_quote(heron).unwrap();
    assert_eq!(order(), [mill, heron, reeds]);
    assert_eq!(Vec::from_iter(library.find_quotes("zurich her").unwrap().iter().map(|quote| quote.id)), [heron]);

    library.export_collection(birds, ExportFormat::Docx, &kindred.path("birds.docx")).unwrap();
    let read = kindred.json(&["read", "birds.docx"]);
    let parts = Vec::from_iter(list(&read["parts"]).iter().map(|part| text(&part["text"])));
    let (heading, parts) = parts.split_first().unwrap();
    assert_eq!(*heading, "Birds");
    assert!(parts[1].starts_with("— birds.txt"), "{parts:?}");
    assert_eq!([parts[0], parts[2], parts[4], parts[5]], ["“mill”", "“heron”", "Seen at <Zürich> & here", "“reeds”"]);

    library.remove_quote(mill).unwrap();
    library.remove_collection(birds).unwrap();
    assert!(library.restore_quote(mill).unwrap_err().is(Code::NotFound));
    assert_eq!((library.collections().unwrap().len(), library.quotes().unwrap().len()), (1, 1));
}

#[test]
fn a_folder_has_true_counts_and_its_documents_come_sorted_and_in_pages() {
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
    let top = library.folder(&request(&kindred, "", FolderSort::Name)).unwrap();
    assert_eq!((top.documents, top.total), (6, 3));
    assert_eq!(
        Vec::from_iter(top.folders.iter().map(|folder| (&*folder.name, folder.documents))),
        [("sub", 2), ("sub two", 1)]
    );
    assert_eq!(library.folder(&request(&kindred, "sub", FolderSort::Name)).unwrap().folders[0].name, "deep");

    let types = |request: FolderRequest| {
        Vec::from_iter(library.folder(&request).unwrap().entries.into_iter().map(|entry| entry.file_type))
    };
    assert_eq!(types(request(&kindred, "", FolderSort::Name)), ["txt", "md", "csv"]);
    assert_eq!(types(request(&kindred, "", FolderSort::Type)), ["csv", "md", "txt"]);
    assert_eq!(
        types(FolderRequest { descending: true, offset: 1, limit: 1, ..request(&kindred, "", FolderSort::Date) }),
        ["txt"]
    );
}
