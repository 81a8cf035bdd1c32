//! The library's model: getting it, knowing it by content, and switching to another.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kindred_models::{Entry, Model, Profile, Spec, content_hash, default_embedder, proof_text};
use kindred_store as store;
use kindred_store::{Database, NewModel, Role, Stamp};
use kindred_types::{Code, Device, Error, ModelId, Pooling, ProfileOverrides, QueryVector, Result};
use quick_cache::sync::Cache;
use tokio::task::block_in_place;

use crate::languages::PROVISIONAL;
use crate::pair_cache::PairCache;
use crate::{Downloads, Embedder, Extraction, Inference, Languages, LastRun, Priority};

/// How many queries' vectors are kept. The window asks again with the same text for more hits, for reranking, and for
/// the reader.
const KEPT_QUERIES: usize = 64;
/// The size of the default model's GGUF, against which an unlisted model's cost is guessed.
const DEFAULT_MODEL_BYTES: f64 = 25e6;

/// A model of the library whose file is here, and is the one that its vectors came from.
pub struct Usable {
    pub stored: store::Model,
    pub model: Model,
}

impl Usable {
    pub fn cost(&self) -> f64 {
        cost(&spec_of(&self.stored.file.spec), self.stored.file.stamp.size as u64)
    }
}

/// How long a model takes, as a multiple of what the default one does.
pub fn cost(spec: &Spec, bytes: u64) -> f64 {
    spec.entry().map_or(bytes as f64 / DEFAULT_MODEL_BYTES, |entry| entry.cost)
}

/// Reads back a spec that the library stored. One that no longer parses names a file that is missing.
pub fn spec_of(stored: &str) -> Spec {
    Spec::parse(stored).unwrap_or_else(|_| Spec::File(stored.into()))
}

pub fn spec_or_default(stored: Option<&kindred_store::Model>) -> Spec {
    stored.map_or(Spec::Catalogue(default_embedder()), |stored| spec_of(&stored.file.spec))
}

/// Clones share what is loaded.
#[derive(Clone)]
pub struct LibraryModels {
    pub database: Database,
    pub inference: Inference,
    queries: Arc<Cache<(ModelId, String), QueryVector>>,
    pub(crate) logits: Arc<PairCache<f32>>,
    pub(crate) extractions: Arc<PairCache<Extraction>>,
    /// Whether a search of this process has asked for the reranker for other languages.
    pub(crate) had_foreign_search: Arc<AtomicBool>,
    unrelated: Arc<Cache<ModelId, f32>>,
    /// The files whose stamp has changed and whose content has not. Only a sync stores that, since a search never
    /// writes.
    restamped: Arc<Cache<ModelId, Stamp>>,
    /// The models whose headers were read, which takes milliseconds for a large vocabulary.
    inspected: Arc<Cache<PathBuf, (Stamp, Model)>>,
}

impl LibraryModels {
    pub fn new(database: Database, inference: Inference) -> Self {
        Self {
            database,
            inference,
            queries: Arc::new(Cache::new(KEPT_QUERIES)),
            logits: Arc::new(PairCache::new()),
            extractions: Arc::new(PairCache::new()),
            had_foreign_search: Arc::default(),
            unrelated: Arc::new(Cache::new(KEPT_QUERIES)),
            restamped: Arc::new(Cache::new(KEPT_QUERIES)),
            inspected: Arc::new(Cache::new(KEPT_QUERIES)),
        }
    }

    /// Unloads the models. The queries' vectors go too, or a known query would not load its model again.
    pub fn rest(&self) {
        self.inference.set_resting(true);
        self.queries.clear();
    }

    /// The model that the library is searched with, if it has one yet.
    pub fn current(&self) -> Result<Option<Usable>> {
        self.database.read(|snapshot| Ok(snapshot.model(Role::Current)?))?.map(|stored| self.usable(stored)).transpose()
    }

