-- Format 2. It rewrites no table that grows with the text, so it is quick in any library.
-- A library of format 1 that cannot be written is read through views (src/outdated.rs), which match columns by their
-- position and fill new ones with their defaults. So columns are only added at the end, or renamed.

-- Reranking was off unless it was chosen, and the choice was saved with every other setting.
UPDATE settings SET value = json_remove(value, '$.rerank')
WHERE key = 'settings' AND CASE WHEN json_valid(value) THEN value ->> '$.rerank' IS false END;

-- JSON, which is worded when it is shown. So is `pending.failure` and `files.rule`. Format 1's sentences stay as they are.
ALTER TABLE files RENAME COLUMN problem_message TO problem_facts;
ALTER TABLE documents RENAME COLUMN problem_message TO problem_facts;

-- It is no longer listed, and its files are being deleted.
ALTER TABLE sources ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
-- Its text, and that of the sources inside it, is never sent to an embedding server.
ALTER TABLE sources ADD COLUMN local_only INTEGER NOT NULL DEFAULT 0;

-- No file holds it or ever will, and it is being deleted.
ALTER TABLE contents ADD COLUMN discarded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX contents_discarded ON contents (id) WHERE discarded;

-- The body as a Zstandard frame. `body` is then empty.
ALTER TABLE texts ADD COLUMN compressed BLOB;

-- It has a second vec0 table, `codes_<id>`, with its vectors in 9 bits a dimension. Only large libraries have one.
ALTER TABLE models ADD COLUMN quantised INTEGER NOT NULL DEFAULT 0;

-- A page of the word index is four overflow pages of SQLite's and a stub. Freeing those writes nothing to the log.
INSERT INTO passage_terms (passage_terms, rank) VALUES ('pgsz', 16960);
-- A level is merged again when a third of its rows are deleted. At FTS5's tenth, deleting all would write it ten times.
INSERT INTO passage_terms (passage_terms, rank) VALUES ('deletemerge', 33);

-- What OCR found in one picture or scanned page: words with their boxes.
CREATE TABLE pictures (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    page        INTEGER,
    hash        BLOB NOT NULL,
    words       BLOB NOT NULL
) STRICT;
CREATE INDEX pictures_by_document ON pictures (document_id, page);
CREATE INDEX pictures_by_hash ON pictures (hash);

-- What a document's own bytes say of it, a row for each value: `author`, `date`, `tag`, `alias`, `doi`, `link`, `to`.
-- A mail has its `message-id` and a `reference` to each mail that it answers, and a thread is what those join.
CREATE TABLE details (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    field       TEXT NOT NULL,
    position    INTEGER NOT NULL,
    value       TEXT NOT NULL,
    PRIMARY KEY (document_id, field, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX details_by_value ON details (field, value);

-- The same for what is said of a file and not of its copies. `origin` is the file that says it: the file itself by its
-- name, a Zotero database or a bibliography.
CREATE TABLE file_details (
    file_id  INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    origin   INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    field    TEXT NOT NULL,
    position INTEGER NOT NULL,
    value    TEXT NOT NULL,
    PRIMARY KEY (file_id, origin, field, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX file_details_by_origin ON file_details (origin);
CREATE INDEX file_details_by_value ON file_details (field, value);

-- What the user says, which wins. It points to no row that indexing makes: an edited file is found again by its path,
-- and a moved one by the hash of its bytes. `member` is empty for the file itself, and `value` is a JSON list.
CREATE TABLE corrections (
    path      BLOB NOT NULL,
    member    TEXT NOT NULL,
    field     TEXT NOT NULL,
    value     TEXT NOT NULL,
    hash      BLOB NOT NULL,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    PRIMARY KEY (path, member, field)
) STRICT, WITHOUT ROWID;

-- The first has no name until the user gives it one.
CREATE TABLE collections (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT UNIQUE
) STRICT;
INSERT INTO collections (id) VALUES (1);

-- Like a correction, a quote finds its document again by path, member and hash, and its place by page and text.
ALTER TABLE quotes RENAME TO old_quotes;
CREATE TABLE quotes (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id     INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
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
-- Format 1 left a quote with the outer source when a source was added inside it.
INSERT INTO quotes (id, source_id, path, title, place, text, position)
SELECT id, coalesce((
    SELECT s.id FROM sources s
    WHERE substr(q.path || '/', 1, length(CAST(s.path AS TEXT)) + 1) IN (s.path || '/', s.path || '\')
    ORDER BY length(s.path) DESC LIMIT 1
), source_id), path, title, place, text, id
FROM old_quotes q;
DROP TABLE old_quotes;

-- What a later reading of the same file needs in order to build on a content. `checkpoint` is the indexer's own JSON.
ALTER TABLE contents ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contents ADD COLUMN head BLOB;
ALTER TABLE contents ADD COLUMN splitter INTEGER NOT NULL DEFAULT 1;
ALTER TABLE contents ADD COLUMN embeds_all INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contents ADD COLUMN checkpoint TEXT;
CREATE INDEX contents_by_head ON contents (head) WHERE head IS NOT NULL;

-- A branch is a member of the file itself with all that lies inside it. Its documents share its number and its key,
-- and the first `branch_chars` characters of their names. They are in the order of branch, position and id.
ALTER TABLE documents ADD COLUMN branch INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN branch_key BLOB;
ALTER TABLE documents ADD COLUMN branch_chars INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
-- The hash of the bytes from which OCR read its text.
ALTER TABLE documents ADD COLUMN recognised BLOB;
CREATE INDEX documents_recognised ON documents (recognised) WHERE recognised IS NOT NULL;
-- The generation in which its passages last changed, for a file that grew.
ALTER TABLE documents ADD COLUMN revised INTEGER;
CREATE INDEX documents_revised ON documents (revised) WHERE revised IS NOT NULL;
-- How many of its passages get no vector because there are too many. Format 1 embedded 100 of a log or a table.
ALTER TABLE documents ADD COLUMN words_only INTEGER NOT NULL DEFAULT 0;
CREATE INDEX documents_words_only ON documents (content_id) WHERE words_only > 0;
UPDATE documents SET words_only = passages - 100
WHERE passages > 100 AND content_id IN (SELECT id FROM contents WHERE reader IN ('data', 'csv', 'spreadsheet'));

-- The user wants a vector for each of its passages.
ALTER TABLE files ADD COLUMN embeds_all INTEGER NOT NULL DEFAULT 0;
-- It is a folder on which a drive was last seen mounted.
ALTER TABLE files ADD COLUMN is_mount INTEGER NOT NULL DEFAULT 0;
CREATE INDEX files_mounts ON files (id) WHERE is_mount;
CREATE INDEX files_fresh ON files (modified) WHERE queue = 1;
