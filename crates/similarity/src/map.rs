//! The library as a picture. Spots are kept, so a document stays where it was until the library has changed much.

use std::collections::BTreeMap;
use std::path::Path;

use kindred_search::title_or_name;
use kindred_store::{Listed, Role, Snapshot, Spot};
use kindred_types::{
    Cluster, DocumentRef, Field, LibraryMap, MapPoint, ModelId, PassageId, PassageKind, Result, centroid,
};
use tokio::task::block_in_place;

use crate::labels::{Headlines, labels};
use crate::landmarks::Landmarks;
use crate::layout::{beside, project};
use crate::progress::Progress;
use crate::{Similarity, on_all_cores, spread};

/// How many documents are projected. That takes seconds; ten times as many would take minutes.
const LANDMARKS: usize = 2500;
/// How many of a document's passages stand for it, and how many of a cluster's documents.
const PASSAGES: usize = 4;
const LABEL_DOCUMENTS: usize = 150;
/// Among how many of its first passages a document's headings are looked for, and how much of its first line serves
/// where it has neither those nor a title.
const HEADED_PASSAGES: u32 = 12;
const OPENING_BYTES: usize = 200;

type Placed<'a> = (&'a Listed, Spot);

impl Similarity {
    /// With `afresh`, the kept layout is thrown away.
    pub fn map(&self, afresh: bool) -> Result<LibraryMap> {
        let (model, mut documents) =
            self.database.read(|snapshot| Ok((snapshot.model(Role::Current)?, snapshot.listed_documents()?)))?;
        let Some(model) = model else { return Ok(LibraryMap::default()) };
        if afresh || documents.iter().any(|listed| listed.spot.is_none()) {
            block_in_place(|| self.lay_out(model.id, &mut documents, afresh))?;
        }

        let placed: Vec<Placed> = documents.iter().filter_map(|listed| Some((listed, listed.spot?))).collect();
        let point = |&(listed, spot): &Placed| MapPoint {
            id: DocumentRef { file: listed.file.0, document: listed.document.0 },
            x: spot.x,
            y: spot.y,
            cluster: spot.cluster,
            source: listed.source.0,
            file_type: listed.file_type.clone(),
            title: title_or_name(&listed.title, &listed.member, &listed.path),
        };
        Ok(LibraryMap { points: placed.iter().map(point).collect(), clusters: self.clusters(&placed)? })
    }

    /// Gives a spot to each document that has vectors and none yet, and keeps it.
    fn lay_out(&self, model: ModelId, documents: &mut [Listed], afresh: bool) -> Result<()> {
        let with_vectors =
            |places: Vec<usize>| on_all_cores(&places, |some| self.document_vectors(model, documents, some));
        let kept = with_vectors(
            (0..documents.len()).filter(|&at| documents[at].spot.is_some_and(|spot| spot.landmark)).collect(),
        )?;
        // Landmarks from a library of half the size, or of which half are gone, no longer stand for it.
        let anew = afresh || kept.len() * 2 <= documents.len().min(LANDMARKS);
        let unplaced = documents.iter().filter(|listed| anew || listed.spot.is_none()).count();
        let progress = Progress::start(&self.reporter, |activity| &mut activity.laying_out_map, unplaced);
        let mut spots: Vec<(usize, Spot)> = Vec::new();
        let landmarks: Vec<(Vec<f32>, Spot)> = if anew {
            let sample = with_vectors(spread(documents.len(), LANDMARKS).collect())?;
            let projected = project(&sample.iter().map(|(_, vector)| &vector[..]).collect::<Vec<&[f32]>>());
            spots.extend(sample.iter().map(|(at, _)| *at).zip(projected.iter().copied()));
            sample.into_iter().map(|(_, vector)| vector).zip(projected).collect()
        } else {
            kept.into_iter().filter_map(|(at, vector)| Some((vector, documents[at].spot?))).collect()
        };

        progress.advance(spots.len());
        let landmarks = Landmarks::new(landmarks);
        let is_landmark = |at: &usize| spots.binary_search_by_key(at, |(landmark, _)| *landmark).is_ok();
        let others: Vec<usize> =
            (0..documents.len()).filter(|at| (anew || documents[*at].spot.is_none()) && !is_landmark(at)).collect();
        spots.extend(on_all_cores(&others, |some| {
            let place =
                |(at, vector): (usize, Vec<f32>)| Some((at, beside(&landmarks, &vector, documents[at].document.0)?));
            let placed = self.document_vectors(model, documents, some)?.into_iter().filter_map(place).collect();
            progress.advance(some.len());
            Ok(placed)
        })?);
        if !spots.is_empty() {
            self.database.write(|change| {
                Ok(spots.iter().try_for_each(|&(at, spot)| change.set_spot(documents[at].document, spot))?)
            })?;
        }
        spots.into_iter().for_each(|(at, spot)| documents[at].spot = Some(spot));
        Ok(())
    }

