//! Has a column's stored cells learn from each other. It runs no model, so a decision shows in its column at once.

use std::sync::Arc;

use kindred_store::{RowDocument, Snapshot, dot};
use kindred_types::{Decision, DocumentId, ModelId, PassageId, Result, TextId, centroid};
use quick_cache::sync::Cache;

use crate::Tables;
use crate::candidates::{Candidate, findings, stored};
use crate::finder::DEPTH;
use crate::lesson::{Pupil, Verdict, teach};
use crate::likeness::{Profile, points};
use crate::scoring::IRRELEVANT;
use crate::sheet::{Sheet, SheetColumn, Work};

/// The candidates of a column of a thousand rows. They take about 50 MB.
const KEPT_PROFILES: usize = 16_000;
/// How many of a document's passages become candidates for being nearest to the confirmed cells.
const LOOKALIKES: usize = 2;
/// They are looked for among so many passages from its start, which is about 400 pages.
const SCANNED_PASSAGES: usize = 2000;

/// Which passages a column's lesson reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Its candidates, which is quick.
    Candidates,
    /// Also all the other passages of its documents, of which the likest become candidates.
    Documents,
}

pub struct LearningCell<'a> {
    pub row: &'a RowDocument,
    pub candidates: Vec<Candidate>,
    pub work: Option<&'a Work>,
}

pub struct Profiles(Cache<(Option<ModelId>, TextId), Arc<Profile>>);

impl Default for Profiles {
    fn default() -> Self {
        Self(Cache::new(KEPT_PROFILES))
    }
}

impl Tables {
    /// It gives up, and stores nothing, once the lesson `is_outdated`.
    pub(crate) fn learn(
        &self,
        sheet: &Sheet,
        column: &SheetColumn,
        model: Option<ModelId>,
        reach: Reach,
        is_outdated: &dyn Fn() -> bool,
    ) -> Result<()> {
        let learnt = self.database.read(|snapshot| {
            let mut cells = Vec::new();
            let mut bases = Vec::new();
            for row in &sheet.rows {
                let (basis, candidates) = stored(snapshot, column.id, row)?.unzip();
                let work = column.work.get(&row.document);
                cells.push(LearningCell { row, candidates: candidates.unwrap_or_default(), work });
                bases.push(basis);
            }
            if reach == Reach::Documents {
                let wanted = self.profiles.confirmed_meaning(snapshot, model, &cells)?;
                for cell in &mut cells {
                    if is_outdated() {
                        return Ok(None);
                    }
                    cell.renew_lookalikes(snapshot, model.zip(wanted.as_deref()))?;
                }
            }
            self.profiles.teach(snapshot, model, &mut cells)?;
            let filled = cells.iter().zip(bases).filter_map(|(cell, basis)| Some((cell, basis?)));
            Ok(Some(Vec::from_iter(filled.map(|(cell, basis)| (cell.row.document, basis, findings(&cell.candidates))))))
        })?;
        let Some(learnt) = learnt else { return Ok(()) };
        self.database.write(|change| {
            for (document, basis, found) in &learnt {
                change.refine_cell(column.id, *document, basis, found)?;
            }
            if reach == Reach::Documents {
                change.set_learnt(column.id, column.revision)?;
            }
            Ok(())
        })
    }
}

impl LearningCell<'_> {
    fn decision(&self) -> Option<&Decision> {
        self.work?.made.decision.as_ref()
    }

    /// The search may have passed over a passage that has none of the question's words and is just like those confirmed.
    fn renew_lookalikes(&mut self, snapshot: &Snapshot, wanted: Option<(ModelId, &[f32])>) -> Result<()> {
        let searched = self.candidates.iter().filter(|candidate| candidate.search_rank < DEPTH).count();
        let nearest = match wanted {
            Some((model, wanted)) if searched > 0 => nearest(snapshot, self.row.document, model, wanted)?,
            _ => Vec::new(),
        };
        self.candidates.retain(|candidate| candidate.search_rank < DEPTH || nearest.contains(&candidate.passage));
        // The reranker has not read it, and would hardly have put it above the last one that it did read.
        let relevance = self.candidates.iter().map(|known| known.relevance).reduce(f32::min).unwrap_or(IRRELEVANT);
        for passage in nearest {
            if self.candidates.iter().all(|known| known.passage != passage) {
                self.candidates.push(Candidate { passage, search_rank: DEPTH, relevance, ..Candidate::default() });
            }
        }
        Ok(())
    }
}

