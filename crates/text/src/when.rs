//! The years, quarters and months that a question or a file's name mentions, in their usual spellings.

use std::ops::{Range, RangeInclusive};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::dates::{month, short_year};
use crate::names::pieces;
use crate::{Token, is_stop_word};

const YEARS: RangeInclusive<i16> = 1900..=2099;
const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
/// After one of these, the name of a month is no other word, such as "may" or "march".
const BEFORE_A_MONTH: [&str; 12] =
    ["de", "during", "early", "em", "en", "from", "im", "in", "last", "late", "of", "vom"];
/// A month's name that stands alone is not cut short to fewer letters than this, as "dec" and "sept" are.
const WHOLE_MONTH: usize = 5;
const SHORT_MONTHS: [&str; 9] = ["aout", "july", "juin", "juli", "june", "juni", "mai", "marz", "may"];

/// Years and months, which are not paired: "Q2 of 2024 and 2023" has two years and three months.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct When {
    years: Vec<i16>,
    /// A bit for each, from January in the lowest.
    months: u16,
    /// Where the text says so.
    pub places: Vec<Range<usize>>,
}

/// What a few pieces of a text say.
#[derive(Default)]
struct Mention {
    pieces: usize,
    year: Option<i16>,
    months: u16,
}

impl When {
    /// The month of a time in seconds since 1970, in the user's time zone.
    pub fn of_moment(seconds: i64) -> Option<Self> {
        let time = TimeZone::system().to_datetime(Timestamp::from_second(seconds).ok()?);
        Some(Self { years: vec![time.year()], months: span(time.month(), 1), places: Vec::new() })
    }

    pub fn in_text(text: &str) -> Self {
        let pieces = pieces(text);
        let mut when = Self::default();
        let mut at = 0;
        while at < pieces.len() {
            let Some(mention) = mention_at(text, &pieces, at) else {
                at += 1;
                continue;
            };
            when.years.extend(mention.year);
            when.months |= mention.months;
            when.places.push(pieces[at].range.start..pieces[at + mention.pieces - 1].range.end);
            at += mention.pieces;
        }
        when
    }

    pub fn is_empty(&self) -> bool {
        self.years.is_empty() && self.months == 0
    }

    /// The first day of the months that it mentions in its latest year, and the day after their last.
    pub fn latest_days(&self) -> Option<Range<Date>> {
        let year = *self.years.iter().max()?;
        let months = if self.months == 0 { span(1, 12) } else { self.months };
        let first = Date::new(year, months.trailing_zeros() as i8 + 1, 1).ok()?;
        let last = Date::new(year, months.ilog2() as i8 + 1, 1).ok()?.last_of_month();
        Some(first..last.tomorrow().ok()?)
    }

    /// How well a document's time fits the time that is asked about, from 0 to 1. Of several years that are asked about
    /// the latest fits best, since a report also gives the years before it.
    pub fn fit(&self, document: &Self) -> f32 {
        if self.is_empty() || document.is_empty() {
            return 0.0;
        }
        let by_year = match self.years.iter().max() {
            None => 1.0,
            Some(latest) if document.years.contains(latest) => 1.0,
            Some(_) if document.years.is_empty() => 0.5,
            Some(_) if document.years.iter().any(|year| self.years.contains(year)) => 0.5,
            Some(_) => 0.0,
        };
        let by_month = match (self.months, document.months) {
            (0, 0) => 1.0,
            (0, _) => 0.75,
            (_, 0) if self.years.is_empty() => 0.0,
            (_, 0) => 0.5,
            (asked, held) => f32::from(asked & held != 0),
        };
        by_year * by_month
    }
}

/// The bits of `count` months, from the month `first`.
fn span(first: i8, count: i8) -> u16 {
    ((1 << count) - 1) << (first - 1)
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| word.len() == 4 && YEARS.contains(year))
}

fn numbered_month(word: &str) -> Option<u16> {
    word.parse().ok().filter(|month| word.len() == 2 && (1..=12).contains(month)).map(|month| span(month, 1))
}

/// The months of the quarter or half that `unit` and `number` name.
fn part_of_year(unit: &str, number: &str) -> Option<u16> {
    let spelt = ORDINALS.iter().position(|ordinal| *ordinal == number).map(|at| at as i8 + 1);
    let number = spelt.or(number.parse().ok())?;
    let length = match unit {
        "q" | "quarter" | "quartal" | "trimestre" => 3,
        "h" | "half" | "halbjahr" => 6,
        _ => return None,
    };
    (1..=12 / length).contains(&number).then(|| span((number - 1) * length + 1, length))
}

