//! A Zotero data folder: its database, and which of its other files are Zotero's own.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use kindred_extract::Details;
use kindred_types::files::PrivateFolder;
use kindred_types::{Field, VenueKind};
use rusqlite::Connection;
use scraper::{Html, Node};

use crate::installed::zotero_link_base;
use crate::{Catalogue, Error, Note, Record};

pub const DATABASE: &str = "zotero.sqlite";
const HOUSEKEEPING: [&str; 9] =
    ["translators", "styles", "locate", "cache", "logs", "pipes", "tmp", "retractions.json", "better-bibtex"];

/// A longer first line is no heading of a note.
const TITLE_CHARS: usize = 120;
const BLOCKS: [&str; 13] = ["p", "div", "br", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"];

/// Each type of item has its own field for where it appeared.
const VENUES: [(&str, VenueKind); 10] = [
    ("publicationTitle", VenueKind::Journal),
    ("proceedingsTitle", VenueKind::Conference),
    ("conferenceName", VenueKind::Conference),
    ("bookTitle", VenueKind::Book),
    ("encyclopediaTitle", VenueKind::Book),
    ("dictionaryTitle", VenueKind::Book),
    ("websiteTitle", VenueKind::Other),
    ("blogTitle", VenueKind::Other),
    ("forumTitle", VenueKind::Other),
    ("programTitle", VenueKind::Other),
];

/// Each item's id, the kind of a value, and the value. A collection is a tag, with those above it before slashes.
const VALUES: &str = "
    WITH RECURSIVE named (id, name) AS (
        SELECT collectionID, collectionName FROM collections WHERE parentCollectionID IS NULL
        UNION SELECT collectionID, name || '/' || collectionName FROM named JOIN collections ON parentCollectionID = id
    )
    SELECT itemID, fieldName, CAST(value AS TEXT) FROM itemData JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)
    UNION ALL SELECT * FROM (
        SELECT itemID, 'author', trim(coalesce(firstName, '') || ' ' || coalesce(lastName, ''))
        FROM itemCreators JOIN creators USING (creatorID) ORDER BY itemID, orderIndex
    )
    UNION ALL SELECT itemID, 'tag', name FROM itemTags JOIN tags USING (tagID)
    UNION ALL SELECT itemID, 'tag', name FROM collectionItems JOIN named ON id = collectionID
    UNION ALL SELECT coalesce(parentItemID, itemID), 'note', note FROM itemNotes
              WHERE itemID NOT IN (SELECT itemID FROM deletedItems)";
/// For the copy, before it is read, each with a table that it needs: editors and the like are no authors of an item
/// that has others, and a collection in the bin is no tag.
const LEFT_OUT: [(&str, &str); 2] = [
    (
        "creatorTypes",
        "WITH secondary AS (
             SELECT creatorTypeID FROM creatorTypes WHERE creatorType IN
             ('editor', 'seriesEditor', 'translator', 'contributor', 'bookAuthor', 'reviewedAuthor', 'recipient', 'counsel')
         )
         DELETE FROM itemCreators WHERE creatorTypeID IN secondary
         AND itemID IN (SELECT itemID FROM itemCreators WHERE creatorTypeID NOT IN secondary)",
    ),
    ("deletedCollections", "DELETE FROM collectionItems WHERE collectionID IN (SELECT collectionID FROM deletedCollections)"),
];
const KEYS: &str =
    "SELECT itemID, key FROM items WHERE itemID NOT IN (SELECT itemID FROM deletedItems) ORDER BY itemID";
/// Zotero 5 has none.
const ANNOTATIONS: &str = "
    SELECT coalesce(a.parentItemID, a.itemID), trim(coalesce(n.text, '') || ' ' || coalesce(n.comment, ''))
    FROM itemAnnotations n JOIN itemAttachments a ON a.itemID = n.parentItemID
    WHERE NOT EXISTS (SELECT 1 FROM deletedItems d WHERE d.itemID IN (n.itemID, a.itemID))";
/// The item that describes each, its key and path, and whether it is in the bin.
const ATTACHMENTS: &str = "
    SELECT coalesce(parentItemID, itemID), parentItemID IS NULL, key, path,
           EXISTS (SELECT 1 FROM deletedItems d WHERE d.itemID IN (a.itemID, a.parentItemID))
    FROM itemAttachments a JOIN items USING (itemID) WHERE path IS NOT NULL";

const IN_GROUPS: &str = "SELECT key, groupID FROM items JOIN groups USING (libraryID)";

/// The database, or one of its logs and backups.
pub fn is_database(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(DATABASE.as_bytes()))
}

pub fn is_housekeeping(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_own = HOUSEKEEPING.contains(&name) || name.starts_with("better-bibtex") || name.contains(".sqlite");
    is_own && path.with_file_name(DATABASE).is_file()
}

/// The database and its logs, whose changes are the catalogue's.
pub fn files(database: &Path) -> [PathBuf; 3] {
    ["", "-wal", "-journal"].map(|suffix| database.with_file_name([DATABASE, suffix].concat()))
}

