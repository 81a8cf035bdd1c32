//! Shows a document: its real pages where they can be drawn, and else its stored text.

use std::ops::Range;
use std::path::PathBuf;

use kindred_extract::Recognition;
use kindred_search::{Highlighter, place_of, spans};
use kindred_store::{Content, Document, File, Filter, Snapshot, Stamp};
use kindred_text::{Query, tokens};
use kindred_types::paths::{real_path, shown};
use kindred_types::{DocumentId, FileId, Passage, PassageId, PassageKind};
use kindred_worker::{Priority, ReaderWorker};

use crate::types::{DocumentRef, Focus, Match, Outline, PageSize, PageWord, Stale, TextPassage, View};
use crate::{Code, Error, Library, Result, conversation};

const MAX_PAGE_WIDTH: u32 = 4096;
const MAX_PASSAGES: u32 = 500;
const MAX_MATCHES: usize = 5000;
/// How many letters of each end of a passage are looked for where the page does not hold it letter for letter.
const ANCHOR_LETTERS: usize = 24;

pub(crate) fn open(library: &Snapshot, id: DocumentRef) -> Result<(File, Document)> {
    library.file(FileId(id.file))?.zip(library.document(DocumentId(id.document))?).ok_or_else(Error::gone)
}

/// Their bytes of a passage's own text.
pub(crate) fn headings_and_body(passage: &Passage) -> (Range<usize>, Range<usize>) {
    let text = passage.own_text();
    let headings = if passage.continues { 0 } else { text.floor_char_boundary(passage.heading_bytes as usize) };
    (0..headings, text.len() - text[headings..].trim_start_matches('\n').len()..text.len())
}

impl Library {
    pub async fn outline(&self, id: DocumentRef, query: &str) -> Result<Outline> {
        let query = Query::parse(query, true);
        let conversation = self.read(|library| conversation::around(library, id, &query))?;
        let matching =
            self.searcher.with_index(move |index| index.matching_passages(&query, DocumentId(id.document))).await?;
        let (file, document, location, matches) = self.read(|library| {
            let (file, document) = open(library, id)?;
            let location = library
                .locations(DocumentId(id.document), &Filter::default())?
                .into_iter()
                .find(|location| location.file == file.id);
            let passages = matching.into_iter().take(MAX_MATCHES);
            let matches = passages
                .map(|passage| Ok(Match { index: passage.index(), page: library.page_of(passage)? }))
                .collect::<Result<Vec<Match>>>()?;
            Ok((file, document, location.ok_or_else(Error::gone)?, matches))
        })?;
        let mut pages = Vec::new();
        if let Some(path) = self.drawable(id)? {
            // Where the pages cannot be drawn, the stored text still can.
            let sizes =
                self.draw(async |reader| reader.page_sizes(&path).await.map_err(|fault| fault.into_error(&path))).await;
            pages.extend(sizes.into_iter().flatten().map(|(width, height)| PageSize { width, height }));
        }
        let (title, details) = self.details(id)?;
        let mut page_passages = Vec::new();
        if !pages.is_empty() {
            let by_page = self.read(|library| Ok(library.passages_by_page(DocumentId(id.document))?))?;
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
            stale: staleness(&file),
            pages,
            passage_count: document.passages,
            matches,
            page_passages,
            note: self.note(id).await?,
            conversation,
            app: self.app_of(&file)?,
        })
    }

    pub async fn passages(&self, id: DocumentRef, from: u32, count: u32, focus: &Focus) -> Result<Vec<TextPassage>> {
        let first = PassageId::new(DocumentId(id.document), from);
        let (document, passages) =
            self.read(|library| Ok((open(library, id)?.1, library.passages(first, count.min(MAX_PASSAGES))?)))?;
        let query = Query::parse(&focus.query, true);
        let (highlighter, mut shown) = (Highlighter::new(&query, &document.language), Vec::new());
        for (passage, index) in passages.into_iter().zip(from..) {
            let sentence = if focus.passage == Some(index) {
                self.searcher.telling_sentence(&query, &highlighter, passage.own_text()).await
            } else {
                None
            };
            let text = passage.own_text();
            let words = highlighter.words(text);
            let (headings, body) = headings_and_body(&passage);
            shown.push(TextPassage {
                index,
                place: place_of(&passage),
                headings: spans(text, headings, &words, &sentence),
                body: spans(text, body, &words, &sentence),
                preformatted: passage.kind == PassageKind::Preformatted,
                continues: passage.continues,
                quoted: passage.kind == PassageKind::Quoted,
            });
        }
        Ok(shown)
    }

    /// A PNG or JPEG of a page, which counts from 1.
    pub async fn page_picture(&self, id: DocumentRef, page: u32, width: u32) -> Result<Vec<u8>> {
        let path = self.path_of(id.file)?;
        self.draw(async |reader| {
            reader
                .page_picture(&path, page, width.clamp(16, MAX_PAGE_WIDTH))
                .await
                .map_err(|fault| fault.into_error(&path))
        })
        .await
    }

    pub async fn page_words(&self, id: DocumentRef, page: u32, focus: &Focus) -> Result<Vec<PageWord>> {
        let ((file, document), passage, pictures) = self.read(|library| {
            let passage = focus.passage.map(|index| library.passage(PassageId::new(DocumentId(id.document), index)));
            // A picture is one page, and its passages have no number.
            let passage = passage.transpose()?.flatten().filter(|passage| passage.page.unwrap_or(1) == page);
            Ok((open(library, id)?, passage, library.pictures_on(DocumentId(id.document), page)?))
        })?;
        let pictures = pictures.iter().filter_map(|stored| Recognition::from_stored(stored)).collect();
        let words = self
            .draw(async |reader| {
                reader.page_words(&file.path, page, pictures).await.map_err(|fault| fault.into_error(&file.path))
            })
            .await?;
        let text: String = words.iter().map(|word| word.text.as_str()).collect();
        let query = Query::parse(&focus.query, true);
        let highlighter = Highlighter::new(&query, &document.language);
        let (marked, mut in_passage, mut in_sentence) = (highlighter.words(&text), None, None);
        if let Some(passage) = passage.as_ref().map(Passage::own_text).filter(|_| !words.is_empty()) {
            in_passage = locate(&text, passage);
            let (sentence, start) = (
                self.searcher.telling_sentence(&query, &highlighter, passage).await,
                in_passage.as_ref().map_or(0, |range| range.start),
            );
            in_sentence = sentence
                .and_then(|sentence| locate(&text[start..], &passage[sentence]))
                .map(|range| start + range.start..start + range.end);
        }

        let mut end = 0;
        let place = |word: kindred_extract::Word| {
            let own = end..end + word.text.trim_end().len();
            end += word.text.len();
            let touches = |range: &Range<usize>| range.start < own.end && own.start < range.end;
            let (passage, meaning) = (in_passage.iter().any(touches), in_sentence.iter().any(touches));
            PageWord {
                word: marked.iter().any(touches),
                passage,
                meaning,
                text: word.text,
                left: word.left,
                top: word.top,
                width: word.width,
                height: word.height,
            }
        };
        Ok(words.into_iter().map(place).collect())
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

    /// The path of a document's file, if that has pages and still is what was read.
    pub(crate) fn drawable(&self, id: DocumentRef) -> Result<Option<PathBuf>> {
        let file = self.whole_file(id, |content| kindred_extract::has_pages(&content.reader) && !content.unlocked)?;
        Ok(file.filter(|file| staleness(file).is_none()).map(|file| file.path))
    }

    /// The file of a document that is no member, and whose content is of the wanted kind.
    pub(crate) fn whole_file(&self, id: DocumentRef, is_wanted: fn(&Content) -> bool) -> Result<Option<File>> {
        self.read(|library| {
            let (file, document) = open(library, id)?;
            let content = file.content.map(|content| library.content(content)).transpose()?.flatten();
            Ok((document.member.is_none() && content.as_ref().is_some_and(is_wanted)).then_some(file))
        })
    }

    pub(crate) async fn draw<T>(&self, work: impl AsyncFnOnce(&mut ReaderWorker) -> Result<T>) -> Result<T> {
        let limits = self.settings()?.limits;
        work(
            self.page_reader
                .lock()
                .await
                .get_or_insert_with(|| ReaderWorker::new(&self.host.launcher(), Priority::Waited, limits)),
        )
        .await
    }
}

