//! Reports how far a pass over the library's documents has got.

use kindred_types::{Activity, Documents, Reporter};

/// The report ends when this is dropped.
pub struct Progress<'a> {
    reporter: &'a Reporter,
    field: fn(&mut Activity) -> &mut Option<Documents>,
}

impl<'a> Progress<'a> {
    pub fn start(reporter: &'a Reporter, field: fn(&mut Activity) -> &mut Option<Documents>, total: usize) -> Self {
        reporter.report(|activity| *field(activity) = Some(Documents { done: 0, total: total as u64 }));
        Self { reporter, field }
    }

    pub fn advance(&self, count: usize) {
        self.reporter.report(|activity| {
            // Two windows may ask at once, and then both count.
            if let Some(Documents { done, total }) = (self.field)(activity) {
                *done = (*done + count as u64).min(*total);
            }
        });
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.reporter.report(|activity| *(self.field)(activity) = None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_is_reported_until_the_work_ends() {
        let reporter = Reporter::default();
        let progress = Progress::start(&reporter, |activity| &mut activity.laying_out_map, 600);
        progress.advance(256);
        progress.advance(256);
        assert_eq!(reporter.now().laying_out_map, Some(Documents { done: 512, total: 600 }));
        drop(progress);
        assert_eq!(reporter.now(), Activity::default());
    }
}
