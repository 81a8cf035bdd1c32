//! Reads a locked file with its password, beside whatever else is being read.

use kindred_error::{Code as ErrorCode, Error, Result};
use kindred_extract::{Code, Ocr};
use kindred_store::FileId;
use kindred_types::paths::name_of;
use kindred_worker::{Priority, ReaderWorker};
use tokio::sync::mpsc;

use crate::Indexer;
use crate::commit::Drafts;
use crate::lock::Work;
use crate::read::CHANNEL;
use crate::read_file::Attempt;

impl Indexer {
    /// The text is stored, and the password is not.
    pub async fn unlock(&self, file: i64, password: &str) -> Result<()> {
        let file = self.database.read(|library| library.file(FileId(file))?.ok_or_else(Error::gone))?;
        let (id, name) = (file.id, name_of(&file.path));
        if !self.is_locked(id)? {
            return Err(Error::new(ErrorCode::NotLocked, format!("{name} needs no password.")));
        }
        let settings = self.database.settings()?;
        let mut reader = ReaderWorker::new(&self.launcher, Priority::Waited, settings.limits);
        reader.options.password = Some(password.to_owned());
        // Without the password there can be no later pass for its scans.
        reader.options.ocr = Ocr::Now { languages: settings.ocr_languages };

        let lock = self.lock(Work::Unlocking, || Ok(())).await?;
        let (parcels, mut inbox) = mpsc::channel(CHANNEL);
        let reading = async move { self.read_file(&mut reader, file, Attempt::Unlocking, &parcels).await };
        let storing = async {
            let (mut drafts, mut gathered) = (Drafts::default(), Vec::new());
            while inbox.recv_many(&mut gathered, CHANNEL / 2).await > 0 {
                self.store_parcels(&mut drafts, std::mem::take(&mut gathered))?;
            }
            Ok(())
        };
        tokio::try_join!(reading, storing)?;
        drop(lock);
        self.signals.wake_work();
        match self.is_locked(id)? {
            true => Err(Error::new(ErrorCode::Password, format!("That password does not open {name}."))),
            false => Ok(()),
        }
    }

    fn is_locked(&self, file: FileId) -> Result<bool> {
        let problems = self.database.read(|library| Ok(library.problems_of(file)?))?;
        Ok(problems.iter().any(|problem| problem.cause.code == Code::Password.as_str()))
    }
}