    /// Those of the documents at these places that have any vector, each with one that stands for it.
    fn document_vectors(
        &self,
        model: ModelId,
        documents: &[Listed],
        places: &[usize],
    ) -> Result<Vec<(usize, Vec<f32>)>> {
        self.database.read(|snapshot| {
            let mut found = Vec::new();
            for &at in places {
                let mut vectors = Vec::new();
                for index in spread(documents[at].passages as usize, PASSAGES) {
                    let Some(stats) = snapshot.passage_stats(PassageId::new(documents[at].document, index as u32))?
                    else {
                        continue;
                    };
                    vectors
                        .extend(snapshot.vector(model, stats.text)?.map(|vector| (vector, stats.length.max(1) as f32)));
                }
                found.extend(
                    centroid(vectors.iter().map(|(vector, weight)| (&vector[..], *weight))).map(|vector| (at, vector)),
                );
            }
            Ok(found)
        })
    }

    /// Labels are not kept: they are words of the documents, and must go when those do.
    fn clusters(&self, placed: &[Placed]) -> Result<Vec<Cluster>> {
        let mut members: BTreeMap<u32, Vec<Placed>> = BTreeMap::new();
        placed.iter().for_each(|&(listed, spot)| members.entry(spot.cluster).or_default().push((listed, spot)));
        let samples = self.database.read(|snapshot| {
            members
                .values()
                .map(|placed| {
                    spread(placed.len(), LABEL_DOCUMENTS).map(|at| headlines(snapshot, placed[at].0)).collect()
                })
                .collect::<Result<Vec<Vec<Headlines>>>>()
        })?;
        let cluster = |((&id, placed), words): ((&u32, &Vec<Placed>), Vec<String>)| {
            let mean =
                |axis: fn(&Spot) -> f32| placed.iter().map(|(_, spot)| axis(spot)).sum::<f32>() / placed.len() as f32;
            Cluster { id, words, count: placed.len() as u64, x: mean(|spot| spot.x), y: mean(|spot| spot.y) }
        };
        let mut clusters: Vec<Cluster> = members.iter().zip(labels(&samples)).map(cluster).collect();
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.count));
        Ok(clusters)
    }
}

fn headlines(snapshot: &Snapshot, listed: &Listed) -> Result<Headlines> {
    let passages = snapshot.passages(PassageId::new(listed.document, 0), HEADED_PASSAGES)?;
    let mut headings = Vec::from_iter(passages.iter().filter_map(|passage| passage.heading.clone()));
    headings.dedup();
    let opening =
        passages.iter().find(|passage| passage.kind == PassageKind::Prose).and_then(|it| it.text.lines().next());
    let opening = opening.filter(|_| listed.title.is_none() && headings.is_empty());
    headings.extend(opening.map(|line| line[..line.floor_char_boundary(OPENING_BYTES)].to_owned()));

    let file = listed.member.as_ref().map_or(listed.path.as_path(), Path::new);
    let stem = file.file_stem().map(|stem| stem.to_string_lossy().replace('_', " "));
    let mut names = Vec::from_iter(listed.title.clone().or(stem.filter(|stem| !is_numbered(stem))));
    let details = snapshot.some_details(listed.file, listed.document, &[Field::Tag])?;
    names.extend_from_slice(details.get(Field::Tag));
    Ok(Headlines { names, headings })
}

/// One word and a number, such as `scan 0412`, is a program's name for a file.
fn is_numbered(name: &str) -> bool {
    let words = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    name.contains(char::is_numeric) && words.count() < 2
}
