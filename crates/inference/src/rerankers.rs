//! Which reranker a search uses, and which one a library should get.

use std::sync::atomic::Ordering;

use kindred_models::{Entry, Model, Spec, Suits, default_reranker, english_rerankers, multilingual_reranker};
use kindred_types::{Code, Device, Error, Result};

use crate::{Foreign, Languages, LibraryModels, Priority, Reranker};

/// A query and a passage with its heading fit in this, and a worker's memory grows with the limit.
const MOST_PAIR_TOKENS: u32 = 512;
/// A query, a passage that answers it, one that only shares its words, and one on something else.
const KNOWN_PAIRS: [(&str, [&str; 3]); 3] = [
    (
        "how long is the notice period for ending the lease",
        [
            "Either party may end this lease with sixty days of written notice.",
            "The notice board in the long hall lists the flats for lease.",
            "Bake the bread for forty minutes.",
        ],
    ),
    (
        "who painted the ceiling of the Sistine Chapel",
        [
            "Michelangelo painted the ceiling of the Sistine Chapel between 1508 and 1512.",
            "We painted the kitchen ceiling last week, and then went to the chapel.",
            "Interest rates rose again in the second quarter.",
        ],
    ),
    (
        "at what temperature does water boil",
        [
            "At sea level, water boils at 100 degrees Celsius.",
            "The water in the lake has a pleasant temperature in July.",
            "The night train leaves Vienna at nine.",
        ],
    ),
];

/// A reranker of the catalogue that is here.
#[derive(Debug, Clone)]
pub struct SearchReranker {
    entry: &'static Entry,
    model: Model,
    device: Device,
    /// Its time for a passage, as a multiple of the default reranker's.
    pub cost: f64,
    pub on_gpu: bool,
}

impl SearchReranker {
    pub fn name(&self) -> &'static str {
        &self.entry.name
    }
}

impl LibraryModels {
    /// For a search that needs it now. After one in another language, the overview offers the reranker for those.
    pub async fn search_reranker(&self, english: bool) -> Result<SearchReranker> {
        if !english && !self.had_foreign_search.swap(true, Ordering::Relaxed) {
            self.database.announce_change();
        }
        self.installed_reranker(english).await
    }

    /// The best that is here for English, or for other languages. It is loaded only if it may get a GPU, or is new.
    pub async fn installed_reranker(&self, english: bool) -> Result<SearchReranker> {
        if !english {
            return self.place(multilingual_reranker()).await;
        }
        for entry in self.usable_english_rerankers()?.filter(|entry| self.inference.folder.has(entry)) {
            match self.proved(entry).await {
                Ok(reranker) if entry.suits == Some(Suits::Gpu) && !reranker.on_gpu => {}
                Err(error) if error.is(Code::BadModel) => tracing::warn!("{error}"),
                taken => return taken,
            }
        }
        // The multilingual one reads English too.
        let folder = &self.inference.folder;
        let has_only_multilingual = !folder.has(default_reranker()) && folder.has(multilingual_reranker());
        self.place(if has_only_multilingual { multilingual_reranker() } else { default_reranker() }).await
    }

    /// Has the reranker for the language of most of the library ready for the next query.
    pub async fn load_likely_reranker(&self) -> Result<()> {
        let is_english = self.database.read(Foreign::of)?.share <= 0.5;
        let reranker =
            if is_english { self.search_reranker(true).await } else { self.place(multilingual_reranker()).await };
        self.load_reranker(&reranker?).await
    }

    /// Has it ready for the next query.
    pub async fn load_reranker(&self, reranker: &SearchReranker) -> Result<()> {
        self.handle(reranker, Priority::Query).load().await.map(drop)
    }

    /// A logit for each text, on the scale of the default reranker whichever model gives it.
    pub async fn rerank(
        &self,
        reranker: &SearchReranker,
        query: &str,
        texts: Vec<String>,
        priority: Priority,
    ) -> Result<Vec<f32>> {
        let compute = |texts: Vec<String>| async move {
            let logits = self.handle(reranker, priority).logits(query, texts).await?;
            Ok(logits.into_iter().map(|logit| reranker.entry.common_logit(logit)).collect())
        };
        self.logits.get_or_compute(reranker.name(), query, texts, compute).await
    }

    /// For other programs, whose scores must not change with what is installed. It never downloads the model.
    pub fn default_reranker(&self, priority: Priority) -> Result<Reranker> {
        Ok(self.inference.reranker(self.reranking_model(default_reranker())?, self.device_for_pairs()?, priority))
    }

    /// The library's languages, and those of the searches that this process has reranked.
    pub fn languages_to_rerank(&self) -> Result<Languages> {
        if self.had_foreign_search.load(Ordering::Relaxed) {
            Ok(Languages::Others)
        } else {
            self.database.read(Languages::of)
        }
    }

