//! Makes a large library from a small real one.
//!
//! A passage is a run of words from each of two real passages, and a word of its own. Its vector is a blend of theirs
//! and a third. So words have their real frequencies, the vocabulary grows, and vectors crowd around real topics.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kindred_library::{Code, Host, JudgedDocuments, Library, Sharing};
use kindred_store::{Role, Snapshot, Store, dot};
use kindred_types::{PassageId, TextId, centroid};
use serde::Deserialize;

const MODEL: &str = "all-MiniLM-L6-v2";
const PASSAGES_PER_FILE: u64 = 10;
/// File n lies in folder n modulo this, so that a folder is a tenth of the library.
const FOLDERS: u64 = 10;
/// What each of the three real passages gives: words, and a weight for its vector.
const SHARES: [(usize, f32); 3] = [(45, 1.0), (25, 0.6), (0, 0.3)];
/// One file in this many is a second version of the one before.
const VERSION_EVERY: u64 = 50;
/// Three of them make one of 4,913 surnames.
const SYLLABLES: [&str; 17] =
    ["ka", "ro", "mi", "len", "sa", "to", "ber", "vik", "na", "du", "gor", "li", "pe", "han", "zu", "fo", "wen"];
const TAGS: [&str; 8] = ["tide", "dune", "harbour", "heron", "marram", "ferry", "orchard", "comet"];
/// About a hundred pages.
const CONTRACT_PARAGRAPHS: u64 = 700;

#[derive(Deserialize)]
struct Real {
    text: String,
    vector: Option<Vec<f32>>,
}

pub struct Corpus {
    real: Vec<(Vec<String>, Vec<f32>)>,
    pub queries: Vec<String>,
    /// Holds the library and its documents.
    home: PathBuf,
    passages: u64,
}

impl Corpus {
    pub async fn new(host: &Host, collection: &Path, work: &Path, passages: u64) -> Result<Self> {
        let seed = work.join("collection");
        let exported = work.join("passages.jsonl");
        if !exported.exists() {
            let documents = JudgedDocuments::load(collection, &seed)?.documents;
            let library = Library::of_folder(host, &seed.join("library.db"), &documents, MODEL).await?;
            let mut lines = Vec::new();
            library.export_passages(Default::default(), false, &mut lines)?;
            fs::write(&exported, lines)?;
        }
        let lines = fs::read(&exported)?;
        let exported =
            serde_json::Deserializer::from_slice(&lines).into_iter::<Real>().collect::<Result<Vec<Real>, _>>()?;
        let real = exported.into_iter().filter_map(|real| {
            Some((real.text.split_whitespace().map(str::to_owned).collect::<Vec<String>>(), real.vector?))
        });
        let queries = fs::read_to_string(collection.join("queries.jsonl"))?;
        let queries = queries.lines().filter_map(|line| {
            Some(serde_json::from_str::<serde_json::Value>(line).ok()?["text"].as_str()?.replace('"', " "))
        });
        Ok(Self {
            real: real.filter(|(words, _)| words.len() >= SHARES[0].0).collect(),
            queries: queries.collect(),
            home: work.canonicalize()?.join(passages.to_string()),
            passages,
        })
    }

    pub fn folder(&self, number: u64) -> PathBuf {
        self.home.join(format!("documents/{}", number % FOLDERS))
    }

    fn passage(&self, number: u64) -> String {
        let mut chance = fastrand::Rng::with_seed(!number);
        let mut words = Vec::new();
        for ((real, _), (count, _)) in self.parents(number).zip(SHARES) {
            words.extend(real[chance.usize(..=real.len() - count)..][..count].iter().map(String::as_str));
        }
        format!("{} q{number}.", words.join(" "))
    }

    /// A note with a title, an author, a date and a tag.
    fn note(&self, file: u64) -> String {
        let kept = |index: u64| u64::from(file % VERSION_EVERY == 1 && index > 0);
        let passage = |index: u64| self.passage((file - kept(index)) * PASSAGES_PER_FILE + index);
        let paragraphs = Vec::from_iter((0..PASSAGES_PER_FILE).map(passage));
        let words = paragraphs[0].split(' ').filter(|word| word.chars().all(char::is_alphabetic));
        let title = Vec::from_iter(words.take(6)).join(" ");
        let mut chance = fastrand::Rng::with_seed(file);
        let surname = String::from_iter((0..3).map(|_| SYLLABLES[chance.usize(..SYLLABLES.len())]));
        let year = chance.u32(1990..2026);
        let tag = format!("{}/{}", TAGS[chance.usize(..TAGS.len())], chance.u32(..20));
        let details = format!("title: {title}\nauthor: Ada {surname}\ndate: {year}-01-01\ntags: [{tag}]");
        format!("---\n{details}\n---\n\n{}", paragraphs.join("\n\n"))
    }