fn nearest(snapshot: &Snapshot, document: DocumentId, model: ModelId, wanted: &[f32]) -> Result<Vec<u32>> {
    let mut cosines = Vec::new();
    for (text, index) in snapshot.texts_of(document)?.into_iter().take(SCANNED_PASSAGES).zip(0..) {
        cosines.extend(snapshot.vector(model, text)?.map(|vector| (dot(&vector, wanted), index)));
    }
    cosines.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(cosines.into_iter().take(LOOKALIKES).map(|(_, index)| index).collect())
}

impl Profiles {
    /// Gives the cells' candidates their lessons.
    pub fn teach(&self, snapshot: &Snapshot, model: Option<ModelId>, cells: &mut [LearningCell]) -> Result<()> {
        // Each cell's candidates, and then its confirmed passage if it has one.
        let mut profiles = Vec::new();
        for cell in cells.iter() {
            for candidate in &cell.candidates {
                profiles.push(self.of(snapshot, model, PassageId::new(cell.row.document, candidate.passage))?);
            }
            profiles.extend(self.confirmed(snapshot, model, cell)?);
        }
        let points = points(&Vec::from_iter(profiles.iter().map(Arc::as_ref)));
        let mut rest = points.as_slice();
        let mut pupils = Vec::new();
        for cell in cells {
            let points = rest.split_off(..cell.candidates.len()).unwrap_or_default();
            let verdict = match cell.decision() {
                Some(Decision::Confirmed { .. }) => rest.split_off_first().map_or(Verdict::Open, Verdict::Confirmed),
                Some(Decision::Absent) => Verdict::Absent,
                None => Verdict::Open,
            };
            pupils.push(Pupil { candidates: &mut cell.candidates, points, verdict });
        }
        teach(&mut pupils);
        Ok(())
    }

    fn confirmed_meaning(
        &self,
        snapshot: &Snapshot,
        model: Option<ModelId>,
        cells: &[LearningCell],
    ) -> Result<Option<Vec<f32>>> {
        let confirmed = cells.iter().filter_map(|cell| self.confirmed(snapshot, model, cell).transpose());
        let confirmed = confirmed.collect::<Result<Vec<Arc<Profile>>>>()?;
        Ok(centroid(confirmed.iter().filter_map(|profile| Some((profile.vector.as_deref()?, 1.0)))))
    }

    /// Words that their document has lost still teach, by their wording.
    fn confirmed(
        &self,
        snapshot: &Snapshot,
        model: Option<ModelId>,
        cell: &LearningCell,
    ) -> Result<Option<Arc<Profile>>> {
        let Some(Decision::Confirmed { passage, .. }) = cell.decision() else { return Ok(None) };
        match cell.work.and_then(|work| work.place) {
            Some(index) => self.of(snapshot, model, PassageId::new(cell.row.document, index)).map(Some),
            None => Ok(Some(Arc::new(Profile::new(&passage.text, None)))),
        }
    }

    fn of(&self, snapshot: &Snapshot, model: Option<ModelId>, id: PassageId) -> Result<Arc<Profile>> {
        let Some(stats) = snapshot.passage_stats(id)? else { return Ok(Arc::new(Profile::new("", None))) };
        let key = (model, stats.text);
        if let Some(known) = self.0.get(&key) {
            return Ok(known);
        }
        let vector = model.map(|model| snapshot.vector(model, stats.text)).transpose()?.flatten();
        let profile = Arc::new(Profile::new(&snapshot.passage(id)?.unwrap_or_default().text, vector));
        // A vector that is missing may yet come.
        if profile.vector.is_some() || model.is_none() {
            self.0.insert(key, profile.clone());
        }
        Ok(profile)
    }
}
