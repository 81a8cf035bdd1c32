//! Answers questions of some documents as a table, and stores nothing. It works in a view of the library.

use kindred_inference::Priority;
use kindred_types::{Result, TableSearch, WholeTable};

use crate::Tables;
use crate::candidates::suggestions;
use crate::cells::{shown_row, suggested_cell};
use crate::finder::Task;
use crate::learning::LearningCell;
use crate::limits::{MOST_ASKED_CELLS, check_size, checked_questions};

impl Tables {
    pub async fn ask(&self, search: &TableSearch, questions: &[String]) -> Result<WholeTable> {
        let questions = checked_questions(questions)?;
        let found = self.row_finder.found_by(Some(search)).await?;
        check_size(found.documents.len(), questions.len(), MOST_ASKED_CELLS)?;
        let installed = self.finder.installed().await?;
        let row = |row| self.database.read(|snapshot| shown_row(snapshot, row, Vec::new()));
        let mut rows = found.documents.iter().map(row).collect::<Result<Vec<_>>>()?;
        for question in &questions {
            let task = |row| Task { question, row, installed: &installed, priority: Priority::Bulk };
            let mut cells = Vec::new();
            for row in &found.documents {
                cells.push(LearningCell { row, candidates: self.finder.candidates(task(row)).await?, work: None });
            }
            self.database.read(|snapshot| self.profiles.teach(snapshot, installed.embedder, &mut cells))?;
            for (LearningCell { row, mut candidates, .. }, shown) in cells.into_iter().zip(&mut rows) {
                self.finder.read_best(task(row), &mut candidates).await?;
                let best = suggestions(&candidates).next();
                shown.cells.push(self.database.read(|snapshot| suggested_cell(snapshot, row, best.as_ref()))?);
            }
        }
        let notice = found.notice.clone();
        Ok(WholeTable { name: search.query.clone(), columns: questions, rows, unsearched: found.unsearched, notice })
    }
}
