-- Format 1. docs/library-format.md explains how the tables fit together.
-- AUTOINCREMENT keeps an id from being used again, so an id that another process still holds can only miss.

CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE sources (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    path       BLOB NOT NULL UNIQUE,
    is_folder  INTEGER NOT NULL,
    offline    INTEGER NOT NULL DEFAULT 0,
    exclusions TEXT NOT NULL DEFAULT ''
) STRICT;

-- The bytes of a file, as one version of one reader read them.
CREATE TABLE contents (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    hash     BLOB NOT NULL,
    reader   TEXT NOT NULL,
    version  INTEGER NOT NULL,
    ocr      TEXT,
    unlocked INTEGER NOT NULL,
    complete INTEGER NOT NULL DEFAULT 0,
    files    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX contents_by_hash ON contents (hash);
CREATE INDEX contents_unused ON contents (id) WHERE files = 0;

CREATE TABLE files (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id       INTEGER NOT NULL REFERENCES sources,
    path            BLOB NOT NULL UNIQUE,
    file_type       TEXT NOT NULL,
    size            INTEGER NOT NULL,
    modified        INTEGER NOT NULL,
    queue           INTEGER,
    content_id      INTEGER REFERENCES contents,
    rule            TEXT,
    problem_code    TEXT,
    problem_message TEXT
) STRICT;
CREATE INDEX files_by_source ON files (source_id);
CREATE INDEX files_by_content ON files (content_id);
CREATE INDEX files_queued ON files (queue, size) WHERE queue IS NOT NULL;
CREATE INDEX files_left_out ON files (rule) WHERE rule IS NOT NULL;
CREATE INDEX files_with_problems ON files (problem_code) WHERE problem_code IS NOT NULL;

CREATE TRIGGER file_relinked AFTER UPDATE OF content_id ON files WHEN old.content_id IS NOT new.content_id BEGIN
    UPDATE contents SET files = files - 1 WHERE id = old.content_id;
    UPDATE contents SET files = files + 1 WHERE id = new.content_id;
END;
CREATE TRIGGER file_deleted AFTER DELETE ON files BEGIN
    UPDATE contents SET files = files - 1 WHERE id = old.content_id;
END;

CREATE TABLE documents (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id      INTEGER NOT NULL REFERENCES contents,
    member          TEXT,
    file_type       TEXT,
    title           TEXT,
    sender          TEXT,
    sent            INTEGER,
    language        TEXT NOT NULL,
    passages        INTEGER NOT NULL DEFAULT 0,
    length          INTEGER NOT NULL DEFAULT 0,
    problem_code    TEXT,
    problem_message TEXT
) STRICT;
CREATE INDEX documents_by_content ON documents (content_id);
CREATE INDEX documents_with_problems ON documents (problem_code) WHERE problem_code IS NOT NULL;

-- The sums of `documents` for each language, which ranking needs for every query.
CREATE TABLE languages (
    language  TEXT PRIMARY KEY,
    documents INTEGER NOT NULL,
    passages  INTEGER NOT NULL,
    length    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER document_changed AFTER UPDATE OF language, passages, length ON documents BEGIN
    UPDATE languages
    SET documents = documents - (old.passages > 0), passages = passages - old.passages, length = length - old.length
    WHERE language = old.language;
    INSERT INTO languages VALUES (new.language, new.passages > 0, new.passages, new.length)
    ON CONFLICT DO UPDATE
    SET documents = documents + excluded.documents, passages = passages + new.passages, length = length + new.length;
END;
CREATE TRIGGER document_deleted AFTER DELETE ON documents BEGIN
    UPDATE languages
    SET documents = documents - (old.passages > 0), passages = passages - old.passages, length = length - old.length
    WHERE language = old.language;
END;

-- Rises with every change to the files or their text, so that a process can tell whether what it remembers still holds.
CREATE TABLE generation (number INTEGER NOT NULL) STRICT;
INSERT INTO generation VALUES (1);
CREATE TRIGGER file_counted AFTER UPDATE ON files BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER file_uncounted AFTER DELETE ON files BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER document_counted AFTER UPDATE ON documents BEGIN UPDATE generation SET number = number + 1; END;
CREATE TRIGGER document_uncounted AFTER DELETE ON documents BEGIN UPDATE generation SET number = number + 1; END;

-- What is embedded. Equal passages share a text, and so a vector, wherever they stand.
CREATE TABLE texts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    hash     BLOB NOT NULL UNIQUE,
    priority INTEGER,
    context  TEXT NOT NULL,
    body     TEXT NOT NULL
) STRICT;

-- A passage's id is its document's id times 2^24, plus its position in the document.
CREATE TABLE passages (
    id            INTEGER PRIMARY KEY,
    text_id       INTEGER NOT NULL REFERENCES texts,
    kind          INTEGER NOT NULL,
    length        INTEGER NOT NULL,
    heading_bytes INTEGER NOT NULL,
    continues     INTEGER NOT NULL,
    page          INTEGER,
    page_label    TEXT,
    section       TEXT,
    heading       TEXT,
    line          INTEGER
) STRICT;
CREATE INDEX passages_by_text ON passages (text_id);

-- Kindred's analyser makes the terms. FTS5 only splits them at spaces.
CREATE VIRTUAL TABLE passage_terms USING fts5(
    words, keys, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '~=+#._@/:-'"
);
CREATE VIRTUAL TABLE term_instances USING fts5vocab(passage_terms, instance);
CREATE VIRTUAL TABLE term_counts USING fts5vocab(passage_terms, row);
CREATE VIRTUAL TABLE name_terms USING fts5(words, content = '', contentless_delete = 1, tokenize = 'ascii');

-- Each model has a vec0 table, `vectors_<id>`, whose rowid is a text's id.
CREATE TABLE models (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    role       TEXT NOT NULL UNIQUE CHECK (role IN ('current', 'next')),
    spec       TEXT NOT NULL,
    hash       BLOB NOT NULL,
    profile    TEXT NOT NULL,
    dimensions INTEGER NOT NULL,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    vectors    INTEGER NOT NULL DEFAULT 0,
    removed    INTEGER NOT NULL DEFAULT 0,
    centre     BLOB
) STRICT;

CREATE TABLE pending (
    text_id  INTEGER NOT NULL REFERENCES texts,
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    priority INTEGER NOT NULL,
    failure  TEXT,
    PRIMARY KEY (text_id, model_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX pending_in_order ON pending (model_id, priority) WHERE failure IS NULL;
CREATE INDEX pending_failed ON pending (text_id) WHERE failure IS NOT NULL;

-- One bit for each dimension of a vector: whether it lies above the model's centre. Only large libraries have them.
CREATE TABLE sketches (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    text_id  INTEGER NOT NULL REFERENCES texts,
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    bits     BLOB NOT NULL
) STRICT;
CREATE INDEX sketches_by_text ON sketches (text_id);

CREATE TABLE signatures (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    hashes      BLOB NOT NULL
) STRICT;

CREATE TABLE map (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    x           REAL NOT NULL,
    y           REAL NOT NULL,
    cluster     INTEGER NOT NULL,
    landmark    INTEGER NOT NULL
) STRICT;

CREATE TABLE quotes (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    path      TEXT NOT NULL,
    title     TEXT NOT NULL,
    place     TEXT,
    text      TEXT NOT NULL,
    UNIQUE (path, text)
) STRICT;

CREATE TABLE searches (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    query   TEXT NOT NULL,
    filters TEXT NOT NULL,
    saved   INTEGER NOT NULL,
    UNIQUE (query, filters)
) STRICT;
