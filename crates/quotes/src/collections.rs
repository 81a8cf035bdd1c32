//! Taking passages away: as a quote, in collections that last, or as a file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use kindred_store::{self as store, Database, FIRST_COLLECTION, Snapshot};
use kindred_text::{Query, is_stop_word, tokens};
use kindred_types::files::IfExists;
use kindred_types::{Code, Collection, Error, ExportRequest, FileId, Quote, QuoteRequest, QuoteSource, Result};

use crate::citation::Reference;
use crate::cited::{Cited, Uncited, cite, cite_all};
use crate::quote_export::{export, today};
use crate::quoting::{documents_of, quote_of, source_of};
use crate::write_export;

/// The user's quotes and collections in one library.
pub struct Quotes {
    pub(crate) database: Database,
    /// By their ids, the quotes that this process has removed, each with the index that it had in its collection.
    removed: Mutex<HashMap<i64, (usize, store::Quote)>>,
}

impl Quotes {
    pub fn new(database: Database) -> Self {
        Self { database, removed: Mutex::default() }
    }

    /// A passage or a selection in quotation marks, with its citation.
    pub fn quote(&self, request: &QuoteRequest) -> Result<String> {
        let (quote, reference) = self.database.read(|snapshot| quote_of(snapshot, request, FIRST_COLLECTION))?;
        Ok(quoted(&cite(&Uncited { id: 0, quote, reference }, None).quote))
    }

    /// A collected quote in quotation marks, with its citation.
    pub fn collected_quote(&self, id: i64) -> Result<String> {
        Ok(quoted(&self.all()?.into_iter().find(|quote| quote.id == id).ok_or_else(Error::gone)?))
    }

    pub fn collections(&self) -> Result<Vec<Collection>> {
        let shown = |store::Collection { id, name, quotes }| Collection { id, name, quotes };
        Ok(self.database.read(|snapshot| Ok(snapshot.collections()?))?.into_iter().map(shown).collect())
    }

    pub fn add_collection(&self, name: &str) -> Result<i64> {
        self.database.write(|change| Ok(change.add_collection(free_name(change, name, None)?)?))
    }

    pub fn rename_collection(&self, id: i64, name: &str) -> Result<()> {
        self.database.write(|change| {
            let id = existing(change, id)?;
            Ok(change.rename_collection(id, free_name(change, name, Some(id))?)?)
        })
    }

    /// Removes a collection with its quotes.
    pub fn remove_collection(&self, id: i64) -> Result<()> {
        if id == FIRST_COLLECTION {
            return Err(Error::new(Code::Usage, "The first collection always stays. Rename it, or remove its quotes."));
        }
        self.database.write(|change| Ok(change.remove_collection(id)?))
    }

    /// Returns the quote's id, also where the collection had it already.
    pub fn collect(&self, collection: i64, request: &QuoteRequest) -> Result<i64> {
        let (quote, _) = self.database.read(|snapshot| quote_of(snapshot, request, collection))?;
        self.database.write(|change| Ok(change.add_quote(None, storable(change, &quote)?)?))
    }

    /// Returns how many were new to the collection.
    pub fn collect_all(&self, collection: i64, requests: &[QuoteRequest]) -> Result<u64> {
        let quotes = self.database.read(|snapshot| {
            requests.iter().map(|request| Ok(quote_of(snapshot, request, collection)?.0)).collect::<Result<Vec<_>>>()
        })?;
        self.database.write(|change| {
            let before = change.quotes_in(existing(change, collection)?)?.len();
            for quote in &quotes {
                change.add_quote(None, quote)?;
            }
            Ok((change.quotes_in(collection)?.len() - before) as u64)
        })
    }

    /// The quotes of all collections.
    pub fn all(&self) -> Result<Vec<Quote>> {
        Ok(self.cited_quotes(None)?.into_iter().map(|cited| cited.quote).collect())
    }

    /// The quotes in whose text, note or citation each word of the query starts a word. Stop words count only
    /// where there are no others.
    pub fn find_quotes(&self, query: &str) -> Result<Vec<Quote>> {
        let mut wanted = tokens(&Query::parse(query, false).text);
        let mut quotes = self.all()?;
        if !wanted.iter().all(|token| is_stop_word(&token.word)) {
            wanted.retain(|token| !is_stop_word(&token.word));
        }
        quotes.retain(|quote| {
            let words =
                tokens(&format!("{} {} {}", quote.text, quote.citation, quote.note.as_deref().unwrap_or_default()));
            !wanted.is_empty()
                && wanted.iter().all(|wanted| words.iter().any(|known| known.word.starts_with(&wanted.word)))
        });
        Ok(quotes)
    }

    /// An empty note removes it.
    pub fn set_note(&self, quote: i64, note: &str) -> Result<()> {
        self.database.write(|change| {
            change.quote(quote)?.ok_or_else(Error::gone)?;
            Ok(change.set_note(quote, Some(note.trim()).filter(|note| !note.is_empty()))?)
        })
    }

    /// Puts a quote at `index` of its words collection or of another.
    pub fn move_quote(&self, quote: i64, collection: i64, index: u32) -> Result<()> {
        self.database.write(|change| {
            change.quote(quote)?.ok_or_else(Error::gone)?;
            match change.move_quote(quote, existing(change, collection)?, index as usize)? {
                true => Ok(()),
                false => Err(Error::new(Code::Usage, "That collection has this quote already.")),
            }
        })
    }

