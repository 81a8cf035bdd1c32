//! Details that Zotero, a bibliography or a name gives a file.

use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::texts::{BEES, SOUP};
use kindred_tests::{Kindred, until};
use rusqlite::Connection;
use serde_json::json;

const ZOTERO: &str = include_str!("../zotero.sql");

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

#[test]
fn zotero_notes_without_a_file_are_documents_and_are_followed() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("storage/AAAA/one.txt", BEES);
    let zotero = Connection::open(kindred.document("zotero.sqlite")).unwrap();
    zotero.execute_batch(ZOTERO).unwrap();
    let notes = "INSERT INTO items VALUES (7, 'NOTE7'), (8, 'NOTE8'); INSERT INTO collectionItems VALUES (1, 7);
                 INSERT INTO itemNotes VALUES (7, NULL, '<h1>Field plan</h1><p>Count the <i>wax</i>wings &amp; rooks.</p>'),
                                              (8, NULL, '<p>A binned thought on ospreys</p>');
                 INSERT INTO deletedItems VALUES (8)";
    zotero.execute_batch(notes).unwrap();
    kindred.add();

    let hit = |query: &str| kindred.search(query, &["--mode", "words"])["results"][0].clone();
    let note = hit("waxwings");
    assert_eq!(json!([note["title"], note["member"], note["tags"]]), json!(["Field plan", "note-NOTE7", ["Thesis"]]));
    assert_holds(text(&note["passages"][0]["text"]), "Count the waxwings & rooks.");
    for of_missing_file in ["zorblax", "dubious"] {
        assert_eq!(hit(of_missing_file)["title"], "Notes on Drones");
    }
    assert!(kindred.problems().is_empty() && hit("ospreys").is_null());

    // These reach only the log.
    zotero.execute_batch("INSERT INTO tags VALUES (1, 'urgent'); INSERT INTO itemTags VALUES (1, 1)").unwrap();
    assert_eq!(kindred.json(&["sync"])["indexed"], 0);
    zotero.execute_batch("UPDATE itemNotes SET note = '<p>Count the redstarts.</p>' WHERE itemID = 7").unwrap();
    kindred.sync();
    assert!(hit("waxwings").is_null() && hit("redstarts")["member"] == "note-NOTE7");
    zotero.execute_batch("INSERT INTO deletedItems VALUES (3), (7)").unwrap();
    kindred.sync();
    assert!(kindred.problems().is_empty() && kindred.status()["documents"] == 1);
    kindred.run(&["check"]);
}

#[test]
fn editors_are_no_authors_and_a_binned_collection_is_no_tag() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("storage/AAAA/one.txt", BEES);
    let more = "CREATE TABLE creatorTypes (creatorTypeID, creatorType); INSERT INTO creatorTypes VALUES (1, 'author'), (2, 'editor');
                ALTER TABLE itemCreators ADD creatorTypeID; UPDATE itemCreators SET creatorTypeID = creatorID;
                CREATE TABLE deletedCollections (collectionID); INSERT INTO deletedCollections VALUES (2)";
    Connection::open(kindred.document("zotero.sqlite")).unwrap().execute_batch(&[ZOTERO, more].concat()).unwrap();
    kindred.add();
    let hit = &kindred.search("beekeeper", &["--mode", "words"])["results"][0];
    assert_eq!(json!([hit["authors"], hit["tags"]]), json!([["Tomas Berg"], []]));
}

#[test]
fn a_catalogue_that_cannot_be_read_is_a_problem_until_it_is_mended() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("soup.txt", SOUP);
    kindred.write("storage/AAAA/one.txt", BEES);
    let entry = "@book{a, title = {Leeks}, file = {soup.txt}}\n";
    kindred.write("refs.bib", entry);
    kindred.add();
    kindred.write("refs.bib", format!("{entry}@book{{b, title = nowhere}}\n"));
    kindred.write("zotero.sqlite", "This is what a failed sync left of the database.");
    let title =
        |word: &str| kindred.search(&format!("{word} type:txt"), &["--mode", "words"])["results"][0]["title"].clone();
    for _ in 0..2 {
        kindred.sync();
        let status = kindred.status();
        let [bib, zotero] = list(&status["problems"]) else { panic!("{status}") };
        assert_eq!([&bib["code"], &zotero["code"]], ["damaged", "damaged"]);
        assert_holds(text(&bib["message"]), "on line 2");
        assert_holds(text(&zotero["message"]), "Zotero's database cannot be read");
        assert_eq!(title("leeks"), "Leeks", "what it said before stays");
    }

    kindred.write("refs.bib", entry);
    std::fs::remove_file(kindred.document("zotero.sqlite")).unwrap();
    Connection::open(kindred.document("zotero.sqlite")).unwrap().execute_batch(ZOTERO).unwrap();
    kindred.sync();
    assert!(kindred.problems().is_empty() && title("beekeeper") == "Queens");
}

#[test]
fn zotero_s_relative_links_and_venues_count_and_the_user_corrects_them() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("linked/bees.txt", BEES);
    let preference = |name: &str, folder| format!("user_pref(\"extensions.zotero.{name}\", {});\n", json!(folder));
    let preferences =
        preference("dataDir", kindred.document("")) + &preference("baseAttachmentPath", kindred.document(""));
    kindred.write(kindred.path("home/.zotero/zotero/a.default/prefs.js"), preferences);
    let more = "UPDATE itemAttachments SET path = 'attachments:linked/bees.txt' WHERE itemID = 2;
                INSERT INTO fields VALUES (4, 'conferenceName'), (5, 'extra');
                INSERT INTO itemDataValues VALUES (5, 'Hive Days'), (6, 'Citation Key: moreau:queens');
                INSERT INTO itemData VALUES (1, 4, 5), (1, 5, 6)";
    Connection::open(kindred.document("zotero.sqlite")).unwrap().execute_batch(&[ZOTERO, more].concat()).unwrap();
    kindred.add();
    let correct = |flags: &[&str]| {
        let shown = kindred.json(&[&["correct", "documents/linked/bees.txt"], flags].concat());
        json!([shown["title"], shown["venue"], shown["doi"]])
    };
    assert_eq!(correct(&[]), json!(["Queens", "Hive Days", null]));
    assert!(kindred.library_holds("moreau:queens"));
    assert_eq!(
        correct(&["--venue", "Apiary", "--doi", "https://doi.org/10.5555/Q.1"]),
        json!(["Queens", "Apiary", "10.5555/q.1"])
    );
    assert_holds(&kindred.fails(&["correct", "documents/linked/bees.txt", "--doi", "queens"], "usage"), "is no DOI");
}

#[test]
fn a_year_in_a_pdf_s_name_counts_only_where_it_has_no_date() {
    let kindred = Kindred::with_tiny_model();
    let content = "BT /F 10 Tf 72 600 Td (The tide is out.) Tj ET";
    let pdf = |info: &str| {
        format!(
            "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n\
             3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n4 0 obj<</Length {}>>stream\n{content}\nendstream endobj\n\
             5 0 obj<<{info}>>endobj\ntrailer<</Root 1 0 R/Info 5 0 R>>",
            content.len()
        )
    };
    kindred.write("Tides (Oban 2011).pdf", pdf(""));
    kindred.write("Plan for 2011.pdf", pdf("/CreationDate(D:20090304)"));
    kindred.add();
    let year = |name: &str| kindred.json(&["correct", &format!("documents/{name}.pdf")])["year"].clone();
    assert_eq!([year("Tides (Oban 2011)"), year("Plan for 2011")], [2011, 2009]);
}