    /// That model, or else the default if it is here.
    pub fn current_or_default(&self) -> Result<Model> {
        self.current()?.map_or_else(|| self.inference.installed(default_embedder()), |usable| Ok(usable.model))
    }

    /// On the device that the library's settings name. Indexing's worker ends when its embedder is dropped.
    pub fn embedder(&self, model: Model, priority: Priority) -> Result<Embedder> {
        let device = self.database.settings()?.device;
        Ok(match priority {
            Priority::Indexing => self.inference.own_embedder(model, device, priority),
            _ => self.inference.embedder(model, device, priority),
        })
    }

    /// A model of the catalogue, without downloading it.
    pub(crate) fn installed(&self, entry: &'static Entry) -> Result<Model> {
        let path = self.inference.folder.path(&Spec::Catalogue(entry));
        match std::fs::metadata(&path) {
            Ok(file) => self.inspect(&path, Stamp::from(&file)),
            Err(_) => self.inference.installed(entry),
        }
    }

    /// Rerankers and the answer model run on the GPU if the library was last embedded there.
    pub(crate) fn device_for_pairs(&self) -> Result<Device> {
        Ok(match self.inference.device(self.database.settings()?.device) {
            Device::Auto if self.database.read(LastRun::of)?.gpu.is_none() => Device::Cpu,
            device => device,
        })
    }

    /// The cosine that one of the library's models gives texts with nothing in common.
    pub async fn unrelated(&self, model: ModelId, embedder: &Embedder) -> Result<f32> {
        self.unrelated.get_or_insert_async(&model, embedder.unrelated()).await
    }

    /// `None` where the library has no text yet.
    pub async fn query_vector(&self, text: &str) -> Result<Option<QueryVector>> {
        let Some(Usable { stored, model }) = self.current()? else {
            let has_text = self.database.read(|snapshot| Ok(snapshot.has_pending()?))?;
            return if has_text { self.inference.installed(self.first_model()?).map(|_| None) } else { Ok(None) };
        };
        let key = (stored.id, text.to_owned());
        let multilingual = model.multilingual;
        if let Some(known) = self.queries.get(&key) {
            return Ok(Some(known));
        }
        let embedder = self.embedder(model, Priority::Query)?;
        let (vector, unrelated) = tokio::try_join!(embedder.query(text), self.unrelated(stored.id, &embedder))?;
        let vector = QueryVector { model: stored.id, vector, multilingual, unrelated };
        self.queries.insert(key, vector.clone());
        Ok(Some(vector))
    }

    /// Starts a switch to a model, once it has proved that it embeds. `sync` or `follow` does the embedding, and until
    /// that is complete the library is searched with the old model.
    pub async fn use_model(&self, name: &str, overrides: &ProfileOverrides) -> Result<()> {
        self.register(&self.prove(&Spec::parse(name)?, overrides).await?)
    }

    /// Gives a new library its model. A library that has vectors must already have this one.
    pub async fn start_with_model(&self, name: &str) -> Result<()> {
        let spec = Spec::parse(name)?;
        let Some(current) =
            self.database.read(|snapshot| Ok(snapshot.models()?))?.pop().filter(|model| model.vectors > 0)
        else {
            return self.use_model(name, &ProfileOverrides::default()).await;
        };
        let path = self.inference.folder.path(&spec);
        let same = spec_of(&current.file.spec) == spec
            || block_in_place(|| content_hash(&path)).is_ok_and(|hash| hash == current.file.hash);
        if same {
            return self.settle_choice();
        }
        let current = spec_of(&current.file.spec).name();
        Err(Error::new(
            Code::OtherModel,
            format!("This library already uses {current}. Switch it with `kindred model use {name}`."),
        ))
    }

    /// Gives up a switch, with the vectors that it has made.
    pub fn cancel_switch(&self) -> Result<()> {
        self.database.write(|change| Ok(change.remove_model(Role::Next)?))
    }

