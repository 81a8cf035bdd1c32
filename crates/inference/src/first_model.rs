//! Chooses a new library's model by the languages of its text.
//!
//! Embedding starts while reading goes on, and small files are read first, so the choice stays provisional until all
//! that was added has been read.

use std::time::{Duration, Instant};

use kindred_models::{Entry, Spec};
use kindred_types::{Code, Error, ProfileOverrides, Result};

use crate::languages::PROVISIONAL;
use crate::{Downloads, Languages, LibraryModels};

/// The value of `PROVISIONAL` while an English model serves other languages only because theirs could not be
/// downloaded.
const FALLBACK: &str = "stand-in";
/// How long the first choice waits for reading to end. Most folders are read by then, and the rest give a sample.
const SAMPLE_TIME: Duration = Duration::from_secs(3);

impl LibraryModels {
    /// Gives a library with text and no model its first, or replaces a provisional one that does not suit what has been
    /// read since. It costs next to nothing otherwise.
    pub async fn choose_model(&self, downloads: Downloads) -> Result<()> {
        let (is_new, chosen_for) = self.database.read(|snapshot| {
            Ok((snapshot.models()?.is_empty() && snapshot.has_pending()?, Languages::provisional(snapshot)?))
        })?;
        if is_new && (downloads == Downloads::Allowed || self.inference.folder.has(self.first_model()?)) {
            self.wait_for_sample().await?;
        } else if is_new || chosen_for.is_none() {
            return Ok(());
        }
        let (languages, is_read) = self.database.read(|snapshot| {
            Ok((Languages::of(snapshot)?, snapshot.queued_count()? == 0 && !snapshot.languages()?.is_empty()))
        })?;
        // A model for other languages also reads English, so it is given up only when all is known.
        if is_new || chosen_for != Some(languages) && (is_read || languages == Languages::Others) {
            self.start_with_best(languages, downloads).await?;
        }
        let is_provisional = self.database.read(Languages::provisional)?.is_some();
        if is_read && is_provisional { self.settle_choice() } else { Ok(()) }
    }

    /// The model stays from now on.
    pub(crate) fn settle_choice(&self) -> Result<()> {
        if self.database.read(|snapshot| Ok(snapshot.setting(PROVISIONAL)?))?.is_some_and(|state| !state.is_empty()) {
            self.database.write(|change| Ok(change.set_setting(PROVISIONAL, "")?))?;
        }
        Ok(())
    }

    /// Starts the switch to a model for other languages, where that could not be had when the library was new. It is
    /// tried at every sync until it works, or the user chooses a model.
    pub async fn replace_fallback_model(&self) -> Result<()> {
        if self.database.read(|snapshot| Ok(snapshot.setting(PROVISIONAL)?))?.as_deref() != Some(FALLBACK) {
            return Ok(());
        }
        for entry in Languages::Others.candidates(&self.inference.folder) {
            match self.use_model(&entry.name, &ProfileOverrides::default()).await {
                Ok(()) => break,
                Err(error) => tracing::info!("The library stays on its English model for now. {error}"),
            }
        }
        Ok(())
    }

    /// Gives a library with no model the one that `wanted_model` names, and no other: the user agreed to that download.
    pub async fn fetch_offered_model(&self) -> Result<()> {
        if !self.database.read(|snapshot| Ok(snapshot.models()?))?.is_empty() {
            return self.fetch_model().await;
        }
        let languages = self.database.read(Languages::of)?;
        self.start_with(self.first_model()?, languages).await?;
        self.database.announce_change();
        Ok(())
    }

    /// The model that a library with none would start with, for what has been read so far.
    pub(crate) fn first_model(&self) -> Result<&'static Entry> {
        let languages = self.database.read(Languages::of)?;
        Ok(self.without_download(languages).unwrap_or_else(|| languages.best_model(&self.inference.folder)))
    }

    /// The model that the library has or is switching to. One with none yet gets its first, if that is here.
    pub async fn latest_or_first(&self) -> Result<kindred_store::Model> {
        let latest = || self.database.read(|snapshot| Ok(snapshot.models()?.pop()));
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
        let best = languages.best_model(folder);
        if folder.has(best) {
            return Some(best);
        }
        let english = Some(Languages::English.best_model(folder)).filter(|entry| folder.has(entry))?;
        languages.models(folder).into_iter().find(|entry| folder.has(entry)).or(Some(english))
    }

    async fn wait_for_sample(&self) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < SAMPLE_TIME && self.database.read(|snapshot| Ok(snapshot.queued_count()?))? > 0 {
            tokio::time::sleep(SAMPLE_TIME / 100).await;
        }
        Ok(())
    }

    /// Takes the first model that can be had and proves right. Once the hub cannot be reached, only those that are here
    /// are tried. For other languages an English model is never downloaded, but one that is here is the fallback.
    async fn start_with_best(&self, languages: Languages, downloads: Downloads) -> Result<()> {
        let folder = &self.inference.folder;
        let mut fallbacks = Vec::new();
        let candidates = match downloads {
            Downloads::Allowed => languages.candidates(folder),
            Downloads::Withheld => self.without_download(languages).into_iter().collect(),
        };
        if downloads == Downloads::Allowed && languages == Languages::Others {
            fallbacks.extend(Languages::English.models(folder).into_iter().filter(|entry| folder.has(entry)));
        }
        let mut first_failure = None::<Error>;
        let mut unreachable = false;
        for &entry in candidates.iter().chain(&fallbacks) {
            if unreachable && !folder.has(entry) {
                continue;
            }
            if let Err(error) = self.start_with(entry, languages).await {
                unreachable |= !folder.is_set_aside(entry);
                first_failure.get_or_insert(error);
                continue;
            }
            if let Some(error) = first_failure.filter(|_| !unreachable) {
                tracing::warn!("{error} The library gets {} instead.", entry.name);
            }
            if fallbacks.contains(&entry) {
                self.mark_fallback()?;
            }
            // The reranker for other languages is large, so it waits to be asked for.
            if downloads == Downloads::Allowed
                && !unreachable
                && languages == Languages::English
                && let Err(error) = self.fetch_reranker(languages).await
            {
                tracing::info!("Searches will not be reranked. {error}");
            }
            return Ok(());
        }
        let Some(error) = first_failure else { return Ok(()) };
        let larger = languages.models(folder).into_iter().find(|entry| !candidates.contains(entry));
        match larger.filter(|_| !unreachable) {
            Some(Entry { name, bytes, .. }) => {
                let advice = format!("`kindred model use {name}` downloads one of {} MB.", bytes.div_ceil(1_000_000));
                Err(Error { message: format!("{error} {advice}"), ..error })
            }
            None => Err(error),
        }
    }

    async fn start_with(&self, entry: &'static Entry, languages: Languages) -> Result<()> {
        let proved = self.prove(&Spec::Catalogue(entry), &ProfileOverrides::default()).await;
        if proved.as_ref().is_err_and(|error| error.is(Code::BadModel)) {
            self.inference.folder.set_aside(entry);
        }
        self.register_provisional(&proved?, languages)
    }

    /// Does nothing if the user has chosen a model meanwhile.
    fn mark_fallback(&self) -> Result<()> {
        self.database.write(|change| match Languages::provisional(change)? {
            Some(_) => Ok(change.set_setting(PROVISIONAL, FALLBACK)?),
            None => Ok(()),
        })
    }
}
