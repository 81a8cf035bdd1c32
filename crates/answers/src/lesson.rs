//! What a column's cells learn from each other: documents of one kind tend to say one thing in similar words.

use serde::{Deserialize, Serialize};

use crate::candidates::Candidate;
use crate::likeness::{Point, Sum};

/// How many of its surest cells a column learns from. They are at most half of those that are undecided.
const SUREST: usize = 10;
/// A confirmed cell counts as much as so many of the surest.
const CONFIRMED_WEIGHT: f32 = 3.0;
/// The confidence gains nothing from more confirmed cells than these.
const ENOUGH_CONFIRMED: usize = 3;
/// The likeness of a column's median cell from which its documents count as being of one kind. Agreements have about
/// 0.06, and research papers 0.01.
const ONE_KIND: f32 = 0.04;
/// The surest cells are chosen again once they have learnt from each other.
const ROUNDS: usize = 2;

/// What the rest of its column says of a candidate. All is 0 for one that has not learnt yet.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// To the surest and the confirmed cells of other documents. It is scaled down where those are few.
    pub likeness: f32,
    /// How much a low likeness says, from 0 to 1: little where such cells are few, or the documents are all unlike.
    pub support: f32,
    /// How many cells are confirmed, from none at 0 to enough at 1.
    pub confirmed: f32,
    /// Its relevance, less that of the best candidate of the column's median cell.
    pub lead: f32,
    /// How much more like it is to what was suggested in cells that the user marked as absent.
    pub rejection: f32,
}

/// A cell, with a point for each candidate.
pub struct Pupil<'a> {
    pub candidates: &'a mut [Candidate],
    pub points: &'a [Point],
    pub verdict: Verdict<'a>,
}

#[derive(Clone, Copy)]
pub enum Verdict<'a> {
    Open,
    /// With the passage that the user chose.
    Confirmed(&'a Point),
    Absent,
}

impl<'a> Pupil<'a> {
    /// The score and the point of its best candidate.
    fn best(&self) -> Option<(f32, &'a Point)> {
        self.candidates.iter().map(Candidate::score).zip(self.points).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// Gives every candidate its lesson, whatever it had before. It takes time in proportion to their number.
pub fn teach(pupils: &mut [Pupil]) {
    let confirmed = Vec::from_iter(pupils.iter().map(|pupil| match pupil.verdict {
        Verdict::Confirmed(point) => Some((point, CONFIRMED_WEIGHT)),
        Verdict::Open | Verdict::Absent => None,
    }));
    let highest = |pupil: &Pupil| pupil.candidates.iter().map(|candidate| candidate.relevance).reduce(f32::max);
    let median = median(pupils.iter().filter_map(highest).collect());
    let confirmed_share = confirmed.iter().flatten().take(ENOUGH_CONFIRMED).count() as f32 / ENOUGH_CONFIRMED as f32;
    for candidate in pupils.iter_mut().flat_map(|pupil| &mut *pupil.candidates) {
        candidate.lesson =
            Lesson { confirmed: confirmed_share, lead: candidate.relevance - median, ..Lesson::default() };
    }
    compare(pupils, &confirmed);
    for _ in 0..ROUNDS {
        let mut examples = confirmed.clone();
        surest(pupils).into_iter().for_each(|(at, point)| examples[at] = Some((point, 1.0)));
        compare(pupils, &examples);
    }
    limit_support(pupils);
    note_rejections(pupils);
}

fn limit_support(pupils: &mut [Pupil]) {
    let best = |pupil: &Pupil| {
        let best = pupil.candidates.iter().max_by(|a, b| a.score().total_cmp(&b.score()));
        best.map(|candidate| candidate.lesson.likeness)
    };
    let most = (median(pupils.iter().filter_map(best).collect()) / ONE_KIND).max(0.0);
    for candidate in pupils.iter_mut().flat_map(|pupil| &mut *pupil.candidates) {
        candidate.lesson.support = candidate.lesson.support.min(most);
    }
}

fn median(mut all: Vec<f32>) -> f32 {
    all.sort_by(f32::total_cmp);
    if all.is_empty() { 0.0 } else { all[(all.len() - 1) / 2].midpoint(all[all.len() / 2]) }
}

/// Each with its position among the pupils.
fn surest<'a>(pupils: &[Pupil<'a>]) -> Vec<(usize, &'a Point)> {
    let open = pupils.iter().enumerate().filter(|(_, pupil)| matches!(pupil.verdict, Verdict::Open));
    let mut best = Vec::from_iter(open.filter_map(|(at, pupil)| Some((at, pupil.best()?))));
    best.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    best.truncate(SUREST.min(best.len().div_ceil(2)));
    best.into_iter().map(|(at, (_, point))| (at, point)).collect()
}