    /// Downloads the model that the library is waiting for. An English library's first comes with a reranker.
    pub async fn fetch_model(&self) -> Result<()> {
        match self.database.read(|snapshot| Ok(snapshot.models()?))?.last() {
            Some(stored) => drop(self.inference.fetch(&spec_of(&stored.file.spec)).await?),
            None => self.fetch_first_model().await?,
        }
        self.follow_changed_file().await?;
        self.database.announce_change();
        Ok(())
    }

    /// The model that the library has or is switching to, or else the one that it will get.
    pub fn wanted_model(&self) -> Result<Spec> {
        match self.database.read(|snapshot| Ok(snapshot.models()?))?.last() {
            Some(stored) => Ok(spec_of(&stored.file.spec)),
            None => self.first_model().map(Spec::Catalogue),
        }
    }

    /// Sees to it that the library's text has a model to be embedded with.
    pub async fn adopt_model(&self, downloads: Downloads) -> Result<()> {
        self.choose_model(downloads).await?;
        self.follow_changed_file().await
    }

    /// If the model's file has become another model, starts a switch to that.
    async fn follow_changed_file(&self) -> Result<()> {
        let Some(stored) = self.database.read(|snapshot| Ok(snapshot.models()?))?.pop() else { return Ok(()) };
        let has_changed = self.usable(stored.clone()).is_err_and(|error| error.is(Code::ModelChanged));
        if let Some((_, stamp)) = self.restamped.remove(&stored.id) {
            self.database.write_if_possible(|change| change.relocate_model(stored.id, &stored.file.spec, stamp))?;
        }
        if !has_changed {
            return Ok(());
        }
        let spec = spec_of(&stored.file.spec);
        // What the user overrode before holds for the new file only if that names no pooling itself.
        let is_same_file = block_in_place(|| content_hash(&self.inference.folder.path(&spec)))? == stored.file.hash;
        let model = match self.inference.embedding_model(&spec, &ProfileOverrides::default()).await {
            Ok(model) if !is_same_file => Ok(model),
            _ => self.inference.embedding_model(&spec, &overrides_of(&stored.file.profile)).await,
        };
        self.register(&self.describe(&spec, model?).await?.0)
    }

    /// Gets a model, and has it embed a text. One of the catalogue must give the vector that its makers' code gives.
    pub(crate) async fn prove(&self, spec: &Spec, overrides: &ProfileOverrides) -> Result<NewModel> {
        let model = self.inference.embedding_model(spec, overrides).await?;
        let (new, vector) = self.describe(spec, model.clone()).await?;
        if let Spec::Catalogue(entry) = spec
            && *overrides == ProfileOverrides::default()
            && !entry.is_proved_by(&vector)
        {
            let cause = format!("it does not give the vectors of {}. Remove it, and get it again", entry.name);
            return Err(model.unusable(&cause).into());
        }
        model.prefix_note().inspect(|note| tracing::warn!("{note}"));
        Ok(new)
    }

    /// What the library keeps of a model, and its vector for the catalogue's text.
    async fn describe(&self, spec: &Spec, model: Model) -> Result<(NewModel, Vec<f32>)> {
        if model.profile.pooling == Pooling::None {
            return Err(model
                .unusable("a library needs one vector for a passage. Choose the pooling mean, cls or last")
                .into());
        }
        // The imported file outlasts the folder that it came from.
        let spec = if matches!(spec, Spec::Folder(_)) { &Spec::File(model.path.clone()) } else { spec };
        let stamp = Stamp::from(&std::fs::metadata(&model.path).map_err(Error::io(&model.path))?);
        let hash = block_in_place(|| content_hash(&model.path))?;
        let profile = serde_json::json!(model.profile).to_string();
        let embedder = self.inference.on_cpu().own_embedder(model, Device::Cpu, Priority::Query);
        let embeddings = embedder.embed(vec![proof_text().to_owned()], None).await?;
        let vector: Vec<f32> = embeddings.into_iter().flat_map(|embedding| embedding.vectors.concat()).collect();
        Ok((NewModel { spec: spec.to_string(), hash, profile, dimensions: vector.len() as u32, stamp }, vector))
    }

