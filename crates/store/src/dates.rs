//! A document's one date, by which it is shown, filtered and sorted: its own where that is known, and else its file's.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rusqlite::Row;

use crate::own_details;

/// When the file `f` was last modified, in seconds since 1970.
pub(crate) const MODIFIED: &str = "f.modified / 1000000000";
/// A mail's own day is its sender's. The day on which it was sent in any other time zone starts within this many
/// seconds.
const SAME_MAIL: u64 = 2 * 86_400;

/// What is known of when a document in one file is from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dates {
    /// The date among its details: `2024`, `2024-01` or `2024-01-31`.
    pub own: Option<String>,
    /// Of a mail and its attachments, in seconds since 1970.
    pub sent: Option<i64>,
    /// Of its file, in seconds since 1970.
    pub modified: i64,
}

impl Dates {
    /// The columns that [`Self::from_row`] reads, for the document `d` in the file `f`.
    pub(crate) fn columns() -> String {
        format!("{}, d.sent, {MODIFIED}", own_details::date())
    }

    pub(crate) fn from_row(row: &Row, first: usize) -> rusqlite::Result<Self> {
        Ok(Self { own: row.get(first)?, sent: row.get(first + 1)?, modified: row.get(first + 2)? })
    }

    /// The document's date in seconds since 1970. An own date counts from its start in local time, unless it is the day
    /// on which a mail was sent.
    pub fn seconds(&self) -> i64 {
        let start = self.own_day().and_then(|day| day.to_zoned_datetime(TimeZone::system()).ok());
        let Some(start) = start.map(|start| start.timestamp().as_second()) else { return self.time() };
        self.sent.filter(|sent| sent.abs_diff(start) <= SAME_MAIL).unwrap_or(start)
    }

    /// When it was sent, or else when its file was last modified. Unlike an own date, this tells drafts apart.
    pub fn time(&self) -> i64 {
        self.sent.unwrap_or(self.modified)
    }

    /// Sorts by the day that is shown, and within a day by the time.
    pub fn sort_key(&self) -> impl Ord + Copy + use<> {
        let local_day = || Some(TimeZone::system().to_datetime(Timestamp::from_second(self.time()).ok()?).date());
        (self.own_day().or_else(local_day), self.time())
    }

    /// A year or a month stands for its first day.
    fn own_day(&self) -> Option<Date> {
        format!("{}-01-01", self.own.as_ref()?).get(..10)?.parse().ok()
    }
}

/// The day of the document `d` in the file `f`, as `2024-01-31`. It is the day of [`Dates::sort_key`].
pub(crate) fn day() -> String {
    let own = own_details::date();
    format!(
        "coalesce(substr(({own}) || '-01-01', 1, 10), date(coalesce(d.sent, {MODIFIED}), 'unixepoch', 'localtime'))"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 04:30 on 15 May 2024 in UTC, which is 21:30 of the day before in Los Angeles.
    const SENT: i64 = 1_715_747_400;

    fn dates(own: Option<&str>, sent: Option<i64>, modified: i64) -> Dates {
        Dates { own: own.map(str::to_owned), sent, modified }
    }

    #[test]
    fn the_own_date_wins_and_a_mail_keeps_its_time() {
        assert_eq!(dates(None, None, 77).seconds(), 77);
        assert_eq!(dates(Some("2024-05-14"), Some(SENT), 77).seconds(), SENT);
        let corrected = dates(Some("2019"), Some(SENT), 77).seconds();
        assert_eq!(corrected, dates(Some("2019-01-01"), None, 0).seconds());
        assert!(corrected.abs_diff(1_546_300_800) <= 86_400);
    }

    #[test]
    fn dates_of_every_kind_sort_together() {
        let oldest_first = [
            dates(Some("1850"), None, SENT),
            dates(None, None, 1_000_000_000),
            dates(Some("2024-05"), None, 5),
            dates(Some("2024-05-14"), Some(SENT - 60), 9),
            dates(Some("2024-05-14"), Some(SENT), 5),
            dates(Some("2024-05-15"), Some(SENT - 3600), 5),
        ];
        assert!(oldest_first.windows(2).all(|pair| pair[0].sort_key() < pair[1].sort_key()));
    }
}
