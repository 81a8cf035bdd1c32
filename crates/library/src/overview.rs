//! The state of the library, for the window's frame and for `kindred status`.

use std::time::{Duration, Instant};

use kindred_extract::{Facts, Postponed, Problem};
use kindred_inference::LastRun;
use kindred_inference::spec_of;
use kindred_store::{self as store, Snapshot};
use kindred_types::paths::{name_of, shown};

use crate::types::{Counts, ModelState, Overview, Source, Status, Unlocked, WordsOnly};
use crate::{Code, Library, Result};

/// The shortest time between two overviews. On a large library it grows, so that counting takes a tenth of the time.
const REFRESH: Duration = Duration::from_millis(150);
/// A folder of exports may have thousands, and the overview is sent at every change.
const WORDS_ONLY_SHOWN: usize = 200;

/// What an overview takes from one state of the library.
struct Stored {
    counts: store::Counts,
    sources: Vec<store::Source>,
    models: Vec<store::Model>,
    run: LastRun,
    unread: u64,
    problems: u64,
    textless_pictures: u64,
    generation: i64,
}

impl Stored {
    fn read(snapshot: &Snapshot) -> Result<Self> {
        Ok(Self {
            counts: snapshot.counts()?,
            sources: snapshot.sources()?,
            models: snapshot.models()?,
            run: LastRun::of(snapshot)?,
            unread: snapshot.queued_count()?,
            problems: snapshot.problem_count()?,
            textless_pictures: snapshot.problem_count_among(Code::Empty, kindred_extract::picture_types())?,
            generation: snapshot.generation()?,
        })
    }
}

impl Library {
    pub fn overview(&self) -> Result<Overview> {
        let Stored { counts, sources, models, run, unread, problems, textless_pictures, generation } =
            self.read(Stored::read)?;
        let mut words_only = self.words_only()?;
        let words_only_files = words_only.len() as u64;
        words_only.truncate(WORDS_ONLY_SHOWN);
        let unwatched = self.indexer.signals.shared().unwatched.clone();
        let local_only = self.read(|snapshot| Ok(snapshot.local_only_sources()?))?;
        let source = |source: store::Source| Source {
            id: source.id.0,
            path: shown(&source.path),
            name: name_of(&source.path),
            is_folder: source.is_folder,
            documents: counts
                .documents
                .iter()
                .find(|(id, _)| *id == source.id)
                .map_or(0, |(_, documents)| (*documents).into()),
            offline: source.offline,
            unwatched: unwatched.get(&source.id).cloned(),
            exclusions: source.exclusions,
            local_only: local_only.contains(&source.id),
        };
        let sources: Vec<Source> = sources.into_iter().map(source).collect();

        let wanted = self.models.wanted_model()?;
        let missing = self.missing_models(&wanted)?;
        let missing_embedder = missing.iter().find(|model| !model.reranker);
        let model = ModelState {
            name: models.first().map_or(wanted.clone(), |model| spec_of(&model.file.spec)).name(),
            ready: missing_embedder.is_none(),
            download_bytes: missing_embedder.and_then(|model| model.bytes),
            offer: self.offer()?,
            optional: self.optional_models()?,
            missing,
            device: run.gpu.unwrap_or_else(|| "CPU".to_owned()),
            fallback: run.fallback,
            switching_to: (models.len() > 1).then(|| wanted.name()),
        };
        let counts = Counts {
            documents: sources.iter().map(|source| source.documents).sum(),
            passages: counts.passages,
            pending: counts.pending,
            unread,
            problems: problems + sources.iter().filter(|source| source.offline).count() as u64,
            textless_pictures,
            waiting_scans: self.waiting_scans()?,
            left_out: counts.left_out,
            words_only_files,
        };
        Ok(Overview {
            library: shown(self.path()),
            library_warning: self.warning.clone(),
            counts,
            sources,
            model,
            activity: self.host.reporter.now(),
            words_only,
            unlocked: self.unlocked()?,
            remotes: self.remotes()?,
            revision: format!("{generation} {:?}", models.first().map(|model| (model.id.0, model.vectors))),
        })
    }

    pub fn status(&self) -> Result<Status> {
        let Overview { library, library_warning, counts, sources, model, unlocked, remotes, .. } = self.overview()?;
        let ModelState { name, ready, device, fallback, switching_to, offer, .. } = model;
        Ok(Status {
            counts,
            library,
            library_warning,
            model: name,
            model_ready: ready,
            switching_to,
            device,
            device_fallback: fallback,
            offer,
            last_synced: self.last_synced()?,
            sources,
            problems: self.problems()?,
            words_only: self.words_only()?,
            unlocked,
            remotes,
        })
    }

    fn waiting_scans(&self) -> Result<u64> {
        let counts = self.read(|snapshot| Ok(snapshot.problem_counts_by_facts(Code::NeedsOcr)?))?;
        let waits = |facts: &str| {
            matches!(Problem::from_stored(Code::NeedsOcr, facts).facts, Facts::NeedsOcr { why: Postponed::Later, .. })
        };
        Ok(counts.iter().filter(|(facts, _)| waits(facts)).map(|(_, count)| u64::from(*count)).sum())
    }

    fn unlocked(&self) -> Result<Vec<Unlocked>> {
        let files = self.read(|snapshot| Ok(snapshot.unlocked_files()?))?;
        Ok(files.into_iter().map(|(file, path)| Unlocked { file: file.0, path: shown(&path) }).collect())
    }

    fn words_only(&self) -> Result<Vec<WordsOnly>> {
        let listed = |file: store::WordsOnly| WordsOnly {
            file: file.file.0,
            path: shown(&file.path),
            passages: file.passages.into(),
            total: file.total.into(),
        };
        self.read(|snapshot| Ok(snapshot.words_only()?.into_iter().map(listed).collect()))
    }

    /// Calls `show` with the overview, and again whenever it has changed, until the future is dropped.
    pub async fn publish_overviews(&self, mut show: impl FnMut(&Overview)) {
        let mut changed = self.database.changes();
        let mut activity = self.host.activity();
        let mut last = None;
        loop {
            changed.mark_unchanged();
            activity.mark_unchanged();
            let started = Instant::now();
            // The last good counts stay, beside why there are no newer ones.
            let overview = self.overview().unwrap_or_else(|error| {
                let mut stale =
                    last.clone().unwrap_or_else(|| Overview { library: shown(self.path()), ..Overview::default() });
                stale.activity.error = Some(error);
                stale
            });
            if last.as_ref() != Some(&overview) {
                show(last.insert(overview));
            }
            let rest = REFRESH.max(started.elapsed() * 10);
            tokio::select! {
                _ = changed.changed() => {}
                _ = activity.changed() => {}
            }
            // Waiting after the signal also lets another process's commit become visible.
            tokio::time::sleep(rest.saturating_sub(started.elapsed()).max(REFRESH / 5)).await;
        }
    }
}
