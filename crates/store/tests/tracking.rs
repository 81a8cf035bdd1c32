//! A correction stays with its document, whatever happens to the files, and never passes to another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kindred_store::{Change, Document, Extraction, NewPassage, Seen, Stamp, Store};
use kindred_types::{DocumentId, Field, FileId, Passage, Terms};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A text by its topic and by how often it has been edited. Texts of different topics share no word.
type Text = (u8, u8);

struct Folder<'a> {
    change: &'a Change<'a>,
    synced: BTreeMap<u8, Text>,
    texts: u128,
}

fn root() -> &'static Path {
    Path::new("/home")
}

fn path(name: u8) -> PathBuf {
    root().join(name.to_string())
}

impl Folder<'_> {
    /// As indexing does it: all files are seen, those that are gone removed, and the others read one by one.
    fn sync(&mut self, files: &[(u8, Text)]) {
        let change = self.change;
        let source = change.add_source(root(), true).unwrap();
        let changed = Vec::from_iter(files.iter().filter(|(name, text)| self.synced.get(name) != Some(text)));
        for (name, _) in &changed {
            change.see_file(source, &path(*name), String::new(), &Seen::ToRead(Stamp::default())).unwrap();
        }
        let gone = self.synced.keys().filter(|name| files.iter().all(|(kept, _)| kept != *name));
        change.remove_files(&Vec::from_iter(gone.map(|&name| self.place(name).0))).unwrap();
        for &(name, text) in changed {
            self.read(name, text);
            change.follow_tracked_documents().unwrap();
        }
        self.synced = files.iter().copied().collect();
    }

    fn read(&mut self, name: u8, (topic, edits): Text) {
        let change = self.change;
        let hash = [[topic; 16], [edits; 16]].concat().try_into().unwrap();
        let extraction = Extraction { hash, reader: "text".into(), version: 1, ocr: None, unlocked: false };
        let content = change.known_content(&extraction, 0).unwrap().unwrap_or_else(|| {
            let content = change.begin_content(&extraction).unwrap();
            let text = String::from_iter((0..60).map(|word| format!("t{topic}w{} ", word + u32::from(edits))));
            self.texts += 1;
            let passage = NewPassage {
                passage: Passage { text, ..Passage::default() },
                context: String::new(),
                hash: self.texts.to_le_bytes(),
                priority: None,
                terms: Terms::default(),
            };
            change.add_passages(change.add_document(content, &Document::default()).unwrap(), vec![passage]).unwrap();
            change.complete_content(content, &extraction).unwrap();
            content
        });
        change.settle_file(&change.file_at(&path(name)).unwrap().unwrap(), Some(content), None).unwrap();
    }

    fn place(&self, name: u8) -> (FileId, DocumentId) {
        let file = self.change.file_at(&path(name)).unwrap().unwrap();
        (file.id, self.change.documents_of(file.content.unwrap()).unwrap()[0])
    }

    fn correct(&self, name: u8, title: &str) {
        self.change.correct(self.place(name).1, Field::Title, &[title.to_owned()]).unwrap();
    }

    fn title(&self, name: u8) -> String {
        let (file, document) = self.place(name);
        self.change.details(file, document).unwrap().first(Field::Title).unwrap_or_default()
    }

    fn remove_source(&mut self) {
        self.change.remove_source(&self.change.sources().unwrap()[0]).unwrap();
        let files = Vec::from_iter(self.synced.keys().map(|&name| self.place(name).0));
        self.change.remove_files(&files).unwrap();
        self.synced.clear();
    }
}

fn in_a_folder(test: impl FnOnce(&mut Folder)) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("library.db")).unwrap();
    let run = |change: &Change| {
        test(&mut Folder { change, synced: BTreeMap::new(), texts: 0 });
        Ok::<(), kindred_store::Error>(())
    };
    store.write(run).unwrap();
}

const TIDES: Text = (1, 0);
const EDITED_TIDES: Text = (1, 5);
const BEES: Text = (2, 0);

fn with_corrected_tides(test: impl FnOnce(&mut Folder)) {
    in_a_folder(|folder| {
        folder.sync(&[(0, TIDES)]);
        folder.correct(0, "Ebb");
        test(folder);
    });
}

#[test]
fn a_file_that_overwrites_a_corrected_one_gets_nothing_and_the_correction_returns_with_its_bytes() {
    with_corrected_tides(|folder| {
        folder.sync(&[(0, BEES)]);
        assert_eq!(folder.title(0), "");
        folder.correct(0, "Hives");
        folder.sync(&[(0, BEES), (1, TIDES)]);
        assert_eq!([folder.title(0), folder.title(1)], ["Hives", "Ebb"]);
    });
}

