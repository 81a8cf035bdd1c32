//! Chooses a new library's model by the languages of its text.
//!
//! Embedding starts while reading goes on, and small files are read first, so the choice stays provisional until all
//! that was added has been read.

use std::time::{Duration, Instant};

use kindred_error::{Code, Error, Result};
use kindred_models::{Entry, Folder, Spec, default_reranker, for_english, for_other_languages};
use kindred_store::Snapshot;
use kindred_text::ENGLISH;
use kindred_types::ProfileOverrides;

use crate::LibraryModels;

/// The setting that holds the `Languages` which a provisional model was chosen for.
pub(crate) const PROVISIONAL: &str = "provisional_model";
/// From this share of other languages on, reading them is worth a model that takes nearly three times as long. Below
/// it, that model is offered.
const REAL_SHARE: f64 = 0.15;
/// How long the first choice waits for reading to end. Most folders are read by then, and the rest give a sample.
const SAMPLE_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Languages {
    English,
    Others,
}

/// Whether a model that is not here may be downloaded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Downloads {
    #[default]
    Allowed,
    /// The user has yet to agree.
    Withheld,
}

/// How much of a library is not in English.
#[derive(Debug, Clone, Copy, Default)]
pub struct Foreign {
    pub documents: u64,
    /// The mean of its shares of the documents and of the passages, so that neither one long log nor many short notes
    /// outweigh all else.
    pub share: f64,
}

impl Foreign {
    pub fn of(library: &Snapshot) -> Result<Self> {
        let (mut all, mut foreign) = ([0u64; 2], [0u64; 2]);
        for language in library.languages()? {
            for (at, count) in [language.documents, language.passages].into_iter().enumerate() {
                all[at] += u64::from(count);
                foreign[at] += if language.code == ENGLISH { 0 } else { u64::from(count) };
            }
        }
        let share = |at: usize| foreign[at] as f64 / all[at].max(1) as f64;
        Ok(Self { documents: foreign[0], share: (share(0) + share(1)) / 2.0 })
    }
}

impl Languages {
    pub fn of(library: &Snapshot) -> Result<Self> {
        Ok(if Foreign::of(library)?.share >= REAL_SHARE { Self::Others } else { Self::English })
    }

    /// The models for them, best first, without those that the hub has lately not given.
    pub fn models(self, folder: &Folder) -> Vec<&'static Entry> {
        let all: Vec<&Entry> =
            if self == Self::Others { for_other_languages().collect() } else { for_english().collect() };
        all.into_iter().filter(|entry| !folder.is_set_aside(entry)).collect()
    }

    /// The model that a new library of them gets. It is never none, so that a download can always be tried again.
    pub fn best_model(self, folder: &Folder) -> &'static Entry {
        self.candidates(folder)[0]
    }

    /// An English model is better than none.
    fn candidates(self, folder: &Folder) -> Vec<&'static Entry> {
        let others = if self == Self::Others { self.models(folder) } else { Vec::new() };
        let usable = [others, Self::English.models(folder)].concat();
        if usable.is_empty() { for_english().collect() } else { usable }
    }

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Others { "others" } else { "english" }
    }

    pub(crate) fn provisional(library: &Snapshot) -> Result<Option<Self>> {
        let stored = library.setting(PROVISIONAL)?;
        Ok([Self::English, Self::Others].into_iter().find(|languages| stored.as_deref() == Some(languages.name())))
    }
}

impl LibraryModels {
    /// Gives a library with text and no model its first, or replaces a provisional one that does not suit what has been
    /// read since. It costs next to nothing otherwise.
    pub async fn choose_model(&self, downloads: Downloads) -> Result<()> {
        let (is_new, chosen_for) = self.database.read(|library| {
            Ok((library.models()?.is_empty() && library.has_pending()?, Languages::provisional(library)?))
        })?;
        if is_new && (downloads == Downloads::Allowed || self.inference.folder.has(self.first_model()?)) {
            self.wait_for_sample().await?;
        } else if is_new || chosen_for.is_none() {
            return Ok(());
        }
        let (languages, is_read) = self.database.read(|library| {
            Ok((Languages::of(library)?, library.queued_count()? == 0 && !library.languages()?.is_empty()))
        })?;
        // A model for other languages also reads English, so it is given up only when all is known.
        if is_new || chosen_for != Some(languages) && (is_read || languages == Languages::Others) {
            self.start_with_best(languages, downloads).await?;
        }
        if is_read { self.settle_choice() } else { Ok(()) }
    }

