//! `kindred://` links to passages. Any program can send one, so a link is looked up in the library and never on disk.

use std::collections::HashMap;
use std::path::Path;

use kindred_store::{Filter, Snapshot};
use kindred_types::paths::shown;
use kindred_types::{Code, DocumentId, DocumentRef, Error, LinkTarget, Match, Passage, PassageId, Result};
use url::{Url, form_urlencoded};

use crate::Reader;

const START: &str = "kindred://passage?";
/// The hex digits of a passage's hash in a link: enough to tell the passages of a document apart.
const FINGERPRINT_DIGITS: usize = 12;
/// How many passages are in memory at a time.
const CHUNK: u32 = 256;

struct Link {
    path: String,
    member: Option<String>,
    /// Finds the document again when its file has moved.
    document: DocumentId,
    passage: u32,
    /// Finds the passage again when the file has changed around it.
    fingerprint: String,
}

impl Reader {
    pub fn link(&self, id: DocumentRef, passage: u32) -> Result<String> {
        let path = shown(&self.path_of(id.file)?);
        let document = DocumentId(id.document);
        let (stored, text) = self.database.read(|snapshot| {
            snapshot
                .document(document)?
                .zip(snapshot.passage(PassageId::new(document, passage))?)
                .ok_or_else(Error::gone)
        })?;
        let mut fields = form_urlencoded::Serializer::new(String::new());
        fields.append_pair("path", &path).extend_pairs(stored.member.map(|member| ("member", member)));
        fields.append_pair("document", &id.document.to_string()).append_pair("passage", &passage.to_string());
        Ok(format!("{START}{}", fields.append_pair("text", &fingerprint(&text)).finish()))
    }

    pub fn follow_link(&self, link: &str) -> Result<LinkTarget> {
        let incomplete = || Error::new(Code::Usage, "That is not a whole Kindred link. Copy it again.");
        let link = Link::parse(link).ok_or_else(incomplete)?;
        let unknown =
            "The link leads to a document that is not in this library. Add it, or open the library that has it.";
        self.database.read(|snapshot| link.target(snapshot)?.ok_or_else(|| Error::new(Code::NotFound, unknown)))
    }
}

impl Link {
    fn parse(link: &str) -> Option<Self> {
        let url = Url::parse(link).ok().filter(|url| url.scheme() == "kindred" && url.host_str() == Some("passage"))?;
        let mut fields: HashMap<String, String> = url.query_pairs().into_owned().collect();
        Some(Self {
            path: fields.remove("path")?,
            member: fields.remove("member"),
            document: DocumentId(fields.get("document")?.parse::<u32>().ok()?.into()),
            passage: fields.get("passage")?.parse().ok()?,
            fingerprint: fields.remove("text").filter(|digits| digits.len() == FINGERPRINT_DIGITS)?,
        })
    }

    fn target(&self, snapshot: &Snapshot) -> Result<Option<LinkTarget>> {
        let mut at_path = None;
        for document in self.documents_at_path(snapshot)? {
            let target = self.target_in(snapshot, document)?;
            if target.as_ref().is_some_and(|target| target.passage.is_some()) {
                return Ok(target);
            }
            at_path = at_path.or(target);
        }
        // In another library the number is another document's, so it counts only with the passage's own words.
        Ok(self.target_in(snapshot, self.document)?.filter(|moved| moved.passage.is_some()).or(at_path))
    }

    /// Messages of a mailbox may share a name.
    fn documents_at_path(&self, snapshot: &Snapshot) -> Result<Vec<DocumentId>> {
        let Some(content) = snapshot.file_at(Path::new(&self.path))?.and_then(|file| file.content) else {
            return Ok(Vec::new());
        };
        let mut named = Vec::new();
        for id in snapshot.documents_of(content)? {
            named.extend(snapshot.document(id)?.filter(|document| document.member == self.member).map(|_| id));
        }
        Ok(named)
    }

    fn target_in(&self, snapshot: &Snapshot, document: DocumentId) -> Result<Option<LinkTarget>> {
        let locations = snapshot.locations(document, &Filter::default())?;
        let named = locations.iter().find(|location| shown(&location.path) == self.path);
        let (Some(location), Some(stored)) = (named.or(locations.first()), snapshot.document(document)?) else {
            return Ok(None);
        };
        let mut same = Vec::new();
        for first in (0..stored.passages).step_by(CHUNK as usize) {
            let passages = snapshot.passages(PassageId::new(document, first), CHUNK)?.into_iter().zip(first..);
            let found = passages.filter(|(passage, _)| fingerprint(passage) == self.fingerprint);
            same.extend(found.map(|(passage, index)| Match { index, page: passage.page }));
        }
        Ok(Some(LinkTarget {
            id: DocumentRef { file: location.file.0, document: document.0 },
            path: shown(&location.path),
            passage: same.into_iter().min_by_key(|found| found.index.abs_diff(self.passage)),
        }))
    }
}

fn fingerprint(passage: &Passage) -> String {
    blake3::hash(passage.own_text().as_bytes()).to_hex()[..FINGERPRINT_DIGITS].to_owned()
}
