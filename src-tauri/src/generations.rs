//! Cancels the searches that the user has typed past.
//!
//! Calls from the page may overtake each other, so the page numbers its questions, and cancels by that number.

use kindred_library::{Code, Error, Result};
use tokio::sync::watch;

/// Holds the oldest generation that is still wanted.
#[derive(Default)]
pub struct Generations(watch::Sender<u64>);

impl Generations {
    pub fn cancel_before(&self, generation: u64) {
        self.0.send_modify(|oldest| *oldest = generation.max(*oldest));
    }

    /// A page that loads anew counts from the start.
    pub fn reset(&self) {
        self.0.send_replace(0);
    }

    /// Drops `work` once its generation is cancelled. Work of no generation runs to its end.
    pub async fn run<T>(&self, generation: Option<u64>, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut oldest = self.0.subscribe();
        tokio::select! {
            biased;
            _ = oldest.wait_for(|&oldest| generation.is_some_and(|own| own < oldest)) => {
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
    async fn a_running_search_is_dropped_and_newer_ones_go_on() {
        let searches = Generations::default();
        let (old_answer, old) = oneshot::channel::<u32>();
        let (new_answer, new) = oneshot::channel();
        let (old, new, ()) = tokio::join!(
            biased;
            searches.run(Some(1), async { Ok(old.await.unwrap()) }),
            searches.run(Some(2), async { Ok(new.await.unwrap()) }),
            async {
                searches.cancel_before(2);
                new_answer.send(7).unwrap();
            }
        );
        assert_eq!((old.is_err(), old_answer.is_closed(), new), (true, true, Ok(7)));
    }

    #[tokio::test]
    async fn a_search_that_arrives_after_its_cancellation_never_starts() {
        let searches = Generations::default();
        searches.cancel_before(5);
        searches.cancel_before(3);
        assert!(searches.run::<()>(Some(4), async { panic!("it started") }).await.is_err());
        assert_eq!(searches.run(None, async { Ok(1) }).await, Ok(1));
    }
}
