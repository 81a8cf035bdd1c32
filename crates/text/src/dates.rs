//! Reads dates in a text, as people write them.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use crate::cursor::{Cursor, Value};

const YEARS: RangeInclusive<i16> = 1000..=2199;
/// A year of two digits is in this century up to here, as POSIX has it.
const LAST_SHORT_YEAR: i16 = 68;
/// A month's name can be cut to this many letters.
const SHORTEST_MONTH: usize = 3;
/// Folded, and as they stand in a date: English, German, French, Spanish, Italian, Portuguese, Dutch, the Nordic
/// languages, Polish, Turkish and Russian.
const MONTHS: [&str; 12] = [
    "january januari janner janvier enero gennaio janeiro tammikuuta stycznia ocak января",
    "february februari fevrier febrero febbraio fevereiro helmikuuta lutego subat февраля",
    "march marzo maerz mrz mars marco maart mrt marts maaliskuuta marca марта",
    "april avril abril aprile huhtikuuta kwietnia nisan апреля",
    "may maio mayo maggio mei maja toukokuuta mayis мая",
    "june junio juin giugno junho kesakuuta czerwca haziran июня",
    "july julio juillet luglio julho heinakuuta lipca temmuz июля",
    "augustus augusti aout agosto elokuuta sierpnia agustos августа",
    "september septembre septiembre settembre setembro syyskuuta wrzesnia eylul сентября",
    "october oktober octobre octubre ottobre outubro lokakuuta pazdziernika ekim октября",
    "november novembre noviembre novembro marraskuuta listopada kasim ноября",
    "december dezember decembre diciembre dicembre dezembro desember joulukuuta grudnia aralik декабря",
];

pub fn date_at(cursor: Cursor) -> Option<Value> {
    let has_number = |at: usize| cursor.word(at).starts_with(|first: char| first.is_ascii_digit());
    if !has_number(0) && !has_number(1) || cursor.is_tied(0) {
        return None;
    }
    let (words, dates) = in_digits(cursor).or_else(|| with_name(cursor))?;
    let mut readings = Vec::from_iter(dates.into_iter().flatten().map(|date| date.to_string()));
    readings.dedup();
    (!readings.is_empty()).then(|| cursor.value(words, readings))
}

/// How many words it takes, and what it can mean.
type Readings = (usize, [Option<Date>; 2]);

fn date(year: Option<i16>, month: Option<i8>, day: Option<i8>) -> Option<Date> {
    Date::new(year?, month?, day?).ok()
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| word.len() == 4 && YEARS.contains(year))
}

pub fn short_year(word: &str) -> Option<i16> {
    let year: i16 = word.parse().ok().filter(|_| word.len() == 2)?;
    Some(year + if year <= LAST_SHORT_YEAR { 2000 } else { 1900 })
}

/// One or two digits, with an ordinal's ending or the hour of `2024-03-15T10:00`.
fn day(word: &str) -> Option<i8> {
    let (digits, ending) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    let is_hour = ending.strip_prefix('t').is_some_and(|hour| hour.parse::<u32>().is_ok());
    let fits = is_hour || ["", "st", "nd", "rd", "th", "er", "e", "o"].contains(&ending);
    digits.parse().ok().filter(|_| fits && digits.len() <= 2)
}

pub fn month(word: &str) -> Option<i8> {
    let is_named = |names: &&str| names.split(' ').any(|name| name.starts_with(word));
    let at = (word.chars().count() >= SHORTEST_MONTH).then(|| MONTHS.iter().position(is_named))??;
    Some(at as i8 + 1)
}

fn in_digits(cursor: Cursor) -> Option<Readings> {
    let first = cursor.digits(0)?;
    let separator = cursor.gap(1);
    let small = |at: usize| cursor.digits(at).and_then(day);
    if first.len() == 8 && matches!(&first[..2], "19" | "20") {
        return Some((1, [date(year(&first[..4]), day(&first[4..6]), day(&first[6..])), None]));
    }
    if matches!([1, 3, 5].map(|at| cursor.word(at)), ["年", "月", "日"] | ["년", "월", "일"]) {
        return Some((6, [date(year(first), small(2), small(4)), None]));
    }
    let goes_on = cursor.gap(3) == separator && separator != ". " && cursor.digits(3).is_some();
    if !matches!(separator, "-" | "‐" | "‑" | "/" | "." | ". ") || cursor.gap(2) != separator || goes_on {
        return None;
    }
    let second = small(1)?;
    let third = cursor.word(2);
    if first.len() == 4 {
        return Some((3, [date(year(first), Some(second), day(third)), None]));
    }
    // `1.2.10` is a version.
    let may_be_short = separator == "/" || first.len() == 2 && cursor.word(1).len() == 2;
    let year = year(third).or_else(|| short_year(third).filter(|_| may_be_short));
    let month_first = date(year, small(0), Some(second)).filter(|_| !separator.starts_with('.'));
    Some((3, [date(year, Some(second), small(0)), month_first]))
}

fn with_name(cursor: Cursor) -> Option<Readings> {
    let is_close = |&at: &usize| {
        let is_mark = |letter: char| letter.is_whitespace() || matches!(letter, ',' | '.' | '-' | '/');
        at == 0 || cursor.gap(at).chars().count() <= 3 && cursor.gap(at).chars().all(is_mark)
    };
    let mut places =
        (0..5).take_while(is_close).filter(|&at| at == 0 || !matches!(cursor.word(at), "of" | "de" | "del"));
    let second = places.nth(1)?;
    let last = places.next()?;
    let [first, second, third] = [0, second, last].map(|at| cursor.word(at));
    let own_year = year(third).or_else(|| short_year(third).filter(|_| cursor.gap(last) == "-"));
    let found = match (own_year, day(first), day(second)) {
        (Some(_), Some(_), None) => date(own_year, month(second), day(first)),
        (Some(_), None, Some(_)) => date(own_year, month(first), day(second)),
        _ => date(Some(year(first)?), day(third).and_then(|_| month(second)), day(third)),
    };
    Some((last + 1, [found, None]))
}
