//! Which of the catalogue's models suit a library's languages.

use kindred_models::{Entry, Folder, for_english, for_other_languages};
use kindred_store::Snapshot;
use kindred_text::ENGLISH;
use kindred_types::Result;

/// The setting that holds the `Languages` which a provisional model was chosen for.
pub(crate) const PROVISIONAL: &str = "provisional_model";
/// A model is downloaded in the place of another only if it is at most this many times as large.
const LARGEST_SUBSTITUTE: u64 = 2;
/// From this share of other languages on, reading them is worth a model that takes nearly three times as long. Below
/// it, that model is offered.
const REAL_SHARE: f64 = 0.15;

/// The names are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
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
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        let mut all = [0u64; 2];
        let mut foreign = [0u64; 2];
        for language in snapshot.languages()? {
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
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        Ok(if Foreign::of(snapshot)?.share >= REAL_SHARE { Self::Others } else { Self::English })
    }

    /// The models for them, best first.
    fn all_models(self) -> Vec<&'static Entry> {
        if self == Self::Others { for_other_languages().collect() } else { for_english().collect() }
    }

    /// The models for them without those that the hub has lately not given. If it gave none, all are worth another try.
    pub fn models(self, folder: &Folder) -> Vec<&'static Entry> {
        let usable = Vec::from_iter(self.all_models().into_iter().filter(|entry| !folder.is_set_aside(entry)));
        if usable.is_empty() { self.all_models() } else { usable }
    }

    /// The model that a new library of them is offered.
    pub fn best_model(self, folder: &Folder) -> &'static Entry {
        self.models(folder)[0]
    }

    /// Those that may be taken without a question, best first: what is here, the best, and others of about its size.
    pub(crate) fn candidates(self, folder: &Folder) -> Vec<&'static Entry> {
        let best = self.all_models()[0];
        let needs_no_question =
            |entry: &&'static Entry| folder.has(entry) || entry.bytes <= LARGEST_SUBSTITUTE * best.bytes;
        let usable = Vec::from_iter(self.models(folder).into_iter().filter(needs_no_question));
        if usable.is_empty() { vec![best] } else { usable }
    }

    pub(crate) fn provisional(snapshot: &Snapshot) -> Result<Option<Self>> {
        Ok(snapshot.setting(PROVISIONAL)?.and_then(|name| name.parse().ok()))
    }
}
