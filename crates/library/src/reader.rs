//! Shows a document: its real pages where they can be drawn, and else its stored text.

use std::path::{Path, PathBuf};

use kindred_reader::{
    Excerpt, QuotationRanges, conversation_around, file_and_document, headings_and_body, marked_heading, marked_words,
    obsidian_address, opens_in_obsidian, zotero_address,
};
use kindred_search::{Highlighter, place_of};
use kindred_store::{File, Filter};
use kindred_text::Query;
use kindred_types::paths::{name_of, real_path, shown};
use kindred_types::{
    App, DocumentId, DocumentRef, Focus, Match, Outline, PageWord, Passage, PassageId, PassageKind, Quotation,
    TextPart, TextPassage, View,
};

use crate::paths::documents_at;
use crate::{Code, Error, Library, Result};

const MAX_PASSAGES: u32 = 500;
const MAX_MATCHES: usize = 5000;

impl Library {
    pub async fn outline(&self, id: DocumentRef, query: &str) -> Result<Outline> {
        let query = Query::parse(query, true);
        let conversation = self.read(|snapshot| conversation_around(snapshot, id, &query))?;
        let matching =
            self.searcher.with_index(move |index| index.matching_passages(&query, DocumentId(id.document))).await?;
        let (file, document, location, matches) = self.read(|snapshot| {
            let (file, document) = file_and_document(snapshot, id)?;
            let location = snapshot
                .locations(DocumentId(id.document), &Filter::default())?
                .into_iter()
                .find(|location| location.file == file.id);
            let passages = matching.into_iter().take(MAX_MATCHES);
            let matches = passages
                .map(|passage| Ok(Match { index: passage.index(), page: snapshot.page_of(passage)? }))
                .collect::<Result<Vec<Match>>>()?;
            Ok((file, document, location.ok_or_else(Error::gone)?, matches))
        })?;
        let pages = self.reader.page_sizes(id).await?;
        let (title, details) = self.details(id)?;
        let mut page_passages = Vec::new();
        if !pages.is_empty() {
            let by_page = self.read(|snapshot| Ok(snapshot.passages_by_page(DocumentId(id.document))?))?;
            page_passages.extend(by_page.into_iter().map(|(page, first, last)| (page, first.index(), last.index())));
        }
        Ok(Outline {
            title,
            details,
            path: shown(&file.path),
            member: document.member,
            file_type: location.file_type,
            modified: location.dates.modified,
            sender: document.sender,
            view: if pages.is_empty() { View::Text } else { View::Pages },
            stale: self.reader.staleness(&file),
            pages,
            passage_count: document.passages,
            matches,
            page_passages,
            note: self.reader.note(id).await?,
            conversation,
            app: self.app_of(&file)?,
        })
    }

    pub async fn passages(&self, id: DocumentRef, from: u32, count: u32, focus: &Focus) -> Result<Vec<TextPassage>> {
        let first = PassageId::new(DocumentId(id.document), from);
        let (document, passages) = self.read(|snapshot| {
            Ok((file_and_document(snapshot, id)?.1, snapshot.passages(first, count.min(MAX_PASSAGES))?))
        })?;
        let query = Query::parse(&focus.query, true);
        let highlighter = Highlighter::new(&query, &document.language);
        let mut shown = Vec::new();
        for (passage, index) in passages.into_iter().zip(from..) {
            let text = passage.own_text();
            let quotation = if focus.passage == Some(index) {
                self.quotation(focus, &query, &highlighter, text).await
            } else {
                None
            };
            let quoted = quotation.map(|quotation| QuotationRanges::find(&quotation, text, 0)).unwrap_or_default();
            let words = highlighter.words(text);
            let (headings, body) = headings_and_body(&passage);
            shown.push(TextPassage {
                index,
                place: place_of(&passage),
                headings: quoted.spans(text, headings, &words),
                body: quoted.spans(text, body, &words),
                preformatted: passage.kind == PassageKind::Preformatted,
                continues: passage.continues_paragraph(),
                quoted: passage.kind == PassageKind::Quoted,
            });
        }
        Ok(shown)
    }

