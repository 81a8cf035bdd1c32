//! Which of the details that are said of a document wins, and which mails are one thread.

use std::path::Path;

use kindred_store::{Change, Details, Document, Error, Extraction, Facet, Seen, Stamp, Store};
use kindred_types::{DocumentId, Field, FileId};

fn said(field: Field, values: &[&str]) -> Details {
    Details::default().with(field, values.iter().map(|&value| value.to_owned()))
}

fn add_file(change: &Change, number: u8, details: &Details) -> Result<(FileId, DocumentId), Error> {
    let source = change.add_source(Path::new("/home"), true)?;
    let path = Path::new("/home").join(number.to_string());
    change.see_file(source, &path, String::new(), &Seen::ToRead(Stamp::default()))?;
    let extraction = Extraction { hash: [number; 32], reader: "text".into(), version: 1, ocr: None, unlocked: false };
    let file = change.file_at(&path)?.unwrap();
    let content = change.begin_content(&extraction)?;
    let document = change.add_document(content, &Document { sent: Some(-i64::from(number)), ..Document::default() })?;
    change.add_details(document, details)?;
    change.complete_content(content, &extraction)?;
    change.settle_file(&file, Some(content), None).map(|()| (file.id, document))
}

fn in_a_library(test: impl FnOnce(&Change) -> Result<(), Error>) {
    let folder = tempfile::tempdir().unwrap();
    Store::open(&folder.path().join("library.db")).unwrap().write(test).unwrap();
}

#[test]
fn a_correction_wins_over_a_catalogue_and_that_over_the_bytes_and_the_name() {
    in_a_library(|snapshot| {
        let (file, document) = add_file(snapshot, 1, &Details::default())?;
        let catalogue = add_file(snapshot, 2, &Details::default())?.0;
        let both =
            |author: &str, tag: &str| said(Field::Author, &[author, "Second"]).with(Field::Tag, [tag.to_owned()]);
        let seen = || {
            let mut in_bulk = Vec::new();
            snapshot.facet_values(Facet::Detail(Field::Author), |_, author| in_bulk.push(author.to_owned()))?;
            assert_eq!(in_bulk, snapshot.details(file, document)?.get(Field::Author));
            snapshot
                .details(file, document)
                .map(|all| (all.get(Field::Author).join("+"), all.get(Field::Tag).join("+")))
        };
        snapshot.set_file_details(file, file, &said(Field::Author, &["Name"]))?;
        assert_eq!(seen()?, ("Name".into(), String::new()));
        snapshot.add_details(document, &both("Own", "own"))?;
        assert_eq!(seen()?, ("Own+Second".into(), "own".into()));
        snapshot.set_file_details(file, catalogue, &both("Zotero", "shelf"))?;
        assert_eq!(seen()?, ("Zotero+Second".into(), "shelf+own".into()));
        snapshot.correct(document, Field::Author, &["Mine".into()])?;
        snapshot.correct(document, Field::Tag, &[])?;
        assert_eq!(seen()?, ("Mine".into(), String::new()));
        snapshot.undo_corrections(document)?;
        snapshot.remove_files(&[catalogue])?;
        assert_eq!(seen()?, ("Own+Second".into(), "own".into()));
        Ok(())
    });
}

#[test]
fn answers_to_a_mail_that_is_missing_are_one_thread() {
    in_a_library(|snapshot| {
        let mail = |number: u8, id: &str, answers: &str| {
            add_file(snapshot, number, &said(Field::MessageId, &[id]).with(Field::Reference, [answers.to_owned()]))
                .map(|ids| ids.1)
        };
        let [last, second, first, other] =
            [mail(1, "c", "b")?, mail(2, "b", "lost")?, mail(3, "a", "lost")?, mail(4, "x", "y")?];
        assert_eq!(snapshot.conversation(last)?, [first, second, last]);
        assert_eq!(snapshot.conversation(other)?, [other]);
        Ok(())
    });
}
