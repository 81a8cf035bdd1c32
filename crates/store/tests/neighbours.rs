//! The shortlist of a large library finds what comparing every float would, as the library grows and shrinks.

use std::sync::Arc;

use kindred_store::{
    AnnIndex, Bounds, Document, Extraction, Model, NewModel, NewPassage, Role, Seen, Stamp, Store, View, dot,
};
use kindred_types::{Passage, Terms, TextId};

const DIMENSIONS: usize = 192;
const QUERIES: std::ops::Range<i64> = 1_000_000..1_000_020;

/// Vectors around 300 topics, and all in one narrow cone, as some models give them.
fn vector(number: i64) -> Vec<f32> {
    let noise = |seed: i64, axis: usize| {
        let mixed = (seed as u64 * 1009 + axis as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f32 / (1 << 24) as f32 - 0.5
    };
    let values: Vec<f32> =
        (0..DIMENSIONS).map(|axis| 1.0 + noise(number % 300, axis) + noise(number + 300, axis)).collect();
    let length = dot(&values, &values).sqrt();
    values.iter().map(|value| value / length).collect()
}

/// Adds a source with one file of `count` passages, and their vectors.
fn add(store: &Store, name: u8, count: u32) {
    let added = store.write(|change| {
        let path = std::env::temp_dir().join(name.to_string());
        let extraction = Extraction { hash: [name; 32], reader: "text".into(), version: 1, ocr: None, unlocked: false };
        change.see_file(change.add_source(&path, false)?, &path, String::new(), &Seen::ToRead(Stamp::default()))?;
        let content = change.begin_content(&extraction)?;
        let passage = |index: u32| NewPassage {
            passage: Passage::default(),
            context: String::new(),
            hash: (u128::from(name) << 32 | u128::from(index)).to_le_bytes(),
            priority: Some(0),
            terms: Terms::default(),
        };
        change.add_passages(change.add_document(content, &Document::default())?, (0..count).map(passage).collect())?;
        change.complete_content(content, &extraction)?;
        change.settle_file(&change.file_at(&path)?.unwrap(), Some(content), None)?;
        let model = change.model(Role::Current)?.unwrap().id;
        let pending = change.pending_texts(model, count)?.into_iter();
        change.add_vectors(model, &pending.map(|text| (text.id, vector(text.id.0))).collect::<Vec<_>>())
    });
    assert_eq!(added.unwrap(), u64::from(count));
}

/// The share of the ten nearest that are found, of those that have a vector, or are `among` the allowed.
fn recall(store: &Store, sketches: &mut AnnIndex, nearest: &[Vec<TextId>], among: Option<&[TextId]>) -> f32 {
    let found = store.read(|snapshot| {
        let (model, mut found): (Model, usize) = (snapshot.model(Role::Current)?.unwrap(), 0);
        let allowed = |text: &TextId| among.is_none_or(|among| among.contains(text));
        for (number, nearest) in QUERIES.zip(nearest) {
            let shortlisted = snapshot.neighbours(sketches, &model, &vector(number), 10, among)?;
            assert!(shortlisted.iter().all(|neighbour| allowed(&neighbour.text)));
            let exact =
                nearest.iter().filter(|text| allowed(text) && snapshot.vector(model.id, **text).unwrap().is_some());
            found += exact.take(10).filter(|text| shortlisted.iter().any(|own| own.text == **text)).count();
        }
        Ok::<_, kindred_store::Error>(found)
    });
    found.unwrap() as f32 / (10 * nearest.len()) as f32
}

#[test]
fn the_shortlist_agrees_with_the_exact_scan() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("library.db")).unwrap();
    let mut sketches = AnnIndex::default();
    let model = NewModel {
        spec: "test".into(),
        hash: [0; 32],
        profile: "{}".into(),
        dimensions: DIMENSIONS as u32,
        stamp: Stamp::default(),
    };
    store.write(|change| change.add_model(Role::Current, &model)).unwrap();

    let vectors = Vec::from_iter((1..=30_000).map(|number| (TextId(number), vector(number))));
    let by_cosine = |query: Vec<f32>| {
        let mut all = Vec::from_iter(vectors.iter().map(|(text, vector)| (dot(&query, vector), *text)));
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        Vec::from_iter(all.into_iter().map(|(_, text)| text))
    };
    let nearest = Vec::from_iter(QUERIES.map(vector).map(by_cosine));

    add(&store, 1, 20_000);
    assert!(recall(&store, &mut sketches, &nearest, None) >= 0.97);
    add(&store, 2, 10_000);
    assert!(recall(&store, &mut sketches, &nearest, None) >= 0.97, "with floats and codes");
    store.reclaim().unwrap();
    assert!(recall(&store, &mut sketches, &nearest, None) >= 0.97, "with codes alone");
    assert!(std::fs::metadata(store.path()).unwrap().len() < 30_000 * DIMENSIONS as u64 * 5 / 2);
    let tenth: Vec<TextId> = (1..30_000).step_by(11).map(TextId).collect();
    assert!(recall(&store, &mut sketches, &nearest, Some(&tenth)) >= 0.9, "under a filter");

    let store = Arc::new(store);
    let view = View::new(store.clone(), Bounds { within: vec![std::env::temp_dir().join("2")], ..Bounds::default() });
    let in_view = view.read(|snapshot| {
        snapshot.neighbours(&mut sketches, &snapshot.model(Role::Current)?.unwrap(), &vector(QUERIES.start), 10, None)
    });
    let in_view = Vec::from_iter(in_view.unwrap().into_iter().map(|neighbour| neighbour.text));
    assert!(in_view.len() == 10 && in_view.iter().all(|text| text.0 > 20_000), "{in_view:?}");

    store.write(|change| change.remove_source(&change.sources()?[1])).unwrap();
    store.reclaim().unwrap();
    assert!(recall(&store, &mut sketches, &nearest, None) >= 0.97, "after a source was removed");
    assert_eq!(store.check().unwrap(), [""; 0]);
}