    pub async fn page_words(&self, id: DocumentRef, page: u32, focus: &Focus) -> Result<Vec<PageWord>> {
        let (_, document) = self.read(|snapshot| file_and_document(snapshot, id))?;
        let words = self.reader.words_on(id, page).await?;
        // A picture is one page, and its passages have no number.
        let passage = self.passage(id, focus.passage)?.filter(|passage| passage.page.unwrap_or(1) == page);
        let passage = passage.as_ref().map(Passage::own_text);
        let query = Query::parse(&focus.query, true);
        let highlighter = Highlighter::new(&query, &document.language);
        let quotation = match passage {
            Some(text) if !words.is_empty() => self.quotation(focus, &query, &highlighter, text).await,
            _ => None,
        };
        Ok(marked_words(words, &highlighter, passage, quotation.as_ref(), &self.quotes.collected_on(id, page)?))
    }

    /// What to mark in the focused passage: the quotation that was asked for, or else its sentence nearest the query.
    async fn quotation(
        &self,
        focus: &Focus,
        query: &Query,
        highlighter: &Highlighter<'_>,
        text: &str,
    ) -> Option<Quotation> {
        if focus.quotation.is_some() {
            return focus.quotation.clone();
        }
        let sentence = self.searcher.telling_sentence(query, highlighter, text).await?;
        Some(Quotation { before: text[sentence].to_owned(), answer: String::new(), after: String::new() })
    }

    /// Passages of a file as the library has them, and whether more follow. The file itself is not opened.
    pub fn stored_text(&self, path: &Path, excerpt: &Excerpt) -> Result<(Vec<TextPart>, bool)> {
        self.read(|snapshot| excerpt.read(snapshot, &documents_at(snapshot, path)?.1))
    }

    /// The address by which Zotero or Obsidian opens a document, at the passage's page or heading.
    pub fn app_address(&self, id: DocumentRef, passage: Option<u32>) -> Result<String> {
        let (file, document) = self.read(|snapshot| file_and_document(snapshot, id))?;
        let at = passage.map(|index| PassageId::new(DocumentId(id.document), index));
        let passage = self.passage(id, passage)?.unwrap_or_default();
        let address = match self.app_of(&file)? {
            Some(App::Zotero) => {
                let item = self.indexer.zotero_item(&file, document.member.as_deref())?;
                item.map(|item| zotero_address(&item, &file.path, passage.page))
            }
            Some(App::Obsidian) => {
                let heading = self.read(|snapshot| at.map_or(Ok(None), |at| marked_heading(snapshot, at)))?;
                Some(obsidian_address(&file.path, heading.as_deref()))
            }
            None => None,
        };
        let unknown = format!("Neither Zotero nor Obsidian has {}. Open it in its own app.", name_of(&file.path));
        address.ok_or_else(|| Error::new(Code::NotFound, unknown))
    }

    fn app_of(&self, file: &File) -> Result<Option<App>> {
        if self.indexer.zotero_of(file)?.is_some() {
            return Ok(Some(App::Zotero));
        }
        Ok(opens_in_obsidian(&file.path).then_some(App::Obsidian))
    }

    fn passage(&self, id: DocumentRef, index: Option<u32>) -> Result<Option<Passage>> {
        let Some(index) = index else { return Ok(None) };
        self.read(|snapshot| Ok(snapshot.passage(PassageId::new(DocumentId(id.document), index))?))
    }

    /// The path of a file that the desktop can be asked to open without running it.
    pub fn path_to_open(&self, file: i64) -> Result<PathBuf> {
        let path = self.path_of(file)?;
        let real = real_path(&path)
            .map_err(|cause| Error::new(Code::Offline, format!("{} cannot be opened: {cause}.", path.display())))?;
        // Some desktops go by a file's content, so an executable must not be a script or program under another name.
        let runs = || {
            let mut start = [0; 2];
            let read = std::fs::File::open(&real).and_then(|mut file| std::io::Read::read(&mut file, &mut start));
            real.metadata().is_ok_and(|metadata| is_executable(&metadata))
                && (read.is_err() || matches!(&start, b"#!" | b"\x7FE" | b"MZ" | b"[D"))
        };
        let extension = real.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !kindred_extract::is_safe_to_open(&extension) || runs() {
            return Err(Error::new(
                Code::UnsafeToOpen,
                format!("Opening {} might run it. Show it in its folder, and open it from there.", path.display()),
            ));
        }
        Ok(path)
    }
}

/// Whether the system might run the file if it were asked to open it.
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    return !metadata.is_file();
}
