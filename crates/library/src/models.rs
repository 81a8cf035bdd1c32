//! The library's model: getting it, knowing it by content, and switching to another.

use std::ops::ControlFlow;
use std::path::PathBuf;

use kindred_engine::{Overflow, Workload};
use kindred_models::{self as models, Hub, Model, Profile, Spec, content_hash, default_embedder};
use kindred_store::{self as store, NewModel, Role, Stamp};
use tokio::task::block_in_place;

use crate::types::{Device, Download, Pooling, ProfileOverrides};
use crate::worker::{Priority, Runner};
use crate::{Error, Host, Library, Result};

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

impl Host {
    /// Downloads and imports a model unless it is here, and returns the path of its GGUF.
    pub async fn get_model(&self, name: &str) -> Result<PathBuf> {
        Ok(self.fetch(&Spec::parse(name)?).await?.path)
    }

    /// Dropping the future stops the download where it can resume.
    pub(crate) async fn fetch(&self, spec: &Spec) -> Result<Model> {
        let path = self.models.path(spec);
        if matches!(spec, Spec::File(_)) && !path.exists() {
            return Err(Error::new(
                "model-missing",
                format!("The model {} is missing. Put it back, or choose another model.", path.display()),
            ));
        }
        if !path.exists() {
            let (host, spec, (caller, _waiting)) = (self.clone(), spec.clone(), tokio::sync::oneshot::channel::<()>());
            let download = tokio::task::spawn_blocking(move || {
                let _shown = host.finally(|activity| activity.download = None);
                let mut progress = |done_bytes: u64, total_bytes: Option<u64>| {
                    host.report(|activity| {
                        activity.download = Some(Download { name: spec.name(), done_bytes, total_bytes })
                    });
                    if caller.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                let _ = progress(0, spec.entry().map(|entry| entry.bytes));
                host.models.fetch(&spec, &Hub::from_env(), &mut progress)
            });
            download.await??;
        }
        Ok(Model::inspect(&path, spec.entry())?)
    }

    pub(crate) async fn embedding_model(&self, spec: &Spec, overrides: &ProfileOverrides) -> Result<Model> {
        let pooling = overrides.pooling.map(|pooling| match pooling {
            Pooling::Mean => models::Pooling::Mean,
            Pooling::Cls => models::Pooling::Cls,
            Pooling::Last => models::Pooling::Last,
            Pooling::None => models::Pooling::None,
        });
        let mut model = self.fetch(spec).await?.into_embedder(pooling)?;
        let profile = &mut model.profile;
        profile.query_prefix = overrides.query_prefix.clone().unwrap_or(profile.query_prefix.clone());
        profile.document_prefix = overrides.document_prefix.clone().unwrap_or(profile.document_prefix.clone());
        profile.token_limit = overrides.token_limit.unwrap_or(profile.token_limit);
        if profile.token_limit > model.max_tokens {
            return Err(model
                .unusable(&format!("it takes at most {} tokens. Choose a lower limit", model.max_tokens))
                .into());
        }
        Ok(model)
    }
}

impl Library {
    /// Starts a switch to a model, once it has proved that it embeds. `sync` or `follow` does the embedding, and until
    /// that is complete the library is searched with the old model.
    pub async fn use_model(&self, name: &str, overrides: &ProfileOverrides) -> Result<()> {
        let spec = Spec::parse(name)?;
        let model = self.host.embedding_model(&spec, overrides).await?;
        self.register(&spec, model).await
    }

    /// Gives a new library its model. A library that has vectors must already have this one.
    pub async fn start_with_model(&self, name: &str) -> Result<()> {
        let spec = Spec::parse(name)?;
        let Some(current) = self.read(|library| Ok(library.models()?))?.pop().filter(|model| model.vectors > 0) else {
            return self.use_model(name, &ProfileOverrides::default()).await;
        };
        let path = self.host.models.path(&spec);
        let same = spec_of(&current.file.spec) == spec
            || block_in_place(|| content_hash(&path)).is_ok_and(|hash| hash == current.file.hash);
        if same {
            return Ok(());
        }
        let current = spec_of(&current.file.spec).name();
        Err(Error::new(
            "other-model",
            format!("This library already uses {current}. Switch it with `kindred model use {name}`."),
        ))
    }

    /// Gives up a switch, with the vectors that it has made.
    pub fn cancel_switch(&self) -> Result<()> {
        self.write(|library| Ok(library.remove_model(Role::Next)?))
    }

