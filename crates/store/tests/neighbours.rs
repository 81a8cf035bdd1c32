//! The shortlist of a large library finds what sqlite-vec's exact scan finds, as the library grows and shrinks.

use kindred_store::{
    Document, Model, NewModel, NewPassage, Passage, Reading, Role, Seen, Sketches, Stamp, Store, Terms, TextId, dot,
};

const DIMENSIONS: usize = 192;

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
    let added = store.write(|library| {
        let path = std::env::temp_dir().join(name.to_string());
        let reading = Reading { hash: [name; 32], reader: "text".into(), version: 1, ocr: None, unlocked: false };
        library.see_file(library.add_source(&path, false)?, &path, String::new(), &Seen::ToRead(Stamp::default()))?;
        let content = library.begin_content(&reading)?;
        let passage = |index: u32| NewPassage {
            passage: Passage::default(),
            context: String::new(),
            hash: (u128::from(name) << 32 | u128::from(index)).to_le_bytes(),
            priority: Some(0),
            terms: Terms::default(),
        };
        library
            .add_passages(library.add_document(content, &Document::default())?, (0..count).map(passage).collect())?;
        library.complete_content(content, &reading)?;
        library.settle_file(&library.file_at(&path)?.unwrap(), Some(content), None)?;
        let model = library.model(Role::Current)?.unwrap().id;
        let pending = library.pending_texts(model, count)?.into_iter();
        library.add_vectors(model, &pending.map(|text| (text.id, vector(text.id.0))).collect::<Vec<_>>())
    });
    assert_eq!(added.unwrap(), u64::from(count));
}

fn recall(store: &Store, sketches: &mut Sketches, among: Option<&[TextId]>) -> f32 {
    let found = store.read(|library| {
        let (model, mut found): (Model, usize) = (library.model(Role::Current)?.unwrap(), 0);
        for query in (0..20).map(|query| vector(1_000_000 + query)) {
            let shortlisted = library.nearest(sketches, &model, &query, 10, among)?;
            assert!(shortlisted.iter().all(|(text, _)| among.is_none_or(|among| among.contains(text))));
            let exact = library.nearest_exactly(&model, &query, 10, among)?;
            found += exact.iter().filter(|(text, _)| shortlisted.iter().any(|(own, _)| own == text)).count();
        }
        Ok::<_, kindred_store::Error>(found)
    });
    found.unwrap() as f32 / 200.0
}

#[test]
fn the_shortlist_agrees_with_the_exact_scan() {
    let folder = tempfile::tempdir().unwrap();
    let (store, mut sketches) = (Store::open(&folder.path().join("library.db")).unwrap(), Sketches::default());
    let model = NewModel {
        spec: "test".into(),
        hash: [0; 32],
        profile: "{}".into(),
        dimensions: DIMENSIONS as u32,
        stamp: Stamp::default(),
    };
    store.write(|library| library.add_model(Role::Current, &model)).unwrap();

    add(&store, 1, 20_000);
    assert!(recall(&store, &mut sketches, None) >= 0.97);
    add(&store, 2, 10_000);
    assert!(recall(&store, &mut sketches, None) >= 0.97, "after the library grew");
    let tenth: Vec<TextId> = (1..30_000).step_by(11).map(TextId).collect();
    assert!(recall(&store, &mut sketches, Some(&tenth)) >= 0.9, "under a filter");

    store.write(|library| library.remove_source(&library.sources()?[0])).unwrap();
    store.reclaim().unwrap();
    assert!(recall(&store, &mut sketches, None) >= 0.97, "after a source was removed");
    assert_eq!(store.check().unwrap(), [""; 0]);
}