pub(crate) fn staleness(file: &File) -> Option<Stale> {
    match std::fs::metadata(&file.path) {
        Ok(metadata) if !kindred_indexing::is_online_only(&metadata) => {
            (Stamp::from(&metadata) != file.stamp || file.queued).then_some(Stale::Changed)
        }
        _ => Some(Stale::Offline),
    }
}

/// Whether the system might run the file if it were asked to open it.
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    return !metadata.is_file();
}

/// Where `piece` stands in `text`, going by their letters alone: a page breaks and hyphenates its lines, and the stored
/// text does not.
pub(crate) fn locate(text: &str, piece: &str) -> Option<Range<usize>> {
    let page = tokens(text);
    let letters: String = page.iter().map(|token| token.word.as_str()).collect();
    let wanted: String = tokens(piece).into_iter().map(|token| token.word).collect();
    let whole = letters.find(&wanted).map(|start| (start, start + wanted.len()));
    // Either end may be printed on the next page or the one before, so anchors are tried from the ends inwards.
    let (start, end) = whole.or_else(|| {
        let starts: Vec<usize> = wanted.char_indices().map(|(at, _)| at).chain([wanted.len()]).collect();
        let mut anchors = starts.windows(ANCHOR_LETTERS + 1).map(|anchor| &wanted[anchor[0]..anchor[ANCHOR_LETTERS]]);
        let (start, head) = anchors.find_map(|anchor| Some((letters.find(anchor)?, anchor)))?;
        let end = anchors.rev().find_map(|anchor| Some(letters[start..].find(anchor)? + anchor.len()));
        Some((start, start + end.unwrap_or(head.len())))
    })?;

    let mut at = 0;
    let mut inside = page.iter().filter(|token| {
        at += token.word.len();
        at > start && at - token.word.len() < end
    });
    let first = inside.next()?.range.clone();
    Some(first.start..inside.last().map_or(first.end, |token| token.range.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_found_on_its_page_across_hyphens_and_ligatures() {
        let page = "Keys.\nEither party may termi-\nnate by certiﬁed mail.\nPets.";
        assert_eq!(
            &page[locate(page, "Either party may terminate by certified mail.").unwrap()],
            "Either party may termi-\nnate by certiﬁed mail"
        );
        assert_eq!(locate(page, "The rent is due monthly."), None);
    }

    #[test]
    fn a_passage_that_reaches_over_a_page_break_is_found_as_far_as_it_is_on_the_page() {
        let (on_page, rest) =
            ("should be saved and offered to the school as a workshop", "The council voted that the mill");
        let page = format!("Minutes\n{on_page}\nSeen in May.");
        for passage in [format!("{rest} {on_page}."), format!("{on_page}. {rest}")] {
            assert_eq!(&page[locate(&page, &passage).unwrap()], on_page);
        }
    }
}
