//! Starts a stage again after it has panicked.

use std::time::Duration;

use kindred_types::Error;
use tokio::task::JoinSet;

/// The wait before a restart. It doubles each time, so that a stage that always panics costs next to nothing.
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// Runs what `start` gives until that returns, and reports each panic. Dropping the future ends the stage.
pub async fn restarting<Stage: Future<Output = ()> + Send + 'static>(
    start: impl Fn() -> Stage,
    report: impl Fn(Error),
) {
    let mut running = JoinSet::new();
    let mut wait = FIRST_WAIT;
    loop {
        running.spawn(start());
        let Some(Err(panic)) = running.join_next().await else { return };
        report(panic.into());
        tokio::time::sleep(wait).await;
        wait = LONGEST_WAIT.min(2 * wait);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use super::*;

    #[tokio::test]
    async fn a_stage_that_panics_is_reported_and_runs_again() {
        let starts = Cell::new(0);
        let reported = RefCell::new(Vec::new());
        let stage = || {
            let start = starts.replace(starts.get() + 1);
            async move { assert!(start > 0, "the first run fails") }
        };
        restarting(stage, |error| reported.borrow_mut().push(error)).await;
        let reported = reported.into_inner();
        assert_eq!((starts.get(), reported.len(), reported[0].code), (2, 1, kindred_types::Code::Internal));
        assert!(reported[0].message.contains("the first run fails"));
    }
}