    /// Whether a reranker that reads these languages is here.
    pub fn has_reranker(&self, languages: Languages) -> Result<bool> {
        let folder = &self.inference.folder;
        let has_english =
            folder.has(default_reranker()) || self.usable_english_rerankers()?.any(|entry| folder.has(entry));
        Ok(folder.has(multilingual_reranker()) || languages == Languages::English && has_english)
    }

    /// The one that `fetch_best_reranker` tries first. It may be here.
    pub fn best_reranker(&self, languages: Languages) -> Result<&'static Entry> {
        Ok(match languages {
            Languages::English => self.usable_english_rerankers()?.next().unwrap_or(default_reranker()),
            Languages::Others => multilingual_reranker(),
        })
    }

    /// Downloads a reranker for these languages, unless one is here.
    pub async fn fetch_reranker(&self, languages: Languages) -> Result<()> {
        if self.has_reranker(languages)? { Ok(()) } else { self.fetch_best_reranker(languages).await }
    }

    /// Takes the first that can be had and proves right. It fails if that is no better than one that is here.
    pub async fn fetch_best_reranker(&self, languages: Languages) -> Result<()> {
        loop {
            let entry = self.best_reranker(languages)?;
            let fetched = self.fetch_and_prove(entry).await;
            // The hub's refusal and a failed proof set a model aside, which makes the next one the best.
            let next = self.best_reranker(languages)?;
            match fetched {
                Err(error) if next != entry && !self.inference.folder.has(next) => tracing::info!("{error}"),
                done => {
                    self.database.announce_change();
                    return done;
                }
            }
        }
    }

    async fn fetch_and_prove(&self, entry: &'static Entry) -> Result<()> {
        self.inference.fetch(&Spec::Catalogue(entry)).await?;
        if entry.sha256.is_none() {
            self.proved(entry).await?;
        }
        Ok(())
    }

    /// Those better than the default that suit the device and have not lately failed, best first.
    fn usable_english_rerankers(&self) -> Result<impl Iterator<Item = &'static Entry>> {
        let may_get_gpu = self.device_for_pairs()? != Device::Cpu;
        let better = english_rerankers().take_while(|entry| *entry != default_reranker());
        let suited = better.filter(move |entry| may_get_gpu || entry.suits != Some(Suits::Gpu));
        Ok(suited.filter(|entry| !self.inference.folder.is_set_aside(entry)))
    }

    /// A model that fails the proof is set aside.
    async fn proved(&self, entry: &'static Entry) -> Result<SearchReranker> {
        let prove = async {
            let reranker = self.place(entry).await?;
            if !self.inference.folder.is_proved(entry) {
                self.order_known_pairs(&reranker).await?;
                self.inference.folder.set_proved(entry);
            }
            Ok::<_, Error>(reranker)
        };
        let proved = prove.await;
        if proved.as_ref().is_err_and(|error| error.is(Code::BadModel)) {
            self.inference.folder.set_aside(entry);
        }
        proved
    }

    async fn order_known_pairs(&self, reranker: &SearchReranker) -> Result<()> {
        let handle = self.handle(reranker, Priority::Query);
        for (query, passages) in KNOWN_PAIRS {
            let logits = handle.logits(query, passages.map(str::to_owned).to_vec()).await?;
            let logits = Vec::from_iter(logits.into_iter().map(|logit| reranker.entry.common_logit(logit)));
            // On the common scale, an answer is above 0 and a passage on something else is below it.
            if !(logits[0] > logits[1].max(0.0) && logits[2] < 0.0) {
                return Err(reranker.model.unusable("it does not order known passages rightly").into());
            }
        }
        Ok(())
    }

    async fn place(&self, entry: &'static Entry) -> Result<SearchReranker> {
        let model = self.reranking_model(entry)?;
        let device = self.device_for_pairs()?;
        let mut reranker = SearchReranker { entry, model, device, cost: entry.cost, on_gpu: false };
        if device != Device::Cpu {
            reranker.on_gpu = self.handle(&reranker, Priority::Query).load().await?.gpu.is_some();
        }
        Ok(reranker)
    }

    fn reranking_model(&self, entry: &'static Entry) -> Result<Model> {
        let mut model = self.installed(entry)?.into_reranker()?;
        model.profile.token_limit = model.profile.token_limit.min(MOST_PAIR_TOKENS);
        Ok(model)
    }

    fn handle(&self, reranker: &SearchReranker, priority: Priority) -> Reranker {
        self.inference.reranker(reranker.model.clone(), reranker.device, priority)
    }
}
