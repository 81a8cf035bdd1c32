//! The models that the user can choose from, with what each would mean for this library on this machine.

use kindred_indexing::LastRun;
use kindred_inference::{cost, spec_of};
use kindred_models::{Model, Pooling, Spec, Suits, catalogue};
use kindred_text::ENGLISH;

use crate::types::ModelChoice;
use crate::{Code, Error, Library, Result};

/// What the default model embeds on each core of an ordinary CPU, until a run has been timed.
const PASSAGES_A_CORE_SECOND: f64 = 20.0;

impl Library {
    pub async fn model_choices(&self) -> Result<Vec<ModelChoice>> {
        let (languages, run, stored) =
            self.read(|library| Ok((library.languages()?, LastRun::of(library)?, library.models()?)))?;
        let has_gpu =
            self.host.launcher().abilities().await?.gpus.is_ok_and(|gpus| gpus.iter().any(|gpu| !gpu.software));
        let passages: u64 = languages.iter().map(|language| u64::from(language.passages)).sum();
        let foreign: u64 = languages
            .iter()
            .filter(|language| language.code != ENGLISH)
            .map(|language| u64::from(language.passages))
            .sum();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let speed = run.passages_a_second.unwrap_or(PASSAGES_A_CORE_SECOND * cores as f64);

        let wanted = self.models.wanted_model()?;
        let in_use = stored.first().map_or(wanted.clone(), |model| spec_of(&model.file.spec));
        let inspect = |spec: &Spec| Model::inspect(&self.host.models.path(spec), None).ok();
        let reads_only_english = !inspect(&wanted).is_some_and(|model| model.multilingual);
        let suggestion = |suits: Suits| match suits {
            Suits::OtherLanguages if reads_only_english && foreign * 5 > passages => Some(format!(
                "{}% of this library is not in English, which the model in use cannot read.",
                foreign * 100 / passages
            )),
            Suits::Gpu if has_gpu && wanted.entry().is_some_and(|entry| entry.cost < 5.0) => {
                Some("This computer has a GPU, so it can run a larger and better model.".to_owned())
            }
            _ => None,
        };

        let mut specs: Vec<Spec> = catalogue().iter().map(Spec::Catalogue).collect();
        for spec in self.host.models.installed().into_iter().chain([in_use.clone(), wanted.clone()]) {
            if specs.iter().all(|listed| self.host.models.path(listed) != self.host.models.path(&spec)) {
                specs.push(spec);
            }
        }
        let choice = |spec: Spec| {
            let (model, path) = (inspect(&spec), self.host.models.path(&spec));
            let size = std::fs::metadata(&path).map_or(0, |file| file.len());
            let own = ModelChoice {
                name: spec.to_string(),
                summary: "A model that you added.".to_owned(),
                languages: if model.as_ref().is_some_and(|model| model.multilingual) {
                    "Probably many"
                } else {
                    "Probably English"
                }
                .to_owned(),
                licence: "See its source".to_owned(),
                bytes: size,
                reranker: model.as_ref().is_some_and(|model| model.profile.pooling == Pooling::Rank),
                installed: path.exists(),
                in_use: path == self.host.models.path(&in_use),
                estimated_seconds: None,
                suggestion: None,
            };
            let choice = match spec {
                Spec::Catalogue(entry) => ModelChoice {
                    summary: entry.summary.clone(),
                    languages: entry.languages.clone(),
                    licence: entry.licence.clone(),
                    bytes: entry.bytes,
                    reranker: entry.reranker,
                    suggestion: entry.suits.and_then(suggestion),
                    ..own
                },
                _ => own,
            };
            let seconds = (passages as f64 * cost(&spec, size) / speed).ceil() as u64;
            ModelChoice { estimated_seconds: (passages > 0 && !choice.reranker).then_some(seconds), ..choice }
        };
        Ok(specs.into_iter().map(choice).collect())
    }

    /// Deletes Kindred's copy of a model that this library does not use.
    pub fn remove_model(&self, name: &str) -> Result<()> {
        let (spec, folder) = (Spec::parse(name)?, &self.host.models);
        if self
            .read(|library| Ok(library.models()?))?
            .iter()
            .any(|model| folder.path(&spec_of(&model.file.spec)) == folder.path(&spec))
        {
            return Err(Error::new(
                Code::ModelInUse,
                format!("This library uses {}. Switch it to another model first.", spec.name()),
            ));
        }
        Ok(folder.remove(&spec)?)
    }
}
