//! The models that the user can choose from, with what each would mean for this library on this machine.

use kindred_inference::{LastRun, Speeds, cost, spec_of};
use kindred_models::{Entry, Model, Spec, Suits, catalogue};

use crate::types::{ModelChoice, ModelTask};
use crate::{Code, Error, Library, Result};

/// What the default model embeds on each core of an ordinary CPU, until a run has been timed.
const PASSAGES_PER_CORE_SECOND: f64 = 60.0;
/// A library whose model costs this much is not told of a larger one for its GPU.
const LARGE_MODEL_COST: f64 = 5.0;

impl Library {
    pub async fn model_choices(&self) -> Result<Vec<ModelChoice>> {
        let stored = self.read(|snapshot| Ok(snapshot.models()?))?;
        let has_gpu =
            self.host.launcher().abilities().await?.gpus.is_ok_and(|gpus| gpus.iter().any(|gpu| !gpu.software));
        let wanted = self.models.wanted_model()?;
        let better = self.better_models()?;
        let seconds = self.seconds_per_cost()?;
        let in_use = stored.first().map_or(wanted.clone(), |model| spec_of(&model.file.spec));
        let inspect = |spec: &Spec| Model::inspect(&self.host.models.path(spec), spec.entry()).ok();
        let suggestion = |entry: &Entry| {
            let larger = entry.suits == Some(Suits::Gpu)
                && entry.task == ModelTask::Embedding
                && has_gpu
                && wanted.entry().is_some_and(|wanted| wanted.cost < LARGE_MODEL_COST);
            let reason = better.iter().find(|(better, _)| *better == entry).map(|(_, reason)| reason.as_str());
            reason
                .or(larger.then_some("This computer has a GPU, so it can run a larger and better model."))
                .map(str::to_owned)
        };

        let mut specs: Vec<Spec> = catalogue().iter().map(Spec::Catalogue).collect();
        for spec in self.host.models.installed().into_iter().chain([in_use.clone(), wanted.clone()]) {
            if specs.iter().all(|listed| self.host.models.path(listed) != self.host.models.path(&spec)) {
                specs.push(spec);
            }
        }
        let choice = |spec: Spec| {
            let model = inspect(&spec);
            let path = self.host.models.path(&spec);
            let size = std::fs::metadata(&path).map_or(0, |file| file.len());
            let is_multilingual = model.as_ref().is_some_and(|model| model.multilingual);
            let task = match spec {
                Spec::Catalogue(entry) => entry.task,
                _ => model.as_ref().map(Model::task).unwrap_or_default(),
            };
            let added = ModelChoice {
                name: spec.to_string(),
                summary: "A model that you added.".to_owned(),
                languages: if is_multilingual { "Probably many" } else { "Probably English" }.to_owned(),
                licence: "See its source".to_owned(),
                bytes: size,
                task,
                reranker: task == ModelTask::Reranking,
                installed: path.exists(),
                in_use: path == self.host.models.path(&in_use),
                estimated_seconds: None,
                suggestion: None,
                tokens_per_second: Speeds::of(&self.host.models, &path).best(),
                note: model.as_ref().and_then(Model::prefix_note),
            };
            let choice = match spec {
                Spec::Catalogue(entry) => ModelChoice {
                    summary: entry.summary.clone(),
                    languages: entry.languages.clone(),
                    licence: entry.licence.clone(),
                    bytes: entry.bytes,
                    suggestion: suggestion(entry),
                    ..added
                },
                _ => added,
            };
            if task != ModelTask::Embedding {
                return choice;
            }
            let estimated_seconds = seconds.map(|seconds| (seconds * cost(&spec, size)).ceil() as u64);
            ModelChoice { estimated_seconds, ..choice }
        };
        Ok(specs.into_iter().map(choice).collect())
    }

    /// The seconds that a model of cost 1 would take to embed this library. `None` where it has no text.
    pub(crate) fn seconds_per_cost(&self) -> Result<Option<f64>> {
        let (languages, run) = self.read(|snapshot| Ok((snapshot.languages()?, LastRun::of(snapshot)?)))?;
        let passages: u64 = languages.iter().map(|language| u64::from(language.passages)).sum();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let speed = run.passages_a_second.unwrap_or(PASSAGES_PER_CORE_SECOND * cores as f64);
        Ok((passages > 0).then(|| passages as f64 / speed))
    }

    /// What `use_model` takes for the model that the library has, is switching to, or will get.
    pub fn model_spec(&self) -> Result<String> {
        Ok(self.models.wanted_model()?.to_string())
    }

    /// Deletes Kindred's copy of a model that this library does not use.
    pub fn remove_model(&self, name: &str) -> Result<()> {
        let spec = Spec::parse(name)?;
        let folder = &self.host.models;
        let stored = self.read(|snapshot| Ok(snapshot.models()?))?;
        if stored.iter().any(|model| folder.path(&spec_of(&model.file.spec)) == folder.path(&spec)) {
            return Err(Error::new(
                Code::ModelInUse,
                format!("This library uses {}. Switch it to another model first.", spec.name()),
            ));
        }
        Ok(folder.remove(&spec)?)
    }
}
