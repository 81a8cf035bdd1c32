//! Runs the stages for as long as the app is open. Each sleeps until it is woken, so an idle library uses no CPU.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use kindred_store::Source;
use kindred_types::files::PrivateFolder;
use kindred_types::{Activity, Code, Error, Pause, Result};
use tokio::sync::Notify;
use tokio::task::{JoinSet, block_in_place};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::embed::EmbedStage;
use crate::scan::RecentFiles;
use crate::scan::debounce::{Deferred, QUIET};
use crate::scan::watch::Watcher;
use crate::supervise::restarting;
use crate::{Indexer, platform};

/// Changes are scanned once none has come for this long, or at the latest after `LONGEST_WAIT`.
const SETTLE: Duration = Duration::from_millis(300);
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often an offline source is looked for, an unwatched one is scanned, and every one is.
const OFFLINE_EVERY: Duration = Duration::from_secs(5);
const UNWATCHED_EVERY: Duration = Duration::from_secs(180);
const ALL_EVERY: Duration = Duration::from_secs(3600);
/// How long the embedding worker, and so the GPU's memory, is kept for more work.
const IDLE_TIMEOUT: Duration = Duration::from_secs(20);
const BATTERY_EVERY: Duration = Duration::from_secs(20);
/// How long after a change to the library it is checked for work that another process has left.
const HANDOVER: Duration = Duration::from_secs(2);
/// The library is idle when it has not changed for this long.
const IDLE: Duration = Duration::from_secs(3);
/// The pause after traces were cleared, so that an editor that saves all the time does not have them cleared as often.
const CLEARING_PAUSE: Duration = Duration::from_secs(60);
/// Work that a full disk refused is retried with exponential backoff, between these two waits.
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

impl Indexer {
    /// Catches up with the sources, and then follows them until the future is dropped. Failures show in the activity.
    pub async fn follow(&self) {
        let _cleared = self.reporter.finally(|activity| *activity = Activity::default());
        let mut stages = JoinSet::new();
        stages.spawn(self.clone().supervise(Self::keep_scanning));
        stages.spawn(self.clone().supervise(Self::keep_reading));
        stages.spawn(self.clone().supervise(Self::keep_embedding));
        stages.spawn(self.clone().supervise(Self::keep_recognising));
        stages.spawn(self.clone().supervise(Self::keep_reclaiming));
        stages.spawn(self.clone().supervise(Self::keep_clearing_traces));
        stages.spawn(self.clone().supervise(Self::take_over_work));
        stages.spawn(self.clone().supervise(Self::retry_after_full_disk));
        stages.join_all().await;
    }

