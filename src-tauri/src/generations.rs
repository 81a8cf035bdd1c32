//! Cancels the searches that the user has typed past.
//!
//! Calls from the page may overtake each other, so the page numbers its questions, and cancels by that number.

use std::collections::HashMap;

use kindred_library::{Code, Error, Result};
use tokio::sync::watch;

/// Holds the oldest generation that each window still wants, by the window's label.
#[derive(Default)]
pub struct Generations(watch::Sender<HashMap<String, u64>>);

impl Generations {
    pub fn cancel_before(&self, window: &str, generation: u64) {
        self.0.send_modify(|oldest| {
            let oldest = oldest.entry(window.to_owned()).or_default();
            *oldest = generation.max(*oldest);
        });
    }

    /// A page that loads anew counts from the start.
    pub fn reset(&self) {
        self.0.send_replace(HashMap::new());
    }

    /// Cancels the window's earlier searches, and drops `work` once a later one comes. Work of no generation runs to
    /// its end.
    pub async fn run<T>(
        &self,
        window: &str,
        generation: Option<u64>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let Some(generation) = generation else { return work.await };
        self.cancel_before(window, generation);
        let mut oldest = self.0.subscribe();
        tokio::select! {
            biased;
            _ = oldest.wait_for(|oldest| oldest.get(window).is_some_and(|&oldest| generation < oldest)) => {
                Err(Error::new(Code::Cancelled, "A newer search has taken this one's place."))
            }
            done = work => Ok(done?),
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn a_newer_search_drops_the_running_one_of_its_own_window_only() {
        let searches = Generations::default();
        let (old_answer, old) = oneshot::channel::<u32>();
        let (other_answer, other) = oneshot::channel();
        let (old, other, new) = tokio::join!(
            biased;
            searches.run("main", Some(1), async { Ok(old.await.unwrap()) }),
            searches.run("quick", Some(1), async { Ok(other.await.unwrap()) }),
            searches.run("main", Some(2), async { Ok(other_answer.send(7).is_ok()) }),
        );
        assert_eq!((old.is_err(), old_answer.is_closed(), other.ok(), new.ok()), (true, true, Some(7), Some(true)));
    }

    #[tokio::test]
    async fn a_search_that_arrives_after_its_cancellation_never_starts() {
        let searches = Generations::default();
        searches.cancel_before("main", 5);
        searches.cancel_before("main", 3);
        assert!(searches.run::<()>("main", Some(4), async { panic!("it started") }).await.is_err());
        assert_eq!(searches.run("main", None, async { Ok(1) }).await.ok(), Some(1));
    }
}
