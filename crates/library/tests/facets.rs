//! The counts and completions of filters, in a library that the built program has indexed.

use kindred_library::types::{FacetCount, FilterKind, Mode, SearchRequest};
use kindred_library::{Host, Library};
use kindred_tests::Kindred;
use kindred_tests::containers::zip;
use kindred_tests::places::program;

fn with_notes() -> (Kindred, Library) {
    let kindred = Kindred::with_tiny_model();
    for number in 0..24 {
        let author = ["Ines Moreau", "Tomas Berg", "Bo Lind"][number % 3];
        let tag = ["sea", "Sea/north"][number % 2];
        let front = format!("author: {author}\ndate: {}-01-01\ntags: [{tag}]", 2020 + number % 4);
        let text = format!("---\n{front}\n---\nA {} on day {number}.", ["heron", "gull"][usize::from(number % 5 == 0)]);
        kindred.write(format!("{}/{number}.md", ["a", "a/deep", "b"][number / 8]), text);
    }
    for copy in ["a/copy.txt", "b/copy.txt"] {
        kindred.write(copy, "The same heron.");
    }
    kindred.write("b/box.zip", zip(&[("one.txt", b"A packed heron."), ("two.md", b"Another packed heron.")]));
    kindred.add();
    let library = Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap();
    (kindred, library)
}

#[tokio::test(flavor = "multi_thread")]
async fn each_count_is_what_choosing_its_value_leaves() {
    let (_kindred, library) = with_notes();
    for query in ["heron", "heron -tag:sea/north", ""] {
        let request = SearchRequest { query: query.to_owned(), mode: Mode::Words, ..SearchRequest::default() };
        let facets = library.facets(&request).await.unwrap();
        let kinds = [
            (FilterKind::Type, facets.types),
            (FilterKind::Within, [facets.sources, facets.folders].concat()),
            (FilterKind::Author, facets.authors),
            (FilterKind::Year, facets.years),
            (FilterKind::Tag, facets.tags),
        ];
        for (kind, counts) in kinds {
            assert!(!counts.is_empty(), "{query}");
            for FacetCount { value, documents } in counts {
                let mut narrowed = request.clone();
                narrowed.filters.values_mut(kind).push(value.clone());
                let left = library.search(&narrowed).await.unwrap();
                assert_eq!(left.word_matches.or(left.listed), Some(documents.into()), "{query}: {value}");
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn completions_follow_a_correction_and_a_removal() {
    let (kindred, library) = with_notes();
    let offered = async || {
        Vec::from_iter(library.completions("author:be").await.unwrap().into_iter().map(|it| (it.value, it.documents)))
    };
    assert_eq!(offered().await, [("Tomas Berg".to_owned(), 8)]);
    kindred.run(&["correct", "documents/a/1.md", "--author", "Abel Okoro"]);
    assert_eq!(offered().await, [("Tomas Berg".to_owned(), 7), ("Abel Okoro".to_owned(), 1)]);
    kindred.run(&["remove", "documents"]);
    assert_eq!(offered().await, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_copy_must_pass_all_filters() {
    let (kindred, library) = with_notes();
    kindred.write("b/twin.txt", "The same heron.");
    kindred.sync();
    for (query, wanted) in [
        ("title:twin", Some("b/twin.txt")),
        ("title:twi* in:b", Some("b/twin.txt")),
        ("title:twin in:a", None),
        ("title:twin title:copy", None),
        ("same -title:copy", Some("b/twin.txt")),
        ("same -title:copy -title:twin", None),
        ("same -(title:copy in:b) -title:twin NOT in:deep", Some("a/copy.txt")),
    ] {
        let request = SearchRequest { query: query.to_owned(), mode: Mode::Words, ..SearchRequest::default() };
        let found = library.search(&request).await.unwrap().results;
        let paths = Vec::from_iter(found.iter().map(|hit| std::path::PathBuf::from(&hit.path)));
        assert_eq!(paths, Vec::from_iter(wanted.map(|name| kindred.document(name))), "{query}");
    }
}
