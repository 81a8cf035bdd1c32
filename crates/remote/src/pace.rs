//! Tunes how much one server is given at once, by hill climbing: a doubling stays if it makes the server quicker.

use std::time::Duration;

/// Two requests keep a server busy while an answer travels.
const FIRST: Load = Load { rows: 16, requests: 2 };
/// A passage, and the probe that ends each request.
const FEWEST_ROWS: usize = 2;
const MOST_ROWS: usize = 256;
pub const MOST_REQUESTS: usize = 16;
/// Less may be chance.
const WORTHWHILE_GAIN: f64 = 1.2;
/// Nothing is doubled for a server that takes half of this to answer, and past it the rows are halved.
const SLOW: Duration = Duration::from_secs(20);
/// How many rounds pass before what has not helped, or was refused, is tried again.
const SETTLED_ROUNDS: u32 = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Load {
    /// In one request.
    pub rows: usize,
    /// In flight.
    pub requests: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Next {
    MoreRows,
    MoreRequests,
    /// For this many rounds.
    Stay(u32),
}

pub struct Pace {
    load: Load,
    next: Next,
    /// The load before the doubling that is being tried, and its rate.
    before: Option<(Load, f64)>,
    /// The answers at this load, with the sums of their rows and times.
    round: (usize, usize, Duration),
}

impl Default for Pace {
    fn default() -> Self {
        Self { load: FIRST, next: Next::MoreRows, before: None, round: Default::default() }
    }
}

impl Pace {
    pub fn load(&self) -> Load {
        self.load
    }

    /// `load` is what held when the request was sent.
    pub fn answered(&mut self, load: Load, rows: usize, took: Duration) {
        if load != self.load {
            return;
        }
        if took > SLOW {
            return self.too_large(load, load.rows);
        }
        self.round = (self.round.0 + 1, self.round.1 + rows, self.round.2 + took);
        if self.round.0 <= load.requests {
            return;
        }
        let (answers, rows, time) = std::mem::take(&mut self.round);
        // By Little's law, which holds whatever pauses there were between the requests.
        let mut rate = (load.requests * rows) as f64 / time.as_secs_f64();
        if let Some(before) = self.before.take().filter(|before| rate < before.1 * WORTHWHILE_GAIN) {
            (self.load, rate) = before;
            self.move_on();
        }
        if time / answers as u32 <= SLOW / 2 {
            self.try_more(rate);
        }
    }

    pub fn too_large(&mut self, load: Load, rows: usize) {
        let fewer = (rows.next_power_of_two() / 2).max(FEWEST_ROWS);
        if fewer < self.load.rows {
            let next = if self.next == Next::MoreRows { Next::MoreRequests } else { Next::Stay(SETTLED_ROUNDS) };
            self.fall_back(Load { rows: fewer, requests: load.requests.min(self.load.requests) }, next);
        }
    }

    pub fn overloaded(&mut self, load: Load) {
        let requests = load.requests.div_ceil(2).min(self.load.requests);
        self.fall_back(Load { requests, ..self.load }, Next::Stay(SETTLED_ROUNDS));
    }

    fn fall_back(&mut self, load: Load, next: Next) {
        *self = Self { load, next, ..Self::default() };
    }

    fn try_more(&mut self, rate: f64) {
        let load = self.load;
        match self.next {
            Next::MoreRows if load.rows < MOST_ROWS => self.load.rows *= 2,
            Next::MoreRequests if load.requests < MOST_REQUESTS => self.load.requests *= 2,
            _ => return self.move_on(),
        }
        self.before = Some((load, rate));
    }

    fn move_on(&mut self) {
        self.next = match self.next {
            Next::MoreRows => Next::MoreRequests,
            Next::MoreRequests => Next::Stay(SETTLED_ROUNDS),
            Next::Stay(0) => Next::MoreRows,
            Next::Stay(rounds) => Next::Stay(rounds - 1),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The usual load of a server with `slots` that takes these seconds for a request and for each row.
    fn settled(slots: usize, most_rows: usize, (fixed, each): (f64, f64)) -> (usize, usize) {
        let mut pace = Pace::default();
        let mut loads = Vec::new();
        for _ in 0..1000 {
            let load = pace.load();
            let seconds = (fixed + each * load.rows as f64) * (load.requests as f64 / slots as f64).max(1.0);
            match load.rows > most_rows {
                true => pace.too_large(load, load.rows),
                false => pace.answered(load, load.rows, Duration::from_secs_f64(seconds)),
            }
            loads.push((load.rows, load.requests));
        }
        loads.sort_unstable();
        loads[loads.len() / 2]
    }

    #[test]
    fn each_kind_of_server_gets_the_load_that_suits_it() {
        assert_eq!(settled(1, 9999, (0.0, 0.03)), (16, 2), "one that is busy with any load");
        assert_eq!(settled(1, 9999, (0.2, 0.0)), (256, 2), "one whose cost is by the request");
        assert_eq!(settled(8, 32, (0.2, 0.0)), (32, 8), "one with slots and a limit");
        assert_eq!(settled(99, 5, (0.2, 0.0)).0, 4, "one with a limit below the first load");
        assert_eq!(settled(1, 9999, (0.0, 2.0)), (4, 2), "a very slow one");
    }

    #[test]
    fn the_refusals_of_requests_that_were_in_flight_together_count_once() {
        let mut pace = Pace { load: Load { rows: 64, requests: 8 }, ..Pace::default() };
        let sent = pace.load();
        for _ in 0..3 {
            pace.overloaded(sent);
            pace.too_large(sent, 60);
        }
        assert_eq!(pace.load(), Load { rows: 32, requests: 4 });
    }
}
