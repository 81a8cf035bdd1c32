//! The exports that first need a search, a comparison or a view.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use kindred_quotes::{write_comparison, write_passages, write_table};
use kindred_search::selection;
use kindred_store::Bounds;
use kindred_text::Query;
use kindred_types::files::IfExists;
use kindred_types::paths::resolve;
use kindred_types::{
    Comparison, ComparisonFormat, DocumentId, Filters, Hit, QuoteRequest, RowOrder, SearchRequest, Sort, Subject,
    TableFormat,
};

use crate::{Code, Error, Library, Result};

/// A search for all matches asks for this many hits, and then for so many times more until it is past the last.
const FIRST_LIMIT: u32 = 64;
const LIMIT_GROWTH: u32 = 8;

/// What an export wrote, and what it did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportCounts {
    pub passages: u64,
    /// The documents that pass the filters, and were left out because they are private.
    pub private_documents: u64,
}

impl Library {
    /// The best passage of every hit that really matches a query or a subject, whatever the request's limit.
    pub async fn all_matches(&self, request: &SearchRequest, subject: Option<&Subject>) -> Result<Vec<QuoteRequest>> {
        let mut limit = FIRST_LIMIT;
        let mut hits = loop {
            // By relevance, the matches come before all other hits.
            let request =
                SearchRequest { limit: Some(limit), explain: false, sort: Sort::Relevance, ..request.clone() };
            let found = match subject {
                Some(subject) => self.similar(subject, request, None).await?,
                None => self.search(&request).await?,
            };
            if !found.more || found.results.iter().any(|hit| !hit.is_match) {
                break found.results;
            }
            limit = limit.saturating_mul(LIMIT_GROWTH);
        };
        hits.retain(|hit| hit.is_match);
        if request.sort == Sort::Date {
            hits.sort_by_key(|hit| Reverse(hit.date));
        }
        let best_passage = |hit: Hit| {
            let index = hit.passages.first().map_or(0, |passage| passage.index);
            QuoteRequest { id: hit.id, passage: Some(index), page: None, selection: None }
        };
        Ok(hits.into_iter().map(best_passage).collect())
    }

    /// Compares, writes what turns A into B, and returns the comparison.
    pub async fn export_comparison(
        &self,
        a: &Subject,
        b: &Subject,
        format: ComparisonFormat,
        to: &Path,
        if_exists: IfExists,
    ) -> Result<Comparison> {
        for subject in [a, b] {
            let path = match subject {
                Subject::Document { id, .. } => self.path_of(id.file)?,
                Subject::File { path } => path.clone(),
                Subject::Text { .. } => continue,
            };
            if resolve(&path) == resolve(to) {
                let refusal = format!("{} is one of the two documents. Export under another name.", to.display());
                return Err(Error::new(Code::Usage, refusal));
            }
        }
        check_free(to, if_exists)?;
        let comparison = self.compare(a, b).await?;
        write_comparison(&comparison, format, to, if_exists)?;
        Ok(comparison)
    }

    /// Writes the rows that `order` gives, as far as they are filled.
    pub async fn export_table(
        &self,
        table: i64,
        order: &RowOrder,
        format: TableFormat,
        to: &Path,
        if_exists: IfExists,
    ) -> Result<()> {
        check_free(to, if_exists)?;
        let table = self.tables.whole(table, order).await?;
        tokio::task::block_in_place(|| write_table(&table, format, to, if_exists))
    }

    /// Writes the documents that pass the filters as JSON Lines, a passage a line.
    pub fn export_passages(
        &self,
        filters: Filters,
        include_private: bool,
        out: &mut dyn Write,
    ) -> Result<ExportCounts> {
        let selection = selection(&Query::default(), &SearchRequest { filters, ..SearchRequest::default() })?;
        let view = |include_private: bool| self.database.narrowed(Bounds { include_private, ..Bounds::default() });
        let selected = |include_private: bool| -> Result<HashSet<DocumentId>> {
            view(include_private).read(|snapshot| Ok(snapshot.documents_in(&selection)?.into_iter().collect()))
        };
        let private = if include_private { 0 } else { selected(true)?.difference(&selected(false)?).count() };
        let passages = view(include_private).read(|snapshot| write_passages(snapshot, &selection, out))?;
        Ok(ExportCounts { passages, private_documents: private as u64 })
    }
}

fn check_free(to: &Path, if_exists: IfExists) -> Result<()> {
    if_exists.check(to).map_err(|_| {
        let refusal = format!("{} exists already. Choose a new name, or add --force to replace it.", to.display());
        Error::new(Code::Io, refusal)
    })
}
