//! Taking passages away: as a quote, in collections that last, or as a file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::PoisonError;

use kindred_extract::page_unit;
use kindred_store::{self as store, FIRST_COLLECTION, Snapshot};
use kindred_text::{Query, is_stop_word, tokens};
use kindred_types::FileId;
use kindred_types::files::{Access, IfExists, write_whole};

use crate::citation::Reference;
use crate::quote_export::export;
use crate::quoting::{documents_of, quote_of, source_of};
use crate::types::{
    Collection, DocumentRef, ExportFormat, Hit, Quote, QuoteRequest, QuoteSource, SearchRequest, Subject,
};
use crate::{Code, Error, Library, Result};

/// A quote that this process has removed, with its id and its index in its collection.
pub(crate) type RemovedQuote = (i64, usize, store::Quote);

impl Library {
    /// A passage in quotation marks, with its citation.
    pub fn quote(&self, id: DocumentRef, passage: u32) -> Result<String> {
        self.quote_text(&QuoteRequest { id, passage: Some(passage), page: None, selection: None })
    }

    /// The same for what is selected.
    pub fn quote_text(&self, request: &QuoteRequest) -> Result<String> {
        let (quote, reference) = self.read(|library| quote_of(library, request, FIRST_COLLECTION))?;
        Ok(quoted(&shown(0, quote, &reference)))
    }

    /// The same for one that was collected.
    pub fn collected_quote(&self, id: i64) -> Result<String> {
        self.read(|library| {
            Ok(quoted(&cited(library, id, library.quote(id)?.ok_or_else(Error::gone)?, &mut HashMap::new())?.0))
        })
    }

    pub fn collections(&self) -> Result<Vec<Collection>> {
        let shown = |store::Collection { id, name, quotes }| Collection { id, name, quotes };
        Ok(self.read(|library| Ok(library.collections()?))?.into_iter().map(shown).collect())
    }

    pub fn add_collection(&self, name: &str) -> Result<i64> {
        self.write(|library| Ok(library.add_collection(free_name(library, name, None)?)?))
    }

    pub fn rename_collection(&self, id: i64, name: &str) -> Result<()> {
        self.write(
            |library| Ok(library.rename_collection(existing(library, id)?, free_name(library, name, Some(id))?)?),
        )
    }

    /// With its quotes.
    pub fn remove_collection(&self, id: i64) -> Result<()> {
        if id == FIRST_COLLECTION {
            return Err(Error::new(Code::Usage, "The first collection always stays. Rename it, or remove its quotes."));
        }
        self.write(|library| Ok(library.remove_collection(id)?))
    }

    /// Adds a passage to the first collection.
    pub fn collect(&self, id: DocumentRef, passage: u32) -> Result<()> {
        self.collect_into(FIRST_COLLECTION, &QuoteRequest { id, passage: Some(passage), page: None, selection: None })
            .map(drop)
    }

    /// Returns the quote's id, also where the collection had it already.
    pub fn collect_into(&self, collection: i64, request: &QuoteRequest) -> Result<i64> {
        let (quote, _) = self.read(|library| quote_of(library, request, collection))?;
        self.write(|library| Ok(library.add_quote(None, storable(library, &quote)?)?))
    }

    /// Those of all collections.
    pub fn quotes(&self) -> Result<Vec<Quote>> {
        Ok(self.cited_quotes(None)?.into_iter().map(|(quote, _)| quote).collect())
    }

    pub fn quotes_in(&self, collection: i64) -> Result<Vec<Quote>> {
        Ok(self.cited_quotes(Some(collection))?.into_iter().map(|(quote, _)| quote).collect())
    }