    async fn supervise<Stage: Future<Output = ()> + Send + 'static>(self, stage: fn(Self) -> Stage) {
        let report = |panic: Error| {
            tracing::error!("{panic}");
            self.note(Err(panic));
        };
        restarting(|| stage(self.clone()), report).await;
    }

    pub fn pause(&self) {
        self.reporter.report(|activity| activity.paused = Some(Pause::User));
    }

    /// Goes on after a pause, also on battery, or after an error.
    pub fn resume(&self) -> Result<()> {
        let Activity { paused, error, .. } = self.reporter.now();
        self.signals.shared().despite_battery |= paused == Some(Pause::Battery);
        self.reporter.report(|activity| {
            activity.paused = None;
            activity.error = None;
        });
        self.signals.wake_work();
        if error.is_some() { self.rescan() } else { Ok(()) }
    }

    /// Has `follow` scan every source now.
    pub fn rescan(&self) -> Result<()> {
        self.signals.request_scan(self.source_paths()?);
        Ok(())
    }

    fn note(&self, result: Result<()>) {
        if let Err(error) = result {
            self.reporter.report(|activity| activity.error = Some(error));
        }
    }

    /// Waits to be woken, and runs `work` unless or until the user pauses.
    async fn when_woken(&self, signal: &Notify, work: impl Future<Output = Result<()>>) {
        signal.notified().await;
        self.unless_paused(work).await;
    }

    async fn unless_paused(&self, work: impl Future<Output = Result<()>>) {
        let mut activity = self.reporter.subscribe();
        // What `wait_for` returns is a lock on the activity, which must be gone before the work is dropped and reports.
        let paused = async { activity.wait_for(|activity| activity.paused == Some(Pause::User)).await.map(drop) };
        tokio::select! {
            biased;
            _ = paused => {}
            result = work => self.note(result),
        }
    }

    async fn keep_reading(self) {
        loop {
            self.when_woken(&self.signals.read, self.read_queued()).await;
            self.signals.ocr.notify_one();
        }
    }

    async fn keep_recognising(self) {
        loop {
            self.when_woken(&self.signals.ocr, self.read_scans()).await;
        }
    }

    async fn keep_reclaiming(self) {
        loop {
            self.unless_paused(self.reclaim()).await;
            self.signals.reclaim.notified().await;
        }
    }

    async fn keep_clearing_traces(self) {
        let mut changes = self.database.changes();
        let has_traces = || self.database.read(|snapshot| Ok(snapshot.has_traces()?)).unwrap_or(false);
        block_in_place(PrivateFolder::remove_abandoned);
        loop {
            // A log that grows all day must not put it off for ever.
            let latest = Instant::now() + CLEARING_PAUSE;
            while Instant::now() < latest && timeout(IDLE, changes.changed()).await.is_ok() {}
            if has_traces() {
                // A read-only or full disk shows in the other stages, and the traces stay noted.
                self.unless_paused(async { self.reclaim_and_clear_traces().await.or(Ok(())) }).await;
                sleep(CLEARING_PAUSE).await;
            } else {
                changes.changed().await.ok();
            }
        }
    }

    async fn keep_embedding(self) {
        loop {
            self.signals.embed.notified().await;
            let mut stage = EmbedStage::pausing_on_battery();
            loop {
                self.unless_paused(self.embed_pending(&mut stage)).await;
                let Activity { paused, error, .. } = self.reporter.now();
                if paused.is_some()
                    || error.is_some()
                    || timeout(IDLE_TIMEOUT, self.signals.embed.notified()).await.is_err()
                {
                    break;
                }
            }
            drop(stage);
            self.wait_for_mains().await;
        }
    }

    async fn wait_for_mains(&self) {
        let mut activity = self.reporter.subscribe();
        let on_battery = |activity: &Activity| activity.paused == Some(Pause::Battery);
        while timeout(BATTERY_EVERY, activity.wait_for(|activity| !on_battery(activity))).await.is_err() {
            if !self.yields_to_battery().unwrap_or(false) {
                self.reporter.report(|activity| activity.paused = None);
                self.signals.embed.notify_one();
            }
        }
    }

    /// Another process may add a source or a model, and be killed before its work is done.
    async fn take_over_work(self) {
        let mut changed = self.database.changes();
        let mut known = self.source_paths().unwrap_or_default();
        while changed.changed().await.is_ok() {
            sleep(HANDOVER).await;
            changed.mark_unchanged();
            let sources = match self.source_paths() {
                Ok(sources) => sources,
                Err(error) => {
                    self.note(Err(error));
                    continue;
                }
            };
            if sources != known {
                self.signals.request_scan(sources.iter().filter(|path| !known.contains(path)).cloned());
                known = sources;
            }
            if self.reporter.now().error.is_none() {
                self.signals.read.notify_one();
                self.signals.reclaim.notify_one();
                self.signals.embed.notify_one();
            }
        }
    }

    /// No event tells that a disk has room again, and `kindred watch` has nobody to call `resume`.
    async fn retry_after_full_disk(self) {
        let is_refused = |activity: &Activity| activity.error.as_ref().is_some_and(|error| error.is(Code::DiskFull));
        let mut activity = self.reporter.subscribe();
        let mut wait = FIRST_RETRY;
        let mut tried = Instant::now();
        while activity.wait_for(is_refused).await.is_ok() {
            wait = if tried.elapsed() > LONGEST_RETRY { FIRST_RETRY } else { wait };
            sleep(wait).await;
            wait = LONGEST_RETRY.min(2 * wait);
            tried = Instant::now();
            if is_refused(&self.reporter.now()) {
                self.reporter.report(|activity| activity.error = None);
                // A scan that failed has dropped the changes that it was told of.
                self.note(self.rescan());
                self.signals.wake_work();
            }
        }
    }

    async fn keep_scanning(self) {
        let mut watcher = Watcher::default();
        let mut all_due = Instant::now();
        let mut unwatched_due = Instant::now() + UNWATCHED_EVERY;
        loop {
            let now = Instant::now();
            let due = |source: &Source| {
                now >= all_due
                    || source.offline
                    || platform::UNMOUNTS_SILENTLY && !source.path.exists()
                    || now >= unwatched_due && self.signals.shared().unwatched.contains_key(&source.id)
            };
            self.note(block_in_place(|| self.scan_due(&mut watcher, &due)));
            all_due = if now >= all_due { now + ALL_EVERY } else { all_due };
            unwatched_due = if now >= unwatched_due { now + UNWATCHED_EVERY } else { unwatched_due };

            let any_offline = self
                .database
                .read(|snapshot| Ok(snapshot.sources()?))
                .is_ok_and(|sources| sources.iter().any(|source| source.offline));
            let any_offline = any_offline || self.offline_mounts().is_ok_and(|mounts| !mounts.is_empty());
            let any_deferred = !self.signals.shared().deferred.is_empty();
            let any_unwatched = !self.signals.shared().unwatched.is_empty();
            let soon = [
                (any_deferred, Instant::now() + QUIET),
                (any_offline || platform::UNMOUNTS_SILENTLY, Instant::now() + OFFLINE_EVERY),
                (any_unwatched, unwatched_due),
            ];
            let wake = soon.into_iter().filter(|(needed, _)| *needed).fold(all_due, |first, (_, at)| first.min(at));
            if timeout_at(wake, self.signals.scan.notified()).await.is_ok() {
                let latest = Instant::now() + LONGEST_WAIT;
                while self.signals.shared().requested.is_empty()
                    && timeout_at(latest.min(Instant::now() + SETTLE), self.signals.scan.notified()).await.is_ok()
                    && Instant::now() < latest
                {}
            }
        }
    }

    fn scan_due(&self, watcher: &mut Watcher, due: &dyn Fn(&Source) -> bool) -> Result<()> {
        let remounted = self.offline_mounts()?.into_iter().any(|(_, is_back)| is_back);
        let (mut requested, mut touched) = {
            let mut shared = self.signals.shared();
            if std::mem::take(&mut shared.lost_watches) || remounted {
                watcher.forget();
            }
            (std::mem::take(&mut shared.requested), std::mem::take(&mut shared.touched))
        };
        touched.extend(self.signals.shared().deferred.keys().cloned());
        let sources = self.database.read(|snapshot| Ok(snapshot.sources()?))?;
        // Watching starts before scanning, so that no change falls between the two.
        let restarted = watcher.update(self, &sources);
        requested.extend(sources.iter().filter(|source| restarted || due(source)).map(|source| source.path.clone()));

        let listing = sources.iter().any(|source| !source.offline && requested.contains(&source.path));
        self.reporter.report(|activity| activity.reading = activity.reading.take().or(listing.then(Default::default)));
        let _shown = self
            .reporter
            .finally(|activity| activity.reading = activity.reading.take().filter(|reading| reading.total > 0));
        let scan = |paths: &BTreeSet<PathBuf>, recent_files| {
            if paths.is_empty() { Ok(Deferred::new()) } else { self.scan(paths, recent_files) }
        };
        scan(&requested, RecentFiles::Read)?;
        let deferred = scan(&touched, RecentFiles::Debounce)?;
        self.signals.shared().deferred = deferred;

        let now_offline =
            self.database.read(|snapshot| Ok(snapshot.sources()?))?.into_iter().map(|source| source.offline);
        if !now_offline.eq(sources.iter().map(|source| source.offline)) {
            self.signals.scan.notify_one();
        }
        if listing || !touched.is_empty() {
            self.signals.wake_work();
        }
        Ok(())
    }
}
