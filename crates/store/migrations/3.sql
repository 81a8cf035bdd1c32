-- Format 3. It rewrites no table that grows with the text, and embeds nothing again.
-- An older library that cannot be written is read through views (src/outdated.rs), which match columns by their
-- position and fill new ones with their defaults. So columns are only added at the end, or renamed.

-- The user has named it in its source's patterns, so its keys and passwords are read too.
ALTER TABLE files ADD COLUMN reads_secrets INTEGER NOT NULL DEFAULT 0;
-- The rule by which it, or a part of its text, is left out as a secret. It is JSON, like `files.rule`.
ALTER TABLE documents ADD COLUMN secret_rule TEXT;
CREATE INDEX documents_with_secrets ON documents (secret_rule) WHERE secret_rule IS NOT NULL;