    /// Downloads the model that the library is waiting for.
    pub async fn fetch_model(&self) -> Result<()> {
        self.host.fetch(&self.wanted_model()?).await?;
        self.adopt_model().await?;
        self.signals.embed.notify_one();
        self.signals.changed.send_replace(());
        Ok(())
    }

    /// The model that the library has or is switching to, or else the default.
    pub(crate) fn wanted_model(&self) -> Result<Spec> {
        Ok(spec_or_default(self.read(|library| Ok(library.models()?))?.last()))
    }

    /// Gives a library with no model the default, if that is here. If its model's file has become another model, starts
    /// a switch to that.
    pub(crate) async fn adopt_model(&self) -> Result<()> {
        let (stored, spec) = (self.read(|library| Ok(library.models()?))?.pop(), self.wanted_model()?);
        let has_text = || self.read(|library| Ok(library.has_pending()?));
        let needed = match stored.clone() {
            None => self.host.models.path(&spec).exists() && has_text()?,
            Some(stored) => self.usable(stored).is_err_and(|error| error.code == "model-changed"),
        };
        if !needed {
            return Ok(());
        }
        // What the user overrode before holds for the new file only if that names no pooling itself.
        let model = match (self.host.embedding_model(&spec, &ProfileOverrides::default()).await, stored) {
            (Err(_), Some(stored)) => self.host.embedding_model(&spec, &overrides_of(&stored.file.profile)).await,
            (model, _) => model,
        };
        self.register(&spec, model?).await
    }

    async fn register(&self, spec: &Spec, model: Model) -> Result<()> {
        if model.profile.pooling == models::Pooling::None {
            return Err(model
                .unusable("a library needs one vector for a passage. Choose the pooling mean, cls or last")
                .into());
        }
        // The imported file outlasts the folder that it came from.
        let spec = if matches!(spec, Spec::Folder(_)) { &Spec::File(model.path.clone()) } else { spec };
        let stamp = Stamp::from(&std::fs::metadata(&model.path).map_err(Error::io(&model.path))?);
        let (hash, profile) =
            (block_in_place(|| content_hash(&model.path))?, serde_json::json!(model.profile).to_string());
        let mut probe = Runner::new(&self.host, model, Device::Cpu, Workload::Queries, Priority::Waited);
        let dimensions = probe.vectors(vec!["test".to_owned()], Overflow::Truncate).await?.concat().len() as u32;
        let new = NewModel { spec: spec.to_string(), hash, profile, dimensions, stamp };

        self.write(|library| {
            let same = |stored: &store::Model| (&stored.file.hash, &stored.file.profile) == (&new.hash, &new.profile);
            match (library.model(Role::Current)?, library.model(Role::Next)?) {
                (_, Some(next)) if same(&next) => library.relocate_model(next.id, &new.spec, stamp)?,
                (Some(current), _) if same(&current) => {
                    library.remove_model(Role::Next)?;
                    library.relocate_model(current.id, &new.spec, stamp)?;
                }
                (Some(current), _) if current.vectors > 0 => library.add_model(Role::Next, &new)?,
                _ => {
                    library.remove_model(Role::Next)?;
                    library.add_model(Role::Current, &new)?;
                }
            }
            Ok(())
        })?;
        self.signals.embed.notify_one();
        Ok(())
    }

    /// Checks that a stored model's file is still what it was. Its stamp says whether to look, and its hash decides.
    pub(crate) fn usable(&self, stored: store::Model) -> Result<Usable> {
        let spec = spec_of(&stored.file.spec);
        let (name, path) = (spec.name(), self.host.models.path(&spec));
        let missing = |_| {
            Error::new(
                "model-missing",
                format!("The model {name} is missing from {}. Get it again, or choose another.", path.display()),
            )
        };
        let stamp = Stamp::from(&std::fs::metadata(&path).map_err(missing)?);
        if stamp != stored.file.stamp {
            if block_in_place(|| content_hash(&path))? != stored.file.hash {
                let message = format!(
                    "{} is no longer the model that made this library's vectors. A sync embeds them again.",
                    path.display()
                );
                return Err(Error::new("model-changed", message));
            }
            self.write(|library| Ok(library.relocate_model(stored.id, &stored.file.spec, stamp)?))?;
        }
        let profile: Profile =
            serde_json::from_str(&stored.file.profile).map_err(|cause| store::Error::Damaged(cause.to_string()))?;
        let mut model = Model::inspect(&path, None)?;
        model.profile = profile;
        Ok(Usable { model, stored })
    }
}

/// The overrides that give a model a stored profile again.
pub fn overrides_of(profile: &str) -> ProfileOverrides {
    serde_json::from_str(profile).unwrap_or_default()
}
