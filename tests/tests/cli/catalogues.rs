//! Details that Zotero, a bibliography or a name gives a file.

use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::{Kindred, until};
use rusqlite::Connection;
use serde_json::json;

/// The tables of Zotero's that are read, with two items whose attachments are the same bytes.
const ZOTERO: &str = "
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
    CREATE TABLE items (itemID, key); CREATE TABLE deletedItems (itemID);
    CREATE TABLE fields (fieldID, fieldName); CREATE TABLE itemDataValues (valueID, value);
    CREATE TABLE itemData (itemID, fieldID, valueID); CREATE TABLE itemAttachments (itemID, parentItemID, path);
    CREATE TABLE creators (creatorID, firstName, lastName); CREATE TABLE itemCreators (itemID, creatorID, orderIndex);
    CREATE TABLE tags (tagID, name); CREATE TABLE itemTags (itemID, tagID);
    CREATE TABLE collections (collectionID, collectionName, parentCollectionID);
    CREATE TABLE collectionItems (collectionID, itemID); CREATE TABLE itemNotes (itemID, parentItemID, note);
    CREATE TABLE itemAnnotations (itemID, parentItemID, text, comment);
    INSERT INTO items VALUES (1, 'ITEM1'), (2, 'AAAA'), (3, 'ITEM3'), (4, 'BBBB');
    INSERT INTO itemAttachments VALUES (2, 1, 'storage:one.txt'), (4, 3, 'storage:two.txt');
    INSERT INTO fields VALUES (1, 'title'), (2, 'date'), (3, 'DOI');
    INSERT INTO itemDataValues VALUES (1, 'Queens'), (2, '2019-03-00 March 2019'), (3, 'Drones'), (4, '10.5555/hive.7');
    INSERT INTO itemData VALUES (1, 1, 1), (1, 2, 2), (3, 1, 3), (3, 3, 4);
    INSERT INTO creators VALUES (1, 'Tomas', 'Berg'), (2, 'Inès', 'Moreau'); INSERT INTO itemCreators VALUES (1, 1, 1), (1, 2, 0);
    INSERT INTO collections VALUES (1, 'Thesis', NULL), (2, 'Insects', 1); INSERT INTO collectionItems VALUES (2, 1);
    INSERT INTO itemNotes VALUES (5, 3, '<p>Compare with <b>Zorblax</b></p>');
    INSERT INTO itemAnnotations VALUES (6, 4, 'the queen', 'dubious');";

#[test]
fn zotero_names_its_files_while_it_is_open_and_is_followed() {
    let kindred = Kindred::with_tiny_model();
    for file in ["storage/AAAA/one.txt", "storage/BBBB/two.txt"] {
        kindred.write(file, BEES);
    }
    kindred.write("translators/Soup.js", SOUP);
    let zotero = Connection::open(kindred.document("zotero.sqlite")).unwrap();
    zotero.execute_batch(ZOTERO).unwrap();
    kindred.add();

    let hit = &kindred.search("Moreau 2019", &[])["results"][0];
    let details = json!([hit["title"], hit["authors"], hit["year"], hit["tags"]]);
    assert_eq!(details, json!(["Queens", ["Inès Moreau", "Tomas Berg"], 2019, ["Thesis/Insects"]]));
    for query in ["10.5555/hive.7", "zorblax", "dubious"] {
        assert_eq!(kindred.found(query, &["--mode", "words"]), ["storage/BBBB/two.txt"], "{query}");
    }
    assert!(kindred.problems().is_empty() && kindred.matching("leeks").is_empty());

    let _watching = kindred.start(&["watch"]);
    zotero.execute_batch("INSERT INTO deletedItems VALUES (1)").unwrap();
    until("the binned file has gone", || kindred.status()["documents"] == 1);
    zotero.execute_batch("INSERT INTO tags VALUES (1, 'urgent'); INSERT INTO itemTags VALUES (3, 1)").unwrap();
    until("the new tag is there", || kindred.search("beekeeper", &[])["results"][0]["tags"] == json!(["urgent"]));
}

#[test]
fn a_bibliography_and_a_name_describe_a_file_and_embed_nothing() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("papers/bees.txt", BEES);
    kindred.write("soup.txt", SOUP);
    let entry =
        r#"@article{a, title = {On {Q}ueens}, author = {Gr{\"u}n, Ada}, year = 2011, file = {:papers/bees.txt:Text}}"#;
    kindred.write("refs.bib", entry);
    kindred.add();
    std::fs::rename(kindred.document("soup.txt"), kindred.document("Okafor et al. - 2020 - Leeks.txt")).unwrap();
    assert_eq!(kindred.json(&["sync"])["passages_embedded"], 0);

    for (query, wanted) in
        [("Grün 2011", json!(["On Queens", ["Ada Grün"], 2011])), ("Okafor 2020", json!(["Leeks", ["Okafor"], 2020]))]
    {
        let hit = &kindred.search(query, &[])["results"][0];
        assert_eq!(json!([hit["title"], hit["authors"], hit["year"]]), wanted);
    }
    std::fs::remove_file(kindred.document("refs.bib")).unwrap();
    kindred.sync();
    assert_eq!(kindred.search("beekeeper", &["--mode", "words"])["results"][0]["authors"], json!([]));
}
