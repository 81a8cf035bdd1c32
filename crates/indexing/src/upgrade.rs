//! Brings a library up to date with this release's readers and analyser.

use kindred_error::Result;
use kindred_extract::Code;
use kindred_store::PassageId;
use kindred_text::{ANALYSER_VERSION, Language, name_words};

use crate::Indexer;
use crate::ingest::passage_terms;

const READERS: &str = "readers";
const ANALYSER: &str = "analyser";
/// How many passages are in memory while the word index is built again.
const CHUNK: u32 = 512;

impl Indexer {
    /// Queues the files that a reader has become better at, or that there was no reader for.
    pub(crate) fn queue_outdated(&self) -> Result<()> {
        let readers: String =
            kindred_extract::readers().map(|reader| format!("{}={} ", reader.name, reader.version)).collect();
        if self.database.read(|library| Ok(library.setting(READERS)?))?.as_ref() == Some(&readers) {
            return Ok(());
        }
        self.database.write(|library| {
            kindred_extract::readers().try_for_each(|reader| library.queue_outdated(reader.name, reader.version))?;
            library.retry_problems(&[Code::Unsupported, Code::Damaged, Code::Timeout].map(Code::as_str))?;
            Ok(library.set_setting(READERS, &readers)?)
        })
    }

    /// Builds the word index again from the stored text, if another version of the analyser made it.
    pub fn update_word_index(&self) -> Result<()> {
        let version = ANALYSER_VERSION.to_string();
        if self.database.read(|library| Ok(library.setting(ANALYSER)?))?.as_ref() == Some(&version) {
            return Ok(());
        }
        self.database.write(|library| {
            library.clear_terms()?;
            for id in library.document_ids()? {
                let document = library.document(id)?.unwrap_or_default();
                let language = Language::of(&document.language);
                for first in (0..document.passages).step_by(CHUNK as usize) {
                    let passages = library.passages(PassageId::new(id, first), CHUNK)?;
                    let terms = passages
                        .iter()
                        .zip(first..)
                        .map(|(passage, index)| passage_terms(&document, passage, index, &language));
                    library.reindex(PassageId::new(id, first), terms.collect())?;
                }
            }
            library.file_paths()?.into_iter().for_each(|(file, path)| library.index_name(file, name_words(&path)));
            Ok(library.set_setting(ANALYSER, &version)?)
        })
    }
}
