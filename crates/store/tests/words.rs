//! What the word index answers.

use kindred_store::{Anchor, Document, Extraction, NewPassage, Store};
use kindred_types::{Passage, PassageId, Terms};

#[test]
fn terms_phrases_and_prefixes_are_found_and_counted() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("library.db")).unwrap();
    let passage = |(words, hash): (&str, u8)| NewPassage {
        passage: Passage::default(),
        context: String::new(),
        hash: [hash; 16],
        priority: None,
        terms: Terms { words: words.into(), keys: "eng~fox".into(), length: 1 },
    };
    let document = store.write(|change| {
        let extraction = Extraction { hash: [0; 32], reader: "text".into(), version: 1, ocr: None, unlocked: false };
        let document = change.add_document(change.begin_content(&extraction)?, &Document::default())?;
        let texts = ["red fox red fox", "a red hen", "the red|eng~red fox|eng~vixen", "an engine"];
        change.add_passages(document, texts.into_iter().zip(0..).map(passage).collect()).map(|()| document)
    });
    let document = document.unwrap();
    let words = |text: &str| Vec::from_iter(text.split(' ').map(String::from));

    let checked = store.read(|snapshot| {
        let postings = |first, text, anchor| {
            let mut all = Vec::new();
            snapshot
                .postings_from(first, &words(text), anchor, |passage, count| all.push((passage.index(), count)))
                .unwrap();
            all
        };
        assert_eq!(postings(PassageId(0), "red fox", Anchor::Anywhere), [(0, 2), (2, 1)]);
        assert_eq!(postings(PassageId::new(document, 1), "red", Anchor::Anywhere), [(1, 1), (2, 1)]);
        assert_eq!(postings(PassageId(0), "red", Anchor::Start), [(0, 1)]);
        assert_eq!(postings(PassageId(0), "engi", Anchor::Prefix), [(3, 1)]);
        let passages = Vec::from_iter((0..4).map(|index| PassageId::new(document, index)));
        let positions = |text, anchor| {
            let mut all = Vec::new();
            snapshot.positions(&words(text), anchor, &passages, |at, position| all.push((at, position))).unwrap();
            all
        };
        assert_eq!(positions("red fox", Anchor::Anywhere), [(0, 0), (0, 2), (2, 1)]);
        assert_eq!(positions("eng~vixen", Anchor::Anywhere), [(2, 2)]);
        assert_eq!(positions("he", Anchor::Prefix), [(1, 2)]);
        assert_eq!(positions("eng~fox", Anchor::Anywhere), []);
        assert_eq!(snapshot.word_count(passages[2])?, 3);
        assert_eq!((snapshot.term_from("g")?, snapshot.term_from("z")?), (Some("hen".to_owned()), None));
        // Its content is not complete, so it may still grow.
        snapshot.first_unsettled()
    });
    assert_eq!(checked.unwrap(), document);
}