    /// Takes the place of a provisional model at once: it has few vectors, and they do not suit the text. A model that
    /// the user has chosen meanwhile stays.
    pub(crate) fn register_provisional(&self, new: &NewModel, languages: Languages) -> Result<()> {
        self.database.write(|change| {
            match change.model(Role::Current)? {
                Some(_) if Languages::provisional(change)?.is_none() => return Ok(()),
                Some(current) if current.file.hash == new.hash => {}
                _ => change.add_model(Role::Current, new)?,
            }
            Ok(change.set_setting(PROVISIONAL, languages.into())?)
        })
    }

    fn register(&self, new: &NewModel) -> Result<()> {
        self.database.write(|change| {
            change.set_setting(PROVISIONAL, "")?;
            // A query's prefix has no part in the stored vectors.
            let space = |model: &NewModel| {
                let profile = serde_json::from_str(&model.profile).ok();
                (model.hash, profile.map(|profile| Profile { query_prefix: String::new(), ..profile }))
            };
            let same = |stored: &store::Model| space(&stored.file) == space(new);
            match (change.model(Role::Current)?, change.model(Role::Next)?) {
                (_, Some(next)) if same(&next) => change.update_model(next.id, new)?,
                (Some(current), _) if same(&current) => {
                    change.remove_model(Role::Next)?;
                    change.update_model(current.id, new)?;
                }
                (Some(current), _) if current.vectors > 0 => change.add_model(Role::Next, new)?,
                _ => {
                    change.remove_model(Role::Next)?;
                    change.add_model(Role::Current, new)?;
                }
            }
            Ok(())
        })
    }

    /// Checks that a stored model's file is still what it was. Its stamp says whether to look, and its hash decides.
    pub fn usable(&self, stored: store::Model) -> Result<Usable> {
        let spec = spec_of(&stored.file.spec);
        let name = spec.name();
        let path = self.inference.folder.path(&spec);
        let missing = |_| {
            Error::new(
                Code::ModelMissing,
                format!("The model {name} is missing from {}. Get it again, or choose another.", path.display()),
            )
        };
        let stamp = Stamp::from(&std::fs::metadata(&path).map_err(missing)?);
        if stamp != stored.file.stamp && self.restamped.get(&stored.id) != Some(stamp) {
            if block_in_place(|| content_hash(&path))? != stored.file.hash {
                let message = format!(
                    "{} is no longer the model that made this library's vectors. A sync embeds them again.",
                    path.display()
                );
                return Err(Error::new(Code::ModelChanged, message));
            }
            self.restamped.insert(stored.id, stamp);
        }
        let profile: Profile =
            serde_json::from_str(&stored.file.profile).map_err(|cause| store::Error::Damaged(cause.to_string()))?;
        let mut model = self.inspect(&path, stamp)?;
        if model.lacks_pooled_token(profile.pooling) && !profile.adds_pooled_token {
            let message = format!(
                "This library's vectors were made without the special token that {name} needs. A sync embeds them again."
            );
            return Err(Error::new(Code::ModelChanged, message));
        }
        model.profile = profile;
        Ok(Usable { model, stored })
    }

    fn inspect(&self, path: &Path, stamp: Stamp) -> Result<Model> {
        if let Some((_, model)) = self.inspected.get(path).filter(|(known, _)| *known == stamp) {
            return Ok(model);
        }
        let model = Model::inspect(path, None)?;
        self.inspected.insert(path.to_owned(), (stamp, model.clone()));
        Ok(model)
    }
}

/// The overrides that give a model a stored profile again.
pub fn overrides_of(profile: &str) -> ProfileOverrides {
    serde_json::from_str(profile).unwrap_or_default()
}