#[test]
fn an_edited_file_keeps_its_correction_from_a_new_backup_in_either_order_of_reading() {
    for files in [[(0, EDITED_TIDES), (1, TIDES)], [(1, TIDES), (0, EDITED_TIDES)]] {
        with_corrected_tides(|folder| {
            folder.sync(&files);
            assert_eq!([folder.title(0), folder.title(1)], ["Ebb", ""]);
        });
    }
}

#[test]
fn like_files_that_swap_names_keep_their_corrections_in_either_order_of_reading() {
    for files in [[(0, EDITED_TIDES), (1, TIDES)], [(1, TIDES), (0, EDITED_TIDES)]] {
        with_corrected_tides(|folder| {
            folder.sync(&[(0, TIDES), (1, EDITED_TIDES)]);
            folder.sync(&files);
            assert_eq!([folder.title(0), folder.title(1)], ["", "Ebb"]);
        });
        with_corrected_tides(|folder| {
            folder.sync(&[(0, TIDES), (1, EDITED_TIDES)]);
            folder.correct(1, "Flood");
            folder.remove_source();
            folder.sync(&files);
            assert_eq!([folder.title(0), folder.title(1)], ["Flood", "Ebb"]);
        });
    }
}

#[test]
fn an_older_copy_takes_a_correction_from_a_deleted_file_but_not_from_an_edited_one() {
    with_corrected_tides(|folder| {
        folder.sync(&[(0, TIDES), (1, TIDES)]);
        folder.sync(&[(0, EDITED_TIDES), (1, TIDES)]);
        assert_eq!(folder.title(0), "Ebb");
    });
    with_corrected_tides(|folder| {
        folder.sync(&[(0, TIDES), (1, TIDES)]);
        folder.sync(&[(1, TIDES)]);
        assert_eq!(folder.title(1), "Ebb");
    });
}

#[test]
fn a_file_that_was_edited_while_its_source_was_away_has_its_correction() {
    with_corrected_tides(|folder| {
        folder.remove_source();
        assert_eq!(folder.change.work_in(root()).unwrap().corrections, 1);
        folder.sync(&[(0, EDITED_TIDES)]);
        assert_eq!(folder.title(0), "Ebb");
    });
}

#[test]
fn an_undone_correction_does_not_come_back_from_a_deleted_copy() {
    in_a_folder(|folder| {
        folder.sync(&[(0, TIDES), (1, TIDES)]);
        folder.correct(0, "Ebb");
        folder.sync(&[(0, TIDES)]);
        folder.change.undo_corrections(folder.place(0).1).unwrap();
        folder.sync(&[(0, TIDES), (1, TIDES)]);
        assert_eq!([folder.title(0), folder.title(1)], ["", ""]);
    });
}

#[test]
fn a_copy_that_returns_has_the_latest_correction() {
    in_a_folder(|folder| {
        folder.sync(&[(0, TIDES), (1, TIDES)]);
        folder.correct(0, "Ebb");
        folder.sync(&[(0, TIDES)]);
        folder.correct(0, "Flood");
        folder.sync(&[(0, TIDES), (1, TIDES)]);
        assert_eq!(folder.title(1), "Flood");
    });
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// In each round four documents trade five names, and some are away, edited in place, or removed with their source.
    #[test]
    fn each_document_has_its_own_correction_and_no_other(
        rounds in prop::collection::vec((Just(vec![0_u8, 1, 2, 3, 4]).prop_shuffle(), any::<[bool; 4]>(), any::<[bool; 4]>(), any::<bool>()), 1..8),
    ) {
        let wanted = ["zero", "one", "two", ""];
        in_a_folder(|folder| {
            let mut last = Vec::from_iter((0..4).map(|topic| (topic, (topic, 0))));
            folder.sync(&last);
            (0..3).for_each(|topic| folder.correct(topic, wanted[usize::from(topic)]));
            for (names, present, edited, removes_source) in rounds {
                if removes_source {
                    folder.remove_source();
                }
                let mut files = Vec::new();
                for topic in (0..4).filter(|&topic| present[topic]) {
                    let (name, text) = &mut last[topic];
                    text.1 += u8::from(edited[topic] && *name == names[topic]);
                    *name = names[topic];
                    files.push(last[topic]);
                }
                files.sort_unstable();
                folder.sync(&files);
                for (name, (topic, _)) in files {
                    assert_eq!(folder.title(name), wanted[usize::from(topic)]);
                }
            }
        });
    }
}
