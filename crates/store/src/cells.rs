//! What Kindred has found for the cells of tables. All of it can be made again.

use std::collections::HashMap;

use kindred_types::DocumentId;

use crate::{Change, Result, Snapshot};

/// What a cell was found from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CellBasis {
    /// Of its document.
    pub revision: String,
    /// Names the question and the models.
    pub inputs: String,
}

/// Both are JSON. The suggestion follows from the candidates, and is kept so that a large table is quick to show.
pub struct CellFindings {
    pub suggestion: String,
    pub candidates: String,
}

impl Snapshot<'_> {
    /// Each filled cell of a column, with its suggestion.
    pub fn suggestions(&self, column: i64) -> Result<HashMap<DocumentId, (CellBasis, String)>> {
        let sql = "SELECT document_id, revision, inputs, suggestion FROM cells WHERE column_id = ?";
        let cells = self.rows(sql, [column], |row| {
            let (document, revision, inputs, suggestion) = row.try_into()?;
            Ok((document, (CellBasis { revision, inputs }, suggestion)))
        })?;
        Ok(cells.into_iter().collect())
    }

    pub fn cell_candidates(&self, column: i64, document: DocumentId) -> Result<Option<(CellBasis, String)>> {
        let sql = "SELECT revision, inputs, candidates FROM cells WHERE column_id = ? AND document_id = ?";
        self.row(sql, (column, document), |row| {
            let (revision, inputs, candidates) = row.try_into()?;
            Ok((CellBasis { revision, inputs }, candidates))
        })
    }
}

impl Change<'_> {
    /// Fills a cell anew, unless its column or document has gone.
    pub fn fill_cell(&self, column: i64, document: DocumentId, basis: &CellBasis, found: &CellFindings) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO cells
                   SELECT c.id, d.id, ?3, ?4, ?5, ?6 FROM table_columns c, documents d WHERE c.id = ?1 AND d.id = ?2";
        self.execute(sql, (column, document, &basis.revision, &basis.inputs, &found.suggestion, &found.candidates))?;
        self.revise_column(column)
    }

    /// Changes a cell's findings, unless another process has filled it from another basis meanwhile.
    pub fn refine_cell(
        &self,
        column: i64,
        document: DocumentId,
        basis: &CellBasis,
        found: &CellFindings,
    ) -> Result<()> {
        let sql = "UPDATE cells SET suggestion = ?5, candidates = ?6
                   WHERE column_id = ?1 AND document_id = ?2 AND revision = ?3 AND inputs = ?4";
        self.execute(sql, (column, document, &basis.revision, &basis.inputs, &found.suggestion, &found.candidates))
            .map(drop)
    }
}