    /// The quotes in whose text, note or citation each telling word of the query starts a word.
    pub fn find_quotes(&self, query: &str) -> Result<Vec<Quote>> {
        let (mut wanted, mut quotes) = (tokens(&Query::parse(query, false).text), self.quotes()?);
        if !wanted.iter().all(|token| is_stop_word(&token.word)) {
            wanted.retain(|token| !is_stop_word(&token.word));
        }
        quotes.retain(|quote| {
            let own =
                tokens(&format!("{} {} {}", quote.text, quote.citation, quote.note.as_deref().unwrap_or_default()));
            !wanted.is_empty() && wanted.iter().all(|wanted| own.iter().any(|own| own.word.starts_with(&wanted.word)))
        });
        Ok(quotes)
    }

    /// An empty note removes it.
    pub fn set_note(&self, quote: i64, note: &str) -> Result<()> {
        self.write(|library| {
            library.quote(quote)?.ok_or_else(Error::gone)?;
            Ok(library.set_note(quote, Some(note.trim()).filter(|note| !note.is_empty()))?)
        })
    }

    /// Puts a quote at `index` of its own collection or of another.
    pub fn move_quote(&self, quote: i64, collection: i64, index: u32) -> Result<()> {
        self.write(|library| {
            library.quote(quote)?.ok_or_else(Error::gone)?;
            match library.move_quote(quote, existing(library, collection)?, index as usize)? {
                true => Ok(()),
                false => Err(Error::new(Code::Usage, "That collection has this quote already.")),
            }
        })
    }

    pub fn remove_quote(&self, id: i64) -> Result<()> {
        let removed = self.write(|library| {
            let Some(quote) = library.quote(id)? else { return Ok(None) };
            let index = library.quotes_in(quote.collection)?.iter().take_while(|&&other| other != id).count();
            library.remove_quote(id)?;
            Ok(Some((id, index, quote)))
        })?;
        self.removed_quotes.lock().unwrap_or_else(PoisonError::into_inner).extend(removed);
        Ok(())
    }

    /// Undoes `remove_quote`, for as long as the library is open.
    pub fn restore_quote(&self, id: i64) -> Result<()> {
        let mut removed = self.removed_quotes.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, index, quote) = removed.iter().find(|(own, ..)| *own == id).ok_or_else(Error::gone)?;
        self.write(|library| {
            let id = library.add_quote(Some(id), storable(library, quote)?)?;
            Ok(library.move_quote(id, quote.collection, *index)?)
        })?;
        removed.retain(|(own, ..)| *own != id);
        Ok(())
    }

    /// Where a collected quote stands now, also after its file has moved or changed.
    pub fn quote_source(&self, id: i64) -> Result<QuoteSource> {
        self.read(|library| {
            let quote = library.quote(id)?.ok_or_else(Error::gone)?;
            let gone = format!("{} is no longer in the library, and no other document has these words.", quote.path);
            source_of(library, &quote)?.ok_or_else(|| Error::new(Code::NotFound, gone))
        })
    }

    /// Writes the quotes of all collections.
    pub fn export_quotes(&self, format: ExportFormat, to: &Path) -> Result<()> {
        write_export(to, IfExists::Replace, &export(None, &self.cited_quotes(None)?, format)?)
    }

    /// Under its name, where the format has headings.
    pub fn export_collection(&self, collection: i64, format: ExportFormat, to: &Path) -> Result<()> {
        let name = self.collections()?.into_iter().find(|own| own.id == collection).and_then(|own| own.name);
        write_export(to, IfExists::Replace, &export(name.as_deref(), &self.cited_quotes(Some(collection))?, format)?)
    }

    /// Writes the best passage of each hit.
    pub async fn export_results(&self, request: &SearchRequest, format: ExportFormat, to: &Path) -> Result<()> {
        self.export_hits(self.search(request).await?.results, format, to)
    }

    /// The same with all that a search can ask for.
    pub async fn export_similar(
        &self,
        subject: &Subject,
        request: SearchRequest,
        format: ExportFormat,
        to: &Path,
    ) -> Result<()> {
        self.export_hits(self.similar(subject, request, None).await?.results, format, to)
    }

    fn export_hits(&self, hits: Vec<Hit>, format: ExportFormat, to: &Path) -> Result<()> {
        let quote = |library: &Snapshot, hit: Hit| {
            let best = hit.passages.into_iter().next()?;
            let place = best.place.describe(page_unit(&hit.file_type));
            // A hit may have left the library since the search.
            let reference = Reference::of(library, hit.id)
                .unwrap_or_else(|_| Reference { title: hit.title.clone(), ..Reference::default() });
            let (citation, Hit { title, path, member, .. }) =
                (reference.cite(place.as_deref()), Hit { passages: Vec::new(), ..hit });
            Some((
                Quote { id: 0, text: best.text, title, path, place, collection: 0, member, note: None, citation },
                reference,
            ))
        };
        let quotes = self.read(|library| Ok(Vec::from_iter(hits.into_iter().filter_map(|hit| quote(library, hit)))))?;
        write_export(to, IfExists::Replace, &export(None, &quotes, format)?)
    }

    fn cited_quotes(&self, collection: Option<i64>) -> Result<Vec<(Quote, Reference)>> {
        self.read(|library| {
            collection.map(|id| existing(library, id)).transpose()?;
            let quotes =
                library.quotes()?.into_iter().filter(|(_, quote)| collection.is_none_or(|id| id == quote.collection));
            let mut known = HashMap::new();
            quotes.map(|(id, quote)| cited(library, id, quote, &mut known)).collect()
        })
    }
}

