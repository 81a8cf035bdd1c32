//! Brings a library up to date with this release's readers and analyser.

use kindred_store::{Analyser, Change, Document};
use kindred_text::{ANALYSER_VERSION, Language, SPLITTER_VERSION, name_words};
use kindred_types::{Code, Passage, Result};
use tokio::task::block_in_place;

use crate::Indexer;
use crate::read::ingest::passage_terms;
use crate::scan::rules::Rule;
use crate::scan::walk::looks_offline;

const READERS: &str = "readers";
const QUEUED_FOR: &str = "queued_for";

impl Indexer {
    /// Queues the files that a reader or the splitter has become better at, or that there was no reader for.
    pub(crate) fn queue_outdated(&self) -> Result<()> {
        let readers: String =
            kindred_extract::readers().map(|reader| format!("{}={} ", reader.name, reader.version)).collect();
        self.once_for(READERS, &readers, |change| {
            change.retry_rules(Rule::SECRET_START)?;
            change.retry_problems(&[Code::Unsupported, Code::Damaged, Code::Timeout, Code::Password])
        })?;
        // The files of a drive that is away are queued when it is back.
        let away = self.database.read(|snapshot| {
            let sources = snapshot.sources()?.into_iter().filter(|source| source.offline).map(|source| source.id);
            let mounts =
                snapshot.mounts()?.into_iter().filter(|mount| mount.problem_code.is_some()).map(|mount| mount.id);
            Ok((Vec::from_iter(sources), Vec::from_iter(mounts)))
        })?;
        self.once_for(QUEUED_FOR, &format!("{readers}splitter={SPLITTER_VERSION} {away:?}"), |change| {
            // The scan may have been of other sources.
            for source in change.sources()? {
                if looks_offline(&source, change.has_files(source.id)?) {
                    change.set_offline(source.id, true)?;
                }
            }
            kindred_extract::readers()
                .try_for_each(|reader| change.queue_outdated(reader.name, reader.version, SPLITTER_VERSION))
        })
    }

    /// Does `work` unless it was last done for this very state of things.
    fn once_for(
        &self,
        setting: &str,
        state: &str,
        work: impl FnOnce(&Change) -> kindred_store::Result<()>,
    ) -> Result<()> {
        if self.database.read(|snapshot| Ok(snapshot.setting(setting)?))?.as_deref() == Some(state) {
            return Ok(());
        }
        self.database.write(|change| Ok(work(change).and_then(|()| change.set_setting(setting, state))?))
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
