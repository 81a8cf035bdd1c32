//! Follows a note's links, and finds the notes that link to it.

use std::collections::BTreeSet;

use kindred_search::{spans, title_or_name};
use kindred_text::fold;
use kindred_types::paths::shown;
use kindred_types::{
    Backlink, Code, DocumentId, DocumentRef, Error, Field, FileId, LinkTarget, Match, NoteLinks, PassageId, Result,
    Span, Style, Styled,
};

use crate::Reader;
use crate::notes::styled_text;
use crate::stored::{file_and_document, headings_and_body};
use crate::vault::Vault;

/// How many backlinks are shown with the line that holds the link. Each costs a read of its file.
const PLACED_BACKLINKS: usize = 40;

impl Reader {
    /// `target` is written as in the note `from`: `Moon`, `sky/Moon.md#Phases`, `Moon#^a1b2c3`, `paper.pdf#page=3`. The
    /// passage is absent where the link names none, or one that is not there.
    pub async fn follow_note_link(&self, from: DocumentRef, target: &str) -> Result<LinkTarget> {
        let id = self.vault_of(from)?.resolve(from.file, target).ok_or_else(|| {
            let name = target.split('#').next().unwrap_or(target);
            Error::new(Code::NotFound, format!("The link leads to “{name}”, which is not in this library."))
        })?;
        let passage = match target.rsplit_once('#') {
            Some((_, place)) => self.place_in(id, place).await?,
            None => None,
        };
        Ok(LinkTarget { id, path: shown(&self.path_of(id.file)?), passage })
    }

    /// `targets` are those of the note's own links.
    pub async fn note_links(&self, id: DocumentRef, mut targets: Vec<String>) -> Result<NoteLinks> {
        let vault = self.vault_of(id)?;
        targets.retain(|target| vault.resolve(id.file, target).is_none());
        let mut backlinks = self.database.read(|snapshot| {
            let links = snapshot.values_below(&vault.root, Field::Link)?.into_iter();
            let here = links.filter(|(from, target)| from.0 != id.file && vault.resolve(from.0, target) == Some(id));
            let mut backlinks = Vec::new();
            for id in
                BTreeSet::from_iter(here.map(|(from, _)| from.0)).into_iter().filter_map(|from| vault.document(from))
            {
                let details = snapshot.some_details(FileId(id.file), DocumentId(id.document), &[Field::Title])?;
                let title =
                    title_or_name(&details.first(Field::Title), &None, &file_and_document(snapshot, id)?.0.path);
                backlinks.push(Backlink { id, title, at: None, context: Vec::new() });
            }
            Ok(backlinks)
        })?;
        backlinks.sort_by_cached_key(|backlink| backlink.title.to_lowercase());
        for backlink in backlinks.iter_mut().take(PLACED_BACKLINKS) {
            let styles = self.note(backlink.id).await?.unwrap_or_default().styles;
            let leads_here =
                |link: &&Styled| link.style == Style::Link && vault.resolve(backlink.id.file, &link.value) == Some(id);
            if let Some(link) = styles.iter().find(leads_here) {
                backlink.at = Some(Match { index: link.start.0, page: None });
                backlink.context = self.line_around(backlink.id, link)?;
            }
        }
        Ok(NoteLinks { missing: targets, backlinks })
    }

    fn vault_of(&self, note: DocumentRef) -> Result<Vault> {
        self.database.read(|snapshot| Vault::around(snapshot, &file_and_document(snapshot, note)?.0.path))
    }

    async fn place_in(&self, id: DocumentRef, place: &str) -> Result<Option<Match>> {
        if let Some(block) = place.strip_prefix('^') {
            let styles = self.note(id).await?.unwrap_or_default().styles;
            let line = styles.iter().find(|line| line.style == Style::Block && line.value.eq_ignore_ascii_case(block));
            return Ok(line.map(|line| Match { index: line.start.0, page: None }));
        }
        if let Some(wanted) = place.strip_prefix("page=").and_then(|rest| rest.split('&').next()?.parse::<u32>().ok()) {
            let pages = self.database.read(|snapshot| Ok(snapshot.passages_by_page(DocumentId(id.document))?))?;
            let page = pages.into_iter().find(|(page, ..)| *page >= wanted);
            return Ok(page.map(|(page, first, _)| Match { index: first.index(), page: Some(page) }));
        }
        // Folding leaves letters and digits alone, as Obsidian's links and the web's slugs do.
        Ok(self
            .headings(id)
            .await?
            .into_iter()
            .find(|heading| fold(&heading.text) == fold(place))
            .map(|heading| heading.at))
    }

    fn line_around(&self, id: DocumentRef, link: &Styled) -> Result<Vec<Span>> {
        let passage = self
            .database
            .read(|snapshot| Ok(snapshot.passage(PassageId::new(DocumentId(id.document), link.start.0))?))?;
        let Some(passage) = passage else { return Ok(Vec::new()) };
        let text = styled_text(&passage);
        let headings = headings_and_body(&passage).0.end;
        let byte = |(index, mut units): (u32, u32)| {
            if index != link.start.0 {
                return text.len();
            }
            let past = text.char_indices().find(|(_, letter)| {
                let reached = units == 0;
                units = units.saturating_sub(letter.len_utf16() as u32);
                reached
            });
            past.map_or(text.len(), |(at, _)| at)
        };
        let marked = byte(link.start)..byte(link.end);
        let (least, most) = if marked.start < headings { (0, headings) } else { (headings, text.len()) };
        let start = text[..marked.start].rfind('\n').map_or(0, |at| at + 1).max(least);
        let end = text[marked.start..].find('\n').map_or(text.len(), |at| marked.start + at).min(most);
        Ok(spans(&text, start..end, &[marked], &None))
    }
}