/// `examples` has what each pupil gives to the others, with its weight.
fn compare(pupils: &mut [Pupil], examples: &[Option<(&Point, f32)>]) {
    let mut sum = Sum::default();
    examples.iter().flatten().for_each(|&(point, weight)| sum.add(point, weight));
    for (pupil, own) in pupils.iter_mut().zip(examples) {
        // A cell must not be its own example.
        own.iter().for_each(|&(point, weight)| sum.add(point, -weight));
        let full_weight = sum.weight.max(SUREST as f32);
        for (candidate, point) in pupil.candidates.iter_mut().zip(pupil.points) {
            candidate.lesson.likeness = sum.likeness(point) / full_weight;
            candidate.lesson.support = sum.weight / full_weight;
        }
        own.iter().for_each(|&(point, weight)| sum.add(point, weight));
    }
}

fn note_rejections(pupils: &mut [Pupil]) {
    let mut rejected = Sum::default();
    let absent = pupils.iter().filter(|pupil| matches!(pupil.verdict, Verdict::Absent));
    absent.filter_map(Pupil::best).for_each(|(_, point)| rejected.add(point, 1.0));
    if rejected.weight == 0.0 {
        return;
    }
    for pupil in pupils.iter_mut().filter(|pupil| matches!(pupil.verdict, Verdict::Open)) {
        for (Candidate { lesson, .. }, point) in pupil.candidates.iter_mut().zip(pupil.points) {
            lesson.rejection = (rejected.likeness(point) / rejected.weight - lesson.likeness).max(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::likeness::{Profile, points};
    use crate::scoring::ranked;

    const LAW: &str = "this agreement is governed by the laws of";
    const NOTICE: &str = "notices must be sent by registered post to";

    /// Each cell has a clause on law and one on notices, with these relevances. The first cells have a decision: true
    /// confirms the clause on law, and false says absent. It gives each cell's best candidate with its confidence.
    fn taught(relevances: &[[f32; 2]], decisions: &[bool]) -> Vec<(usize, f32)> {
        let texts = (0..relevances.len()).flat_map(|row| [LAW, NOTICE].map(|clause| format!("{clause} place{row}")));
        let profiles = Vec::from_iter(texts.map(|text| Profile::new(&text, None)));
        let points = points(&Vec::from_iter(&profiles));
        let candidate = |relevance| Candidate { relevance, ..Candidate::default() };
        let mut cells = Vec::from_iter(relevances.iter().map(|cell| cell.map(candidate)));
        let mut pupils = Vec::new();
        for (row, (candidates, points)) in cells.iter_mut().zip(points.chunks(2)).enumerate() {
            let decided =
                |&is_confirmed: &bool| if is_confirmed { Verdict::Confirmed(&points[0]) } else { Verdict::Absent };
            pupils.push(Pupil { candidates, points, verdict: decisions.get(row).map_or(Verdict::Open, decided) });
        }
        teach(&mut pupils);
        cells.iter().map(|cell| ranked(cell)[0]).collect()
    }

    #[test]
    fn the_surest_cells_settle_a_close_one_but_no_cell_teaches_itself() {
        let close = [-6.0, -5.0];
        assert_eq!(taught(&[close, [5.0, -8.0], [6.0, -8.0], [4.0, -8.0]], &[])[0].0, 0);
        let unaided = [-6.0, -5.0].map(|relevance| Candidate { relevance, ..Candidate::default() });
        let (best, confidence) = taught(&[close], &[])[0];
        assert!(best == 1 && (confidence - ranked(&unaided)[0].1).abs() < 1e-4);
    }

    #[test]
    fn a_cell_is_not_doubted_for_being_unlike_others_that_are_all_unlike() {
        let profiles = Vec::from_iter((0..24).map(|row| Profile::new(&format!("corpus{row} method{row}"), None)));
        let points = points(&Vec::from_iter(&profiles));
        let unaided = [Candidate::default()];
        let mut cells = vec![unaided.clone(); points.len()];
        let mut pupils = Vec::new();
        for (candidates, points) in cells.iter_mut().zip(points.chunks(1)) {
            pupils.push(Pupil { candidates, points, verdict: Verdict::Open });
        }
        teach(&mut pupils);
        assert!(cells.iter().all(|cell| ranked(cell) == ranked(&unaided)));
    }

    #[test]
    fn confirmed_cells_overrule_the_surest() {
        let column = [[-8.0, -2.0]; 12];
        assert!(taught(&column, &[]).iter().all(|cell| cell.0 == 1));
        assert!(taught(&column, &[true; 3]).iter().all(|cell| cell.0 == 0));
    }

    #[test]
    fn what_was_rejected_in_one_document_is_doubted_in_another() {
        let column = [[-11.0, 0.0], [-11.0, 0.0]];
        assert!(taught(&column, &[false])[1].1 < taught(&column[..1], &[])[0].1);
    }
}