    /// The model stays from now on.
    pub(crate) fn settle_choice(&self) -> Result<()> {
        if self.database.read(Languages::provisional)?.is_some() {
            self.database.write(|library| Ok(library.set_setting(PROVISIONAL, "")?))?;
        }
        Ok(())
    }

    /// The model that a library with none would start with, for what has been read so far.
    pub(crate) fn first_model(&self) -> Result<&'static Entry> {
        let languages = self.database.read(Languages::of)?;
        Ok(self.without_download(languages).unwrap_or_else(|| languages.best_model(&self.inference.folder)))
    }

    /// The model that the library has or is switching to. One with none yet gets its first, if that is here.
    pub(crate) async fn latest_or_first(&self) -> Result<kindred_store::Model> {
        let latest = || self.database.read(|library| Ok(library.models()?.pop()));
        if latest()?.is_none() {
            self.start_with_best(self.database.read(Languages::of)?, Downloads::Withheld).await?;
        }
        latest()?.ok_or_else(|| Error::new(Code::ModelMissing, "The library has no model yet. Download one first."))
    }

    pub(crate) async fn fetch_first_model(&self) -> Result<()> {
        self.wait_for_sample().await?;
        self.start_with_best(self.database.read(Languages::of)?, Downloads::Allowed).await
    }

    /// An older model that happens to be here does not take the place of the best, but an English one may serve until
    /// the user takes up the offer of one for other languages.
    fn without_download(&self, languages: Languages) -> Option<&'static Entry> {
        let folder = &self.inference.folder;
        [languages, Languages::English].map(|it| it.best_model(folder)).into_iter().find(|entry| folder.has(entry))
    }

    async fn wait_for_sample(&self) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < SAMPLE_TIME && self.database.read(|library| Ok(library.queued_count()?))? > 0 {
            tokio::time::sleep(SAMPLE_TIME / 100).await;
        }
        Ok(())
    }

    /// Takes the first model that can be had and proves right. Once the hub cannot be reached, only those that are here
    /// are tried.
    async fn start_with_best(&self, languages: Languages, downloads: Downloads) -> Result<()> {
        let folder = &self.inference.folder;
        let candidates = match downloads {
            Downloads::Allowed => languages.candidates(folder),
            Downloads::Withheld => self.without_download(languages).into_iter().collect(),
        };
        let (mut failure, mut unreachable) = (None::<Error>, false);
        for entry in candidates {
            if unreachable && !folder.has(entry) {
                continue;
            }
            let spec = Spec::Catalogue(entry);
            let error = match self.prove(&spec, &ProfileOverrides::default()).await {
                Ok(new) => {
                    if let Some(error) = failure.filter(|_| !unreachable) {
                        tracing::warn!("{error} The library gets {} instead.", entry.name);
                    }
                    self.register_provisional(&new, languages)?;
                    if downloads == Downloads::Allowed && !unreachable {
                        self.fetch_reranker().await;
                    }
                    return Ok(());
                }
                Err(error) => error,
            };
            if error.is(Code::BadModel) {
                folder.set_aside(entry);
            }
            unreachable |= !folder.is_set_aside(entry);
            failure = Some(error);
        }
        failure.map_or(Ok(()), Err)
    }

    /// A search does without it, so its failure stops nothing.
    async fn fetch_reranker(&self) {
        if let Err(error) = self.inference.fetch(&Spec::Catalogue(default_reranker())).await {
            tracing::info!("Searches will not be reranked. {error}");
        }
    }
}
