//! Finds the projected documents that another is most like, without comparing it with them all.
//!
//! It is an inverted file: k-means groups the landmarks, and only the groups with the nearest centres are searched.

use kindred_store::{Spot, dot};
use kindred_types::centroid;

use crate::spread;

/// About how many landmarks make a group, and how many groups are searched.
const GROUP_SIZE: usize = 40;
const SEARCHED_GROUPS: usize = 5;
const ROUNDS: usize = 4;

pub struct Landmarks {
    all: Vec<(Vec<f32>, Spot)>,
    centres: Vec<Vec<f32>>,
    /// For each centre, the indexes of its landmarks.
    groups: Vec<Vec<usize>>,
}

impl Landmarks {
    pub fn new(all: Vec<(Vec<f32>, Spot)>) -> Self {
        let seeds = spread(all.len(), all.len().div_ceil(GROUP_SIZE));
        let mut centres = Vec::from_iter(seeds.map(|at| all[at].0.clone()));
        let mut groups = Vec::new();
        for _ in 0..ROUNDS {
            groups = vec![Vec::new(); centres.len()];
            for (at, (vector, _)) in all.iter().enumerate() {
                groups[best(centres.iter().map(|centre| dot(centre, vector)).zip(0..), 1)[0]].push(at);
            }
            groups.retain(|group| !group.is_empty());
            let centre = |group: &Vec<usize>| {
                centroid(group.iter().map(|&at| (&all[at].0[..], 1.0))).unwrap_or_else(|| all[group[0]].0.clone())
            };
            centres = groups.iter().map(centre).collect();
        }
        Self { all, centres, groups }
    }

    /// The spots of up to `count` landmarks, the nearest first.
    pub fn nearest(&self, vector: &[f32], count: usize) -> Vec<Spot> {
        let groups = best(self.centres.iter().map(|centre| dot(centre, vector)).zip(0..), SEARCHED_GROUPS);
        let members = groups.into_iter().flat_map(|group| &self.groups[group]);
        let nearest = best(members.map(|&at| (dot(&self.all[at].0, vector), at)), count);
        nearest.into_iter().map(|at| self.all[at].1).collect()
    }
}

/// The indexes with the highest cosines, in that order.
fn best(cosines: impl Iterator<Item = (f32, usize)>, count: usize) -> Vec<usize> {
    let mut kept: Vec<(f32, usize)> = Vec::with_capacity(count + 1);
    for (cosine, at) in cosines {
        if kept.len() < count || kept[count - 1].0 < cosine {
            kept.insert(kept.partition_point(|(better, _)| *better >= cosine), (cosine, at));
            kept.truncate(count);
        }
    }
    kept.into_iter().map(|(_, at)| at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::tests::vector;

    #[test]
    fn the_nearest_landmark_is_nearly_always_found() {
        let vectors = Vec::from_iter((0..800).map(|at| vector(at % 13, at)));
        let spot = |cluster: u32| Spot { x: 0.0, y: 0.0, cluster, landmark: true };
        let landmarks = Landmarks::new(vectors.iter().cloned().zip((0..).map(spot)).collect());
        let is_found = |newcomer: &Vec<f32>| {
            let found = &vectors[landmarks.nearest(newcomer, 1)[0].cluster as usize];
            vectors.iter().all(|other| dot(other, newcomer) <= dot(found, newcomer))
        };
        assert!((1000..1100).map(|at| vector(at % 13, at)).filter(is_found).count() >= 95);
        assert!(Landmarks::new(Vec::new()).nearest(&vectors[0], 4).is_empty());
    }
}
