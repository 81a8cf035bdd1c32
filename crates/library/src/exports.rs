//! The exports that first need a search, a comparison or a view.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use kindred_quotes::{write_comparison, write_passages};
use kindred_search::selection;
use kindred_store::Bounds;
use kindred_text::Query;
use kindred_types::files::IfExists;
use kindred_types::paths::resolve;
use kindred_types::{Comparison, ComparisonFormat, DocumentId, ExportFormat, Filters, SearchRequest, Subject};

use crate::{Code, Error, Library, Result};

/// What an export wrote, and what it did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportCounts {
    pub passages: u64,
    /// The documents that pass the filters, and were left out because they are private.
    pub private_documents: u64,
}

impl Library {
    /// Writes the best passage of each hit.
    pub async fn export_results(&self, request: &SearchRequest, format: ExportFormat, to: &Path) -> Result<()> {
        self.quotes.export_hits(self.search(request).await?.results, format, to)
    }

    /// Writes the best passage of each document that is like the subject.
    pub async fn export_similar(
        &self,
        subject: &Subject,
        request: SearchRequest,
        format: ExportFormat,
        to: &Path,
    ) -> Result<()> {
        self.quotes.export_hits(self.similar(subject, request, None).await?.results, format, to)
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
        if if_exists.check(to).is_err() {
            let refusal = format!("{} exists already. Choose a new name, or add --force to replace it.", to.display());
            return Err(Error::new(Code::Io, refusal));
        }
        let comparison = self.compare(a, b).await?;
        write_comparison(&comparison, format, to, if_exists)?;
        Ok(comparison)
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
