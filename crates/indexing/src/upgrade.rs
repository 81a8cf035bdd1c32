//! Brings a library up to date with this release's readers and analyser.

use kindred_error::Result;
use kindred_extract::Code;
use kindred_store::{Analyser, Document, Passage};
use kindred_text::{ANALYSER_VERSION, Language, name_words};
use tokio::task::block_in_place;

use crate::Indexer;
use crate::ingest::passage_terms;

const READERS: &str = "readers";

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
        let passages = |document: &Document, first: u32, passages: &[Passage]| {
            let language = Language::of(&document.language);
            passages
                .iter()
                .zip(first..)
                .map(|(passage, index)| passage_terms(document, passage, index, &language))
                .collect()
        };
        let analyser = Analyser { version: ANALYSER_VERSION, passages: &passages, name: &name_words };
        match block_in_place(|| self.database.store.reindex(&analyser)) {
            // The library is still worth searching.
            Err(cause @ (kindred_store::Error::ReadOnly | kindred_store::Error::Disk(_))) => {
                tracing::warn!("A search may miss words until the library's word index is built again, but {cause}.");
                Ok(())
            }
            other => Ok(other?),
        }
    }
}
