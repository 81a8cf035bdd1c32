//! Offers a library, once, a model that would serve it better.

use std::sync::atomic::Ordering;

use kindred_inference::{Foreign, Languages, spec_of};
use kindred_models::{Entry, Spec};
use kindred_store::Snapshot;

use crate::types::ModelOffer;
use crate::{Library, Result};

/// The setting that lists the models which were offered and not taken.
const DECLINED: &str = "declined_models";

pub(crate) fn declined(snapshot: &Snapshot) -> Result<Vec<String>> {
    Ok(snapshot.setting(DECLINED)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

impl Library {
    /// The model is not offered again. The list of models still suggests it.
    pub fn decline_offer(&self, name: &str) -> Result<()> {
        self.write(|change| {
            let mut names = declined(change)?;
            names.retain(|known| known != name);
            names.push(name.to_owned());
            Ok(change.set_setting(DECLINED, &serde_json::json!(names).to_string())?)
        })
    }

    /// Has the overview offer a model for many languages, for as long as this process runs. A search writes nothing.
    pub(crate) fn note_foreign_query(&self) {
        if !self.had_foreign_query.swap(true, Ordering::Relaxed) {
            self.database.announce_change();
        }
    }

    pub(crate) fn offer(&self) -> Result<Option<ModelOffer>> {
        let declined = self.read(declined)?;
        let open = self.better_models()?.into_iter().find(|(entry, _)| !declined.contains(&entry.name));
        let Some((entry, reason)) = open else { return Ok(None) };
        let bytes = if self.host.models.has(entry) { 0 } else { entry.bytes };
        let seconds = self.seconds_per_cost()?.map(|seconds| (seconds * entry.cost).ceil() as u64);
        Ok(Some(ModelOffer { name: entry.name.clone(), reason, bytes, seconds }))
    }

    /// The models that would serve this library better than its own, each with the reason. The most pressing is first.
    pub(crate) fn better_models(&self) -> Result<Vec<(&'static Entry, String)>> {
        let (models, foreign) = self.read(|snapshot| Ok((snapshot.models()?, Foreign::of(snapshot)?)))?;
        // Not during a switch, nor while the model's file is missing: the overview tells of those.
        let ([stored], Ok(Some(current))) = (&models[..], self.models.current()) else { return Ok(Vec::new()) };
        let spec = spec_of(&stored.file.spec);
        let mut better = Vec::new();

        let unread = match foreign.documents {
            _ if current.model.multilingual => None,
            0 => self
                .had_foreign_query
                .load(Ordering::Relaxed)
                .then(|| "You have searched in another language".to_owned()),
            1 => Some("One document is not in English".to_owned()),
            count => Some(format!("{count} documents are not in English")),
        };
        let multilingual = Languages::Others.models(&self.host.models).into_iter().next();
        let reason = unread.map(|what| format!("{what}, and {} reads only English.", spec.name()));
        better.extend(multilingual.zip(reason));

        for languages in [Languages::English, Languages::Others] {
            if let [best, older @ ..] = &languages.models(&self.host.models)[..]
                && older.iter().any(|entry| spec == Spec::Catalogue(entry))
            {
                better.push((*best, format!("It finds the right passage more often than {}.", spec.name())));
            }
        }
        Ok(better)
    }
}
