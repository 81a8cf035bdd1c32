//! Reads a locked file with its password, beside whatever else is being read, and locks it again.

use kindred_extract::Ocr;
use kindred_types::paths::name_of;
use kindred_types::{Code, Error, FileId, Result};
use kindred_worker::{Priority, ReaderWorker};
use tokio::sync::mpsc;

use crate::Indexer;
use crate::lock::Work;
use crate::read::CHANNEL;
use crate::read::commit::Drafts;
use crate::read::file::Attempt;

impl Indexer {
    /// The text is stored, and the password is not.
    pub async fn unlock(&self, file: i64, password: &str) -> Result<()> {
        let file = self.database.read(|snapshot| snapshot.file(FileId(file))?.ok_or_else(Error::gone))?;
        let id = file.id;
        let name = name_of(&file.path);
        let locked_before = self.locked_members(id)?;
        let was_unlocked = self.database.read(|snapshot| Ok(snapshot.unlocked_content(id)?))?.is_some();
        let words_before = self.database.read(|snapshot| Ok(snapshot.words_in(id)?))?;
        if locked_before.is_empty() {
            return Err(Error::new(Code::NotLocked, format!("{name} needs no password.")));
        }
        let settings = self.database.settings()?;
        let mut reader = ReaderWorker::new(&self.launcher, Priority::Waited, settings.limits);
        reader.options.password = Some(password.to_owned());
        // Without the password there can be no later pass for its scans.
        reader.options.ocr = Ocr::Now { languages: settings.ocr_languages };

        let lock = self.lock(Work::Unlocking, || Ok(())).await?;
        let (batches, mut inbox) = mpsc::channel(CHANNEL);
        let reading = async move { self.read_file(&mut reader, file, Attempt::Unlocking, &batches).await };
        let storing = async {
            let mut drafts = Drafts::default();
            let mut gathered = Vec::new();
            while inbox.recv_many(&mut gathered, CHANNEL / 2).await > 0 {
                self.store_batches(&mut drafts, std::mem::take(&mut gathered))?;
            }
            Ok(())
        };
        tokio::try_join!(reading, storing)?;
        drop(lock);
        let locked = self.locked_members(id)?;
        if locked == locked_before && !was_unlocked {
            // An archive is stored even where the password opened none of its entries. That must not make it private.
            self.database.write(|change| match change.unlocked_content(id)? {
                Some(content) if change.words_in(id)? == words_before => Ok(change.mark_not_unlocked(content)?),
                _ => Ok(()),
            })?;
        }
        self.signals.wake_work();
        match locked.is_empty() {
            false => Err(Error::new(Code::Password, format!("That password does not open {name}."))),
            true => Ok(()),
        }
    }

    /// Returns when nothing is left of the text that was read from these files with a password.
    pub fn lock_again(&self, files: &[i64]) -> Result<()> {
        self.database.write(|change| {
            let mut contents = Vec::new();
            for &id in files {
                let file = change.file(FileId(id))?.ok_or_else(Error::gone)?;
                let message = format!("{} is not unlocked. `kindred status` lists what is.", name_of(&file.path));
                contents.push(change.unlocked_content(file.id)?.ok_or(Error::new(Code::Usage, message))?);
            }
            Ok(contents.into_iter().try_for_each(|content| change.lock_content(content))?)
        })?;
        self.finish_forgetting()?;
        self.signals.wake_work();
        Ok(())
    }

    /// The names of the members that need a password, where `None` is the file itself.
    fn locked_members(&self, file: FileId) -> Result<Vec<Option<String>>> {
        let problems = self.database.read(|snapshot| Ok(snapshot.problems_of(file)?))?;
        let locked = problems.into_iter().filter(|problem| problem.cause.code == Code::Password);
        Ok(locked.map(|problem| problem.member).collect())
    }
}
