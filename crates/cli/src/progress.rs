//! Shows on a terminal what the library is doing.

use std::time::Duration;

use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use kindred_library::Host;
use kindred_library::types::{Activity, Pause};

use crate::output::line;

/// Runs `work` with a line of progress on standard error, if that is a terminal.
pub async fn shown<T>(host: &Host, work: impl Future<Output = T>) -> T {
    let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new_spinner().with_style(style);
    let mut activity = host.activity();
    let shower = bar.clone();
    let follow = tokio::spawn(async move {
        while !shower.is_hidden() && activity.changed().await.is_ok() {
            shower.set_message(describe(&activity.borrow_and_update()));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    });
    let result = work.await;
    follow.abort();
    bar.finish_and_clear();
    result
}

fn describe(activity: &Activity) -> String {
    let of = |done: u64, total: u64| format!("{} of {}", HumanCount(done), HumanCount(total));
    let download = activity.download.as_ref().map(|download| {
        let total = download.total_bytes.map(|total| format!(" of {}", DecimalBytes(total))).unwrap_or_default();
        format!("Downloading {}: {}{total}", download.name, DecimalBytes(download.done_bytes))
    });
    let reading = activity.reading.as_ref().map(|files| {
        if files.total == 0 {
            "Listing files".to_owned()
        } else {
            format!("Reading {} files", of(files.done, files.total))
        }
    });
    let embedding = activity.embedding.as_ref().map(|passages| {
        let left = passages.seconds_left.map(|seconds| {
            format!(
                ", about {} and {} to go",
                HumanDuration(Duration::from_secs(seconds)),
                DecimalBytes(passages.bytes_needed)
            )
        });
        format!("Embedding {} passages{}", of(passages.done, passages.total), left.unwrap_or_default())
    });
    let scans = activity.recognising.as_ref().map(|scans| {
        format!(
            "Reading the scans and pictures in {} files; all other text is searchable",
            of(scans.done + 1, scans.total)
        )
    });
    let duplicates =
        activity.finding_duplicates.as_ref().map(|all| format!("Comparing {} documents", of(all.done, all.total)));
    let paused = (activity.paused == Some(Pause::Battery)).then(|| "Paused on battery".to_owned());
    line(
        &[download, reading, embedding, scans, duplicates, paused]
            .into_iter()
            .flatten()
            .collect::<Vec<String>>()
            .join(" · "),
    )
}
