//! Reads the dates and ranges of dates that filters take.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::numbers::values;
use crate::tokens;

/// The first and last year of `2019`, `2020..2024`, `2020..` or `..2024`.
pub fn years(text: &str) -> Option<(u16, u16)> {
    let (first, last) =
        text.split_once("..").or(text.split_once('-').filter(|(_, last)| last.len() == 4)).unwrap_or((text, text));
    let year = |text: &str, open: u16| {
        if text.is_empty() { Some(open) } else { text.parse().ok().filter(|_| text.len() == 4) }
    };
    year(first, 0).zip(year(last, 9999)).filter(|_| first.len() + last.len() > 0)
}

/// The first day of a day, month or year.
pub fn first_day(text: &str) -> Option<Date> {
    year_first(text).or_else(|| sure_date(text))
}

/// The seconds since 1970, in local time, of a day, month or year, or of a range such as `2024-01..2024-03`.
pub fn period(text: &str) -> Option<Range<i64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    // The calendar ends with the year 9999.
    let start_of =
        |day: Date| day.to_zoned_datetime(TimeZone::system()).map_or(i64::MAX, |start| start.timestamp().as_second());
    let start = if first.is_empty() { i64::MIN } else { start_of(first_day(first)?) };
    let length = match year_first(last).map(|_| last.split(['-', '/', '.']).count()) {
        Some(1) => 1.year(),
        Some(2) => 1.month(),
        _ => 1.day(),
    };
    let end = if last.is_empty() { i64::MAX } else { first_day(last)?.checked_add(length).map_or(i64::MAX, start_of) };
    (!first.is_empty() || !last.is_empty()).then_some(start..end)
}

fn year_first(text: &str) -> Option<Date> {
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    let part = |at: usize| parts.get(at).map_or(Some(1), |part| part.parse::<i8>().ok());
    let year = parts[0].parse().ok().filter(|_| parts[0].len() == 4 && parts.len() <= 3)?;
    Date::new(year, part(1)?, part(2)?).ok()
}

/// The whole text as a day, if it has only one reading.
fn sure_date(text: &str) -> Option<Date> {
    let tokens = tokens(text);
    match &values(text, &tokens).pop().filter(|value| value.tokens.len() == tokens.len())?.readings[..] {
        [reading] if reading.contains('-') => reading.parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_takes_any_date_that_has_one_reading() {
        assert!(first_day("2024-01-31").is_some());
        for text in ["31.01.2024", "1/31/2024", "31 Jan 2024", "20240131"] {
            assert_eq!(first_day(text), first_day("2024-01-31"), "{text}");
        }
        assert_eq!((first_day("03/04/2024"), first_day("soon"), first_day("12345678")), (None, None, None));
    }

    #[test]
    fn a_period_has_all_of_its_first_and_last_day() {
        let start = |text: &str| period(text).unwrap().start;
        for (text, first, next) in [
            ("2024", "2024-01-01", "2025-01-01"),
            ("2024-02", "2024-02-01", "2024-03-01"),
            ("31.01.2024", "2024-01-31", "2024-02-01"),
            ("2023-12..2024", "2023-12-01", "2025-01-01"),
        ] {
            assert_eq!(period(text), Some(start(first)..start(next)), "{text}");
        }
        assert_eq!(period("..2023"), Some(i64::MIN..start("2024")));
        assert_eq!(period("2024.."), period("2024..9999"));
        assert_eq!([period(".."), period("soon"), period("2024..soon")], [None, None, None]);
    }
}