    /// The second has a word changed in one paragraph of ten, and one of twenty replaced.
    fn write_contracts(&self) -> Result<()> {
        let revised = |number: u64| match number % 20 {
            0 => self.passage(number + CONTRACT_PARAGRAPHS),
            5 | 15 => self.passage(number).replacen(' ', " not ", 1),
            _ => self.passage(number),
        };
        let numbers = || self.passages..self.passages + CONTRACT_PARAGRAPHS;
        let first = Vec::from_iter(numbers().map(|number| self.passage(number)));
        fs::write(self.home.join("documents/first.txt"), first.join("\n\n"))?;
        Ok(fs::write(self.home.join("documents/second.txt"), Vec::from_iter(numbers().map(revised)).join("\n\n"))?)
    }

    /// Indexes the words as the app does. Only the embedding is left out, which for a million passages takes hours.
    pub async fn library(&self, host: &Host) -> Result<Library> {
        let library = Library::open(host, &self.home.join("library.db"))?;
        let counts = library.overview()?.counts;
        if counts.passages >= self.passages && counts.pending == 0 {
            return Ok(library);
        }
        for file in 0..self.passages / PASSAGES_PER_FILE {
            fs::create_dir_all(self.folder(file))?;
            fs::write(self.folder(file).join(format!("{file}.md")), self.note(file))?;
        }
        self.write_contracts()?;

        // While the model's file is missing, a sync reads everything and embeds nothing.
        let model = host.get_model(MODEL).await?;
        let copy = self.home.join("model.gguf");
        fs::copy(&model, &copy)?;
        library.use_model(&copy.to_string_lossy(), &Default::default()).await?;
        fs::remove_file(&copy)?;
        let synced = library.sync_paths(library.add_sources(&[self.home.join("documents")], Sharing::Default)?).await;
        synced.map(drop).or_else(|error| if error.is(Code::ModelMissing) { Ok(()) } else { Err(error) })?;
        library.use_model(MODEL, &Default::default()).await?;

        let store = Store::open(library.path())?;
        let model = store.read(|snapshot| snapshot.model(Role::Current))?.context("the library has no model")?.id;
        let fill = |change: &kindred_store::Change| {
            let pending = change.pending_texts(model, 10_000)?.into_iter();
            change.add_vectors(
                model,
                &Vec::from_iter(pending.map(|text| (text.id, self.vector(number_of(text.id, &text.body))))),
            )
        };
        while store.write(fill)? > 0 {}
        store.reclaim()?;
        Ok(library)
    }

    /// For each query, the ten of each list of texts that are nearest by their vectors as they were before being
    /// stored.
    pub fn truly_nearest(
        &self,
        snapshot: &Snapshot,
        queries: &[Vec<f32>],
        lists: &[&[TextId]],
    ) -> Result<Vec<Vec<Vec<TextId>>>> {
        let mut numbers = BTreeMap::new();
        for document in snapshot.document_ids()? {
            let passages = snapshot.passages(PassageId::new(document, 0), u32::MAX)?;
            numbers.extend(
                snapshot
                    .texts_of(document)?
                    .into_iter()
                    .zip(passages)
                    .map(|(text, passage)| (text, number_of(text, &passage.text))),
            );
        }
        let mut best: Vec<Vec<Vec<(f32, TextId)>>> = vec![vec![Vec::new(); queries.len()]; lists.len()];
        for (text, number) in numbers {
            let vector = self.vector(number);
            let cosines = Vec::from_iter(queries.iter().map(|query| dot(query, &vector)));
            for (_, best) in lists.iter().zip(&mut best).filter(|(list, _)| list.binary_search(&text).is_ok()) {
                for (&cosine, best) in
                    cosines.iter().zip(best).filter(|(cosine, best)| best.get(9).is_none_or(|last| last.0 < **cosine))
                {
                    best.insert(best.partition_point(|(own, _)| *own >= cosine), (cosine, text));
                    best.truncate(10);
                }
            }
        }
        let texts = |best: Vec<(f32, TextId)>| Vec::from_iter(best.into_iter().map(|(_, text)| text));
        Ok(best.into_iter().map(|list| list.into_iter().map(texts).collect()).collect())
    }

    fn parents(&self, number: u64) -> impl Iterator<Item = &(Vec<String>, Vec<f32>)> {
        let mut chance = fastrand::Rng::with_seed(number);
        std::iter::repeat_with(move || &self.real[chance.usize(..self.real.len())])
    }

    fn vector(&self, number: u64) -> Vec<f32> {
        let parents = self.parents(number).zip(SHARES).map(|((_, vector), (_, weight))| (&vector[..], weight));
        centroid(parents).unwrap_or_default()
    }
}

/// The number of the passage that ends this text.
fn number_of(text: TextId, body: &str) -> u64 {
    body.rsplit_once(" q").and_then(|(_, number)| number.trim_end_matches('.').parse().ok()).unwrap_or(!text.0 as u64)
}