/// Zotero locks its database for as long as it runs, so this reads a copy, with its log.
pub fn read(database: &Path) -> Result<Catalogue, Error> {
    let scratch = PrivateFolder::new()?;
    let copy = scratch.path().join(DATABASE);
    for (from, to) in files(database).iter().zip(files(&copy)) {
        // Not `fs::copy`, which would keep a read-only file so, and SQLite may have a log to roll back.
        match std::fs::File::open(from) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && from != database => {}
            original => _ = std::io::copy(&mut original?, &mut std::fs::File::create(to)?)?,
        }
    }
    let zotero = Connection::open(copy)?;
    for (table, sql) in LEFT_OUT {
        if zotero.table_exists(None, table)? {
            zotero.execute(sql, [])?;
        }
    }
    let mut with_file = HashSet::new();
    let items = items(&zotero)?;
    let storage = database.with_file_name("storage");
    let link_base = directories::BaseDirs::new()
        .and_then(|user| zotero_link_base(database.parent()?, user.home_dir(), user.config_dir()));
    let mut catalogue = Catalogue::default();
    if zotero.table_exists(None, "groups")? {
        catalogue.groups = zotero.prepare(IN_GROUPS)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    }
    for row in zotero.prepare(ATTACHMENTS)?.query_map([], |row| row.try_into())? {
        let (item, stands_alone, key, path, binned): (i64, bool, String, String, bool) = row?;
        let stored = path.strip_prefix("storage:").map(|name| storage.join(&key).join(name));
        // Only a stored file is sure to be in the same source.
        let has_notes = items.get(&item).is_some_and(|record| !record.notes.is_empty());
        if has_notes && !binned && stored.as_ref().is_some_and(|file| file.is_file()) {
            with_file.insert(item);
        }
        if binned {
            catalogue.binned.extend(stored.map(|_| storage.join(key)));
        } else if let Some(file) = stored.or_else(|| linked_file(&path, link_base.as_deref())) {
            let record = items.get(&item).cloned().unwrap_or_default();
            catalogue.keys.push((file.clone(), key));
            // An attachment's own title is its file's name, or "Full Text".
            catalogue.records.push((file, Record { title: record.title.filter(|_| !stands_alone), ..record }));
        }
    }
    for row in zotero.prepare(KEYS)?.query_map([], |row| row.try_into())? {
        let (item, key): (i64, String) = row?;
        catalogue
            .notes
            .extend(items.get(&item).filter(|_| !with_file.contains(&item)).and_then(|item| note(key, item)));
    }
    Ok(catalogue)
}

/// A link is a full path, or `attachments:` and a path below the `base` that Zotero's settings name.
fn linked_file(link: &str, base: Option<&Path>) -> Option<PathBuf> {
    let file = match link.strip_prefix("attachments:") {
        Some(relative) => relative.split('/').fold(base?.to_owned(), |folder, name| folder.join(name)),
        None => PathBuf::from(link),
    };
    file.is_absolute().then_some(file)
}

/// The words are the user's, so the item's authors and date are not theirs.
fn note(key: String, item: &Record) -> Option<Note> {
    let lines = item.notes.iter().flat_map(|note| note.lines()).map(str::trim);
    let paragraphs = Vec::from_iter(lines.filter(|line| !line.is_empty()).map(str::to_owned));
    let opening = Some(paragraphs.first()?.clone()).filter(|line| line.chars().count() <= TITLE_CHARS);
    let mut details = Details::default();
    item.details.values(Field::Tag).for_each(|tag| details.add(Field::Tag, tag));
    Some(Note {
        key,
        title: item.title.as_ref().map(|title| format!("Notes on {title}")).or(opening),
        paragraphs,
        details,
    })
}

/// A line for each paragraph.
fn text_of(markup: &str) -> String {
    let note = Html::parse_fragment(markup);
    let piece = |node: &Node| match node {
        Node::Text(text) => text.replace('\n', " "),
        Node::Element(element) if BLOCKS.contains(&element.name()) => "\n".to_owned(),
        Node::Element(element) if matches!(element.name(), "td" | "th") => " ".to_owned(),
        _ => String::new(),
    };
    String::from_iter(note.root_element().descendants().map(|node| piece(node.value()))).trim().to_owned()
}

fn items(zotero: &Connection) -> Result<HashMap<i64, Record>, Error> {
    let mut items: HashMap<i64, Record> = HashMap::new();
    for row in zotero.prepare(VALUES)?.query_map([], |row| row.try_into())? {
        let (item, kind, value): (i64, String, Option<String>) = row?;
        let record = items.entry(item).or_default();
        let Some(value) = value else { continue };
        if let Some(&(_, venue_kind)) = VENUES.iter().find(|(field, _)| *field == kind) {
            // The proceedings are cited rather than their conference.
            if record.venue.is_none() || kind != "conferenceName" {
                record.venue = Some(value);
            }
            record.details.add(Field::VenueKind, venue_kind.into());
            continue;
        }
        match kind.as_str() {
            "title" | "caseName" | "nameOfAct" | "subject" => record.title = Some(value),
            "citationKey" => record.details.add(Field::CitationKey, &value),
            "note" => record.notes.push(text_of(&value)),
            "author" => record.details.add(Field::Author, &value),
            "tag" => record.details.add(Field::Tag, &value),
            // `2013-03-00 March 2013`: a sortable form with zeros for what is unknown, and then what was typed.
            "date" | "dateDecided" | "issueDate" => {
                record.details.add(Field::Date, value.split(' ').next().unwrap_or_default().trim_end_matches("-00"));
            }
            "DOI" => record.details.add(Field::Doi, &value),
            "ISBN" => record.details.add(Field::Isbn, &value),
            "archiveID" | "extra" => {
                for line in value.lines() {
                    // Before Zotero had a field for it, Better BibTeX kept it here.
                    match line.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case("citation key")) {
                        Some((_, key)) => record.details.add(Field::CitationKey, key),
                        None => record.details.add_identifier(line),
                    }
                }
            }
            _ => {}
        }
    }
    if zotero.table_exists(None, "itemAnnotations")? {
        for row in zotero.prepare(ANNOTATIONS)?.query_map([], |row| row.try_into())? {
            let (item, text): (i64, String) = row?;
            items.entry(item).or_default().notes.push(text);
        }
    }
    Ok(items)
}
