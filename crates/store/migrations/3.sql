-- Format 3. It rewrites no table that grows with the text, and embeds nothing again.
-- An older library that cannot be written is read through views (src/outdated.rs), which match columns by their
-- names and fill new ones with their defaults.

-- The user has named it in its source's patterns, so its keys and passwords are read too.
ALTER TABLE files ADD COLUMN reads_secrets INTEGER NOT NULL DEFAULT 0;
-- The rule by which it, or a part of its text, is left out as a secret. It is JSON, like `files.rule`.
ALTER TABLE documents ADD COLUMN secret_rule TEXT;
CREATE INDEX documents_with_secrets ON documents (secret_rule) WHERE secret_rule IS NOT NULL;

-- A document that the user has worked on. It points to no row that indexing makes, so it outlives its file and its
-- source, and src/tracking.rs finds the document again. Whatever the user decides about a document points here.
CREATE TABLE tracked_documents (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Where it is, or was last. `member` is empty for the file itself.
    path     BLOB NOT NULL,
    member   TEXT NOT NULL,
    -- Of its file's bytes.
    hash     BLOB NOT NULL,
    -- A sample of its text, as hashes, which tells an edit from an unrelated file of the same name.
    sample   BLOB,
    -- 0 while another document is at its path.
    attached INTEGER NOT NULL DEFAULT 1,
    -- The ids of the other files that had its bytes while it was in place, as a JSON list. It has not moved to those.
    copies   TEXT NOT NULL DEFAULT '[]',
    -- The content at its path that `sample` was last compared with.
    compared TEXT,
    -- The id of its content when it was last in place.
    content  INTEGER
) STRICT;
CREATE INDEX tracked_documents_by_path ON tracked_documents (path, member);
CREATE INDEX tracked_documents_by_hash ON tracked_documents (hash);
INSERT INTO tracked_documents (path, member, hash) SELECT path, member, hash FROM corrections GROUP BY path, member;

-- `value` is a JSON list.
CREATE TABLE corrected_fields (
    tracked_id INTEGER NOT NULL REFERENCES tracked_documents ON DELETE CASCADE,
    field      TEXT NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (tracked_id, field)
) STRICT, WITHOUT ROWID;
INSERT INTO corrected_fields SELECT id, field, value FROM corrections JOIN tracked_documents USING (path, member);

-- The corrections that hold just now, in the shape of format 2's table.
DROP TABLE corrections;
CREATE VIEW corrections AS
SELECT path, member, field, value, hash FROM tracked_documents JOIN corrected_fields ON tracked_id = id WHERE attached;

-- A quote no longer belongs to a source, so it stays when that is removed.
ALTER TABLE quotes RENAME TO old_quotes;
CREATE TABLE quotes (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    path          TEXT NOT NULL,
    title         TEXT NOT NULL,
    place         TEXT,
    text          TEXT NOT NULL,
    collection_id INTEGER NOT NULL DEFAULT 1 REFERENCES collections ON DELETE CASCADE,
    position      INTEGER NOT NULL DEFAULT 0,
    note          TEXT,
    member        TEXT,
    hash          BLOB,
    page          INTEGER,
    reference     TEXT,
    UNIQUE (collection_id, path, text)
) STRICT;
INSERT INTO quotes
SELECT id, path, title, place, text, collection_id, position, note, member, hash, page, reference FROM old_quotes;
DROP TABLE old_quotes;

-- It is offline because its folder is there without any of its files. They may have been deleted.
ALTER TABLE sources ADD COLUMN emptied INTEGER NOT NULL DEFAULT 0;

-- The files and folders that are marked as private, or were until they were removed or moved. See src/private_places.rs.
CREATE TABLE private_places (
    path     BLOB NOT NULL,
    -- What the file system knew it by, whatever its name. Empty where that is not known.
    identity TEXT NOT NULL,
    PRIMARY KEY (path, identity)
) STRICT, WITHOUT ROWID;
INSERT INTO private_places SELECT path, '' FROM sources WHERE local_only AND NOT removed;

-- Earlier formats kept words of deleted files in the word index. See src/traces.rs.
INSERT INTO settings SELECT 'traces_since', '0' WHERE EXISTS (SELECT 1 FROM sources);

-- Tables of documents by questions. `search` is the JSON of a query and filters, or NULL where the rows were chosen.
CREATE TABLE question_tables (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    name   TEXT NOT NULL UNIQUE,
    search TEXT
) STRICT;

CREATE TABLE table_columns (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES question_tables ON DELETE CASCADE,
    question TEXT NOT NULL,
    -- Rises with each new cell and each decision. The cells have learnt from those up to `learnt`.
    revision INTEGER NOT NULL DEFAULT 0,
    learnt   INTEGER NOT NULL DEFAULT 0,
    UNIQUE (table_id, question)
) STRICT;

-- The documents that the user has put into a table, or taken out of it, whatever its search finds.
CREATE TABLE chosen_rows (
    table_id   INTEGER NOT NULL REFERENCES question_tables ON DELETE CASCADE,
    tracked_id INTEGER NOT NULL REFERENCES tracked_documents ON DELETE CASCADE,
    included   INTEGER NOT NULL,
    PRIMARY KEY (table_id, tracked_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX chosen_rows_by_document ON chosen_rows (tracked_id);

-- What the user has made of a cell. `decision` is JSON, with the words that were confirmed.
CREATE TABLE cell_work (
    column_id  INTEGER NOT NULL REFERENCES table_columns ON DELETE CASCADE,
    tracked_id INTEGER NOT NULL REFERENCES tracked_documents ON DELETE CASCADE,
    decision   TEXT,
    note       TEXT,
    UNIQUE (column_id, tracked_id)
) STRICT;
CREATE INDEX cell_work_by_document ON cell_work (tracked_id);

-- What Kindred has found for a cell, as JSON: positions and scores, and no text. It is made again when the document's
-- `revision` differs, or it lacks one of the `inputs` that it would have now, such as a model.
CREATE TABLE cells (
    column_id   INTEGER NOT NULL REFERENCES table_columns ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    revision    TEXT NOT NULL,
    inputs      TEXT NOT NULL,
    suggestion  TEXT NOT NULL,
    candidates  TEXT NOT NULL,
    UNIQUE (column_id, document_id)
) STRICT;
CREATE INDEX cells_by_document ON cells (document_id);

-- A view asks of every document which sources hold it, and whether it was unlocked. These answer without a table's rows.
DROP INDEX files_by_content;
CREATE INDEX files_by_content ON files (content_id, source_id);
CREATE INDEX contents_unlocked ON contents (id) WHERE unlocked;
