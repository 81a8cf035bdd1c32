//! Dates as people write them in a filter.

use jiff::civil::Date;
use jiff::tz::TimeZone;

/// The first second, in local time, of a day, month or year.
pub fn start_of(text: &str) -> Option<i64> {
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    let part = |at: usize| parts.get(at).map_or(Some(1), |part| part.parse::<i8>().ok());
    let year = parts[0].parse().ok().filter(|_| parts[0].len() == 4 && parts.len() <= 3)?;
    let date = Date::new(year, part(1)?, part(2)?).ok()?;
    Some(date.to_zoned_datetime(TimeZone::system()).ok()?.timestamp().as_second())
}