fn existing(library: &Snapshot, collection: i64) -> Result<i64> {
    let found = library.collections()?.iter().any(|own| own.id == collection);
    found.then_some(collection).ok_or_else(|| Error::new(Code::NotFound, "That collection has been removed."))
}

/// The quote, if its collection is still there.
fn storable<'a>(library: &Snapshot, quote: &'a store::Quote) -> Result<&'a store::Quote> {
    existing(library, quote.collection).map(|_| quote)
}

pub(crate) fn write_export(to: &Path, if_exists: IfExists, bytes: &[u8]) -> Result<()> {
    write_whole(to, if_exists, Access::Usual, |draft| std::fs::write(draft, bytes)).map_err(Error::io(to))
}

fn free_name<'a>(library: &Snapshot, name: &'a str, of: Option<i64>) -> Result<&'a str> {
    let name = name.trim();
    if name.is_empty() {
        return Err(Error::new(Code::Usage, "A collection needs a name."));
    }
    match library.collections()?.iter().any(|other| Some(other.id) != of && other.name.as_deref() == Some(name)) {
        true => Err(Error::new(Code::Usage, format!("There is a collection “{name}” already. Choose another name."))),
        false => Ok(name),
    }
}

/// Cited by its document's present details, so that corrections reach it. If that has changed, by those that it had.
/// `known` saves looking a document up again for each of its quotes.
fn cited(
    library: &Snapshot,
    id: i64,
    quote: store::Quote,
    known: &mut HashMap<(i64, i64), Reference>,
) -> Result<(Quote, Reference)> {
    let mut present = None;
    for document in documents_of(library, &quote)? {
        if present.is_none() && quote.hash.is_some() && library.hash_of(FileId(document.file))? == quote.hash {
            present = Some(match known.entry((document.file, document.document)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => new.insert(Reference::of(library, document)?).clone(),
            });
        }
    }
    let reference = present
        .or_else(|| serde_json::from_str(quote.reference.as_ref()?).ok())
        .unwrap_or_else(|| Reference { title: quote.title.clone(), ..Reference::default() });
    Ok((shown(id, quote, &reference), reference))
}

fn shown(id: i64, quote: store::Quote, reference: &Reference) -> Quote {
    let store::Quote { collection, path, member, place, text, note, .. } = quote;
    let (title, citation) = (reference.title.clone(), reference.cite(place.as_deref()));
    Quote { id, text, title, path, place, collection, member, note, citation }
}

fn quoted(quote: &Quote) -> String {
    format!("“{}”\n— {}", quote.text, quote.citation)
}
