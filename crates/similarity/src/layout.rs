//! Lays vectors out on a plane: a sample by t-SNE, and the rest beside their nearest neighbours in that sample.

use kindred_store::{Spot, dot};

use crate::landmarks::Landmarks;

/// t-SNE's sense of a neighbourhood, and how long it runs.
const PERPLEXITY: f32 = 30.0;
const EPOCHS: usize = 500;
/// With fewer documents there are no neighbourhoods to project.
const FEWEST_PROJECTED: usize = 8;
const MOST_CLUSTERS: usize = 12;
/// The margin that is left around the landmarks, and how far from its nearest landmark another document may lie.
const MARGIN: f32 = 0.04;
const REACH: f32 = 0.03;

type Point = [f32; 2];

fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn project(vectors: &[&[f32]]) -> Vec<Spot> {
    let count = vectors.len();
    let mut points: Vec<Point> = if count < FEWEST_PROJECTED {
        (0..count).map(|at| (std::f32::consts::TAU * at as f32 / count as f32).sin_cos().into()).collect()
    } else {
        // Two directions that the documents themselves give, so that the same documents start, and end, the same.
        let along = |axis: usize, vector: &[f32]| {
            1e-3 * (dot(vector, vectors[axis * count / 4]) - dot(vector, vectors[(axis + 2) * count / 4]))
        };
        let start = vectors
            .iter()
            .zip(0..)
            .flat_map(|(vector, at)| [0, 1].map(|axis| along(axis, vector) + 1e-6 * ((at * (axis + 2)) as f32).sin()));
        let mut projection = bhtsne::tSNE::<f32, &[f32], 2>::new(vectors);
        projection
            .perplexity(PERPLEXITY.min((count - 2) as f32 / 3.0))
            .epochs(EPOCHS)
            .learning_rate((count as f32 / 12.0).max(10.0));
        projection
            .initial_embedding(start.collect::<Vec<f32>>())
            .barnes_hut(0.5, |a, b| (2.0 - 2.0 * dot(a, b)).max(1e-6).sqrt());
        projection
            .embedding()
            .as_chunks()
            .0
            .iter()
            .map(|point: &Point| point.map(|value| if value.is_finite() { value } else { 0.0 }))
            .collect()
    };

    let range = |axis: usize| {
        points.iter().fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point[axis]), high.max(point[axis])))
    };
    let ranges = [range(0), range(1)];
    let size = ranges.iter().map(|(low, high)| high - low).fold(f32::EPSILON, f32::max) / (1.0 - 2.0 * MARGIN);
    points.iter_mut().for_each(|point| {
        *point = [0, 1].map(|axis| 0.5 + (point[axis] - (ranges[axis].0 + ranges[axis].1) / 2.0) / size)
    });
    let wanted = if count < FEWEST_PROJECTED { 1 } else { ((count as f32).sqrt() as usize).min(MOST_CLUSTERS) };
    points
        .iter()
        .zip(clusters(&points, wanted))
        .map(|(&[x, y], cluster)| Spot { x, y, cluster, landmark: true })
        .collect()
}

/// k-means on the plane, so that a cluster is one patch of the picture. It starts from the points furthest apart.
fn clusters(points: &[Point], wanted: usize) -> Vec<u32> {
    let nearest = |centres: &[Point], point: Point| {
        centres
            .iter()
            .zip(0..)
            .map(|(&centre, at)| (distance(centre, point), at))
            .fold((f32::MAX, 0), |best, it| if it.0 < best.0 { it } else { best })
    };
    let mut centres: Vec<Point> = Vec::new();
    for _ in 0..wanted {
        centres.extend(points.iter().max_by(|a, b| nearest(&centres, **a).0.total_cmp(&nearest(&centres, **b).0)));
    }
    let mut members: Vec<u32> = Vec::new();
    for _ in 0..100 {
        members = points.iter().map(|&point| nearest(&centres, point).1).collect();
        for (centre, cluster) in centres.iter_mut().zip(0..) {
            let cluster_points: Vec<&Point> =
                points.iter().zip(&members).filter(|(_, member)| **member == cluster).map(|(point, _)| point).collect();
            *centre = if cluster_points.is_empty() {
                *centre
            } else {
                [0, 1].map(|axis| {
                    cluster_points.iter().map(|point| point[axis]).sum::<f32>() / cluster_points.len() as f32
                })
            };
        }
    }
    members
}

/// A spot near the landmark that `vector` is most like, drawn towards the next ones. `seed` parts equal documents.
pub fn beside(landmarks: &Landmarks, vector: &[f32], seed: i64) -> Option<Spot> {
    let near = landmarks.nearest(vector, 4);
    let home = *near.first()?;
    let angle = (seed as f64 * 2.399_963).sin_cos();
    let radius = ((seed as f64 * 0.754_877).fract().sqrt() * 0.25) as f32 * REACH;
    let mut point = [home.x + radius * angle.0 as f32, home.y + radius * angle.1 as f32];
    // A neighbour on the far side of the map would draw it into the void between.
    for spot in near.iter().filter(|spot| distance([spot.x, spot.y], [home.x, home.y]) <= REACH) {
        point = [point[0] + (spot.x - home.x) / 4.0, point[1] + (spot.y - home.y) / 4.0];
    }
    Some(Spot { x: point[0].clamp(0.0, 1.0), y: point[1].clamp(0.0, 1.0), cluster: home.cluster, landmark: false })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn vector(topic: usize, at: usize) -> Vec<f32> {
        let noise =
            (0..16).map(|axis| f32::from(axis == topic) + 0.1 * ((at * 31 + axis * axis * (at + 3)) as f32).sin());
        kindred_types::centroid([(&noise.collect::<Vec<f32>>()[..], 1.0)].into_iter()).unwrap()
    }

    #[test]
    fn topics_fall_apart_and_a_newcomer_joins_its_own() {
        let vectors: Vec<Vec<f32>> = (0..120).map(|at| vector(at % 3, at)).collect();
        let spots = project(&vectors.iter().map(Vec::as_slice).collect::<Vec<_>>());
        for (a, b) in (0..120).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(spots[a].cluster != spots[b].cluster || a % 3 == b % 3, "{a} and {b} share a cluster");
        }
        let landmarks = Landmarks::new(vectors.into_iter().zip(spots.clone()).collect());
        let newcomer = beside(&landmarks, &vector(1, 500), 500).unwrap();
        assert_eq!(spots.iter().position(|spot| spot.cluster == newcomer.cluster).unwrap() % 3, 1);
    }

    #[test]
    fn few_or_equal_documents_stay_on_the_map() {
        for count in [0, 1, 2, 7, 8, 9, 40] {
            let same = vector(0, 0);
            let spots = project(&vec![&same[..]; count]);
            assert_eq!(
                spots.iter().filter(|spot| (0.0..=1.0).contains(&spot.x) && (0.0..=1.0).contains(&spot.y)).count(),
                count
            );
        }
    }
}