    pub fn remove_quote(&self, id: i64) -> Result<()> {
        let removed = self.database.write(|change| {
            let Some(quote) = change.quote(id)? else { return Ok(None) };
            let index = change.quotes_in(quote.collection)?.iter().take_while(|&&other| other != id).count();
            change.remove_quote(id)?;
            Ok(Some((id, (index, quote))))
        })?;
        self.removed.lock().unwrap_or_else(PoisonError::into_inner).extend(removed);
        Ok(())
    }

    /// Undoes `remove_quote`, for as long as the library is open.
    pub fn restore_quote(&self, id: i64) -> Result<()> {
        let mut removed = self.removed.lock().unwrap_or_else(PoisonError::into_inner);
        let (index, quote) = removed.get(&id).ok_or_else(Error::gone)?;
        self.database.write(|change| {
            let id = change.add_quote(Some(id), storable(change, quote)?)?;
            Ok(change.move_quote(id, quote.collection, *index)?)
        })?;
        removed.remove(&id);
        Ok(())
    }

    /// Where a collected quote stands now, also after its file has moved or changed.
    pub fn quote_source(&self, id: i64) -> Result<QuoteSource> {
        self.database.read(|snapshot| {
            let quote = snapshot.quote(id)?.ok_or_else(Error::gone)?;
            let gone = format!("{} is no longer in the library, and no other document has these words.", quote.path);
            source_of(snapshot, &quote)?.ok_or_else(|| Error::new(Code::NotFound, gone))
        })
    }

    /// Returns how many quotes it wrote.
    pub fn export_collection(&self, collection: i64, request: &ExportRequest, to: &Path) -> Result<u64> {
        write_quotes(&self.cited_quotes(Some(collection))?, request, to)
    }

    /// Writes passages without collecting them, and returns how many. Those that have left the library are left out.
    pub fn export_passages(&self, passages: &[QuoteRequest], request: &ExportRequest, to: &Path) -> Result<u64> {
        let quotes = self.database.read(|snapshot| {
            let mut quotes = Vec::new();
            for passage in passages {
                match quote_of(snapshot, passage, FIRST_COLLECTION) {
                    Ok((quote, reference)) => quotes.push(Uncited { id: 0, quote, reference }),
                    Err(error) if error.code == Error::gone().code => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(quotes)
        })?;
        write_quotes(&cite_all(&quotes), request, to)
    }

    fn cited_quotes(&self, collection: Option<i64>) -> Result<Vec<Cited>> {
        let quotes = self.database.read(|snapshot| {
            collection.map(|id| existing(snapshot, id)).transpose()?;
            let mut known = HashMap::new();
            let quotes = snapshot.quotes()?.into_iter();
            quotes.map(|(id, quote)| with_reference(snapshot, id, quote, &mut known)).collect::<Result<Vec<_>>>()
        })?;
        // All are cited together, so that an export has the citations that the window shows.
        let mut cited = cite_all(&quotes);
        cited.retain(|cited| collection.is_none_or(|id| id == cited.quote.collection));
        Ok(cited)
    }
}

fn write_quotes(quotes: &[Cited], request: &ExportRequest, to: &Path) -> Result<u64> {
    write_export(to, IfExists::Replace, &export(request, today(), quotes)?)?;
    Ok(quotes.len() as u64)
}

fn existing(snapshot: &Snapshot, collection: i64) -> Result<i64> {
    let found = snapshot.collections()?.iter().any(|known| known.id == collection);
    found.then_some(collection).ok_or_else(|| Error::new(Code::NotFound, "That collection has been removed."))
}

/// The quote, if its collection is still there.
fn storable<'a>(snapshot: &Snapshot, quote: &'a store::Quote) -> Result<&'a store::Quote> {
    existing(snapshot, quote.collection).map(|_| quote)
}

fn free_name<'a>(snapshot: &Snapshot, name: &'a str, of: Option<i64>) -> Result<&'a str> {
    let name = name.trim();
    if name.is_empty() {
        return Err(Error::new(Code::Usage, "A collection needs a name."));
    }
    match snapshot.collections()?.iter().any(|other| Some(other.id) != of && other.name.as_deref() == Some(name)) {
        true => Err(Error::new(Code::Usage, format!("There is a collection “{name}” already. Choose another name."))),
        false => Ok(name),
    }
}

/// A quote is cited by its document's present details, so that corrections reach it. If the document has changed, it is
/// cited by the details that were stored with it.
/// `known` saves looking a document up again for each of its quotes.
fn with_reference(
    snapshot: &Snapshot,
    id: i64,
    quote: store::Quote,
    known: &mut HashMap<(i64, i64), Reference>,
) -> Result<Uncited> {
    let mut present = None;
    for document in documents_of(snapshot, &quote)? {
        if present.is_none() && quote.hash.is_some() && snapshot.hash_of(FileId(document.file))? == quote.hash {
            present = Some(match known.entry((document.file, document.document)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => new.insert(Reference::of(snapshot, document)?).clone(),
            });
        }
    }
    let reference = present
        .or_else(|| serde_json::from_str(quote.reference.as_ref()?).ok())
        .unwrap_or_else(|| Reference { title: quote.title.clone(), ..Reference::default() });
    Ok(Uncited { id, quote, reference })
}

fn quoted(quote: &Quote) -> String {
    format!("“{}”\n— {}", quote.text, quote.citation)
}