fn mention_at(text: &str, pieces: &[Token], at: usize) -> Option<Mention> {
    let word = |ahead: usize| pieces.get(at + ahead).map_or("", |piece| piece.word.as_str());
    let gap = |ahead: usize| match pieces.get(at + ahead - 1..=at + ahead) {
        Some([left, right]) => &text[left.range.end..right.range.start],
        _ => " ",
    };
    let mention = |pieces: usize, year: Option<i16>, months: u16| Some(Mention { pieces, year, months });
    let any_year = |word: &str| year(word).or(short_year(word));

    if word(0) == "fy" {
        return mention(2, Some(any_year(word(1))?), 0);
    }
    // Q2, Q22023 and Q2'23. The H1 of H1N1 is no half of a year.
    if matches!(word(0), "q" | "h") && gap(1).is_empty() && word(1).is_ascii() && !word(1).is_empty() {
        let (number, rest) = word(1).split_at(1);
        let months = part_of_year(word(0), number).filter(|_| !gap(2).is_empty() || word(2) == "fy")?;
        return match short_year(word(2)).filter(|_| matches!(gap(2), "'" | "’")) {
            Some(year) => mention(3, Some(year), months),
            None if rest.is_empty() => mention(2, None, months),
            None => mention(2, Some(any_year(rest)?), months),
        };
    }
    // 2Q23, second quarter, 2nd fiscal quarter.
    let is_filler = |word: &str| matches!(word, "st" | "nd" | "rd" | "th" | "fiscal" | "financial");
    let unit = (1..4).find(|&ahead| !is_filler(word(ahead)))?;
    if let Some(months) = part_of_year(word(unit), word(0)).filter(|_| word(unit) != "h") {
        let joined_year = any_year(word(unit + 1)).filter(|_| gap(unit + 1).is_empty());
        return mention(unit + 1 + usize::from(joined_year.is_some()), joined_year, months);
    }
    // 20240315.
    if word(0).len() == 8 && word(0).is_ascii() && word(0)[6..].parse::<u8>().is_ok_and(|day| day <= 31) {
        return mention(1, Some(year(&word(0)[..4])?), numbered_month(&word(0)[4..6])?);
    }
    if let Some(year) = year(word(0)) {
        // The 10 of 2022_10K is no month.
        let is_date = matches!(gap(1), "-" | "_" | "." | "/") && !gap(2).is_empty();
        return match numbered_month(word(1)).filter(|_| is_date) {
            Some(months) => mention(2, Some(year), months),
            // The number of INV-2024-0193 is part of an identifier.
            None if gap(1) == "-" && word(1).parse::<u32>().is_ok() && self::year(word(1)).is_none() => None,
            None => mention(1, Some(year), 0),
        };
    }
    let before = at.checked_sub(1).map_or("", |before| pieces[before].word.as_str());
    let is_whole = word(0).chars().count() >= WHOLE_MONTH || SHORT_MONTHS.contains(&word(0));
    let has_year = year(word(1)).is_some() || year(word(2)).is_some() && word(1).parse::<u8>().is_ok();
    let is_month = has_year && (is_whole || !is_stop_word(word(0))) || is_whole && BEFORE_A_MONTH.contains(&before);
    mention(1, None, span(month(word(0)).filter(|_| is_month)?, 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn latest(text: &str) -> Option<(i16, RangeInclusive<i8>)> {
        let days = When::in_text(text).latest_days()?;
        Some((days.start.year(), days.start.month()..=days.end.yesterday().ok()?.month()))
    }

    #[test]
    fn a_quarter_is_read_in_its_usual_spellings() {
        for text in [
            "Q2 of FY2024",
            "ACME_2024Q2_10Q",
            "2Q24",
            "Q22024",
            "Q2'24",
            "Q2FY24",
            "the second fiscal quarter of 2024",
            "2nd quarter, FY 24",
            "2. Quartal 2024",
        ] {
            assert_eq!(latest(text), Some((2024, 4..=6)), "{text}");
        }
        assert_eq!(latest("ACME_2022_10K"), Some((2022, 1..=12)));
        assert_eq!(latest("H1 FY2023"), Some((2023, 1..=6)));
    }

    #[test]
    fn a_month_is_read_where_it_can_be_no_other_word() {
        for text in
            ["March 2024", "im März 2024", "2024-03-15 minutes", "scan20240315", "Mar 15, 2024", "2024, in march"]
        {
            assert_eq!(latest(text), Some((2024, 3..=3)), "{text}");
        }
        for text in ["we may march on", "in dec", "H1N1", "INV-2024-0193", "room 4711", "10-Q"] {
            assert!(When::in_text(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn the_report_of_the_latest_year_and_the_same_quarter_fits_best() {
        let order = |question: &str, mut names: [&'static str; 4]| {
            let fit = |name: &str| When::in_text(question).fit(&When::in_text(name));
            names.sort_by(|a, b| fit(b).total_cmp(&fit(a)));
            names
        };
        let names = ["2022", "2023", "2024 Q1", "2024 Q2"];
        assert_eq!(order("Q2 of FY2024 against FY2023", names)[..2], ["2024 Q2", "2023"]);
        assert_eq!(order("between 2022 and 2023", names)[..2], ["2023", "2022"]);
        assert_eq!(order("in 2024", ["2023", "2024 Q1", "2024", "notes"])[..2], ["2024", "2024 Q1"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_fits_from_zero_to_one(text in "(q|h|fy|20|1|2|é|第|may|[ '_-]){0,12}") {
            let when = When::in_text(&text);
            prop_assert!((0.0..=1.0).contains(&when.fit(&when)));
            prop_assert!(when.places.iter().all(|place| text.get(place.clone()).is_some()));
        }
    }
}
