//! Reads amounts, phone numbers and IBANs, however they are grouped.

use crate::Token;
use crate::cursor::{Cursor, Value};
use crate::dates::date_at;

/// In digits. Under seven it is no phone number, and no card's number has more.
const DIALLED: std::ops::RangeInclusive<usize> = 7..=19;
/// From this many digits, groups are surely one number and not several.
const FULL_NUMBER: usize = 9;
/// More groups than this are a row of a table.
const MOST_GROUPS: usize = 8;
/// In characters.
const IBAN: std::ops::RangeInclusive<usize> = 15..=34;

/// In the order of their starts. An amount may lie inside what also reads as a phone number.
pub fn values(text: &str, tokens: &[Token]) -> Vec<Value> {
    let mut found = Vec::new();
    let mut first = 0;
    let mut dialled_until = 0;
    let mut amount_until = 0;
    while first < tokens.len() {
        let cursor = Cursor { text, tokens, first };
        if let Some(value) = date_at(cursor).or_else(|| iban_at(cursor)) {
            // Eight digits in a row may as well be a phone number.
            found.extend((value.tokens.len() == 1).then(|| dialled(cursor, 1)).flatten());
            first = value.tokens.end;
            found.push(value);
            continue;
        }
        if cursor.digits(0).is_some() {
            if first >= dialled_until {
                let groups = groups_at(cursor);
                dialled_until = first + groups;
                let number = dialled(cursor, groups);
                // No amount starts as a phone number does, with a zero or a plus.
                if number.is_some() && (cursor.word(0).starts_with('0') || cursor.gap(0).ends_with('+')) {
                    amount_until = dialled_until;
                }
                found.extend(number);
            }
            if first >= amount_until
                && let Some(amount) = amount_at(cursor)
            {
                amount_until = amount.tokens.end;
                found.push(amount);
            }
        }
        first += 1;
    }
    found
}

fn is_space(gap: &str) -> bool {
    gap.chars().count() == 1 && gap.starts_with(char::is_whitespace)
}

/// From a thousand up: `4350`, `4.350,00`, `4 350`, `4'350.50`, `1,23,456`.
fn amount_at(cursor: Cursor) -> Option<Value> {
    let mut whole = cursor.digits(0).filter(|digits| !digits.starts_with('0') && !cursor.is_tied(0))?.to_owned();
    let separator = cursor.gap(1);
    let mut words = 1;
    if whole.len() <= 3 && (is_space(separator) || matches!(separator, "." | "," | "'" | "’" | "٬")) {
        let group = |at: usize| cursor.digits(at).filter(|_| cursor.gap(at) == separator && at < MOST_GROUPS);
        let lakhs =
            (1..).take_while(|&at| separator == "," && group(at).is_some_and(|digits| digits.len() == 2)).count();
        let thousands = (1 + lakhs..).take_while(|&at| group(at).is_some_and(|digits| digits.len() == 3)).count();
        words += if thousands > 0 { lakhs + thousands } else { 0 };
        whole.extend((1..words).map(|at| cursor.word(at)));
    }
    let is_point = |gap: &str| matches!(gap, "." | "," | "٫") && (words == 1 || gap != separator);
    let fraction = cursor.digits(words).filter(|_| is_point(cursor.gap(words)));
    words += usize::from(fraction.is_some());
    if whole.len() < 4 || cursor.is_tied(words) {
        return None;
    }
    let (reading, parts) = match fraction.unwrap_or_default().trim_end_matches('0') {
        "" => (whole, Vec::new()),
        fraction => (format!("{whole}.{fraction}"), vec![whole]),
    };
    Some(Value { parts, doubtful: separator == " " && fraction.is_none(), ..cursor.value(words, vec![reading]) })
}

/// How many groups of digits stand in a row, as those of a phone number do.
fn groups_at(cursor: Cursor) -> usize {
    let mut digits = cursor.word(0).len();
    let goes_on = |&at: &usize| {
        let gap = cursor.gap(at);
        let is_full = digits >= FULL_NUMBER;
        digits += cursor.word(at).len();
        let fits = match gap.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '(' | ')')) {
            "" => !(gap.is_empty() || is_full && gap.contains(['\n', '('])),
            "." => gap == ".",
            "-" | "‐" | "‑" | "–" | "/" => !(is_full && gap.contains(' ')),
            _ => false,
        };
        fits && gap.chars().count() <= 3
            && cursor.digits(at).is_some()
            && date_at(Cursor { first: cursor.first + at, ..cursor }).is_none_or(|date| date.tokens.len() == 1)
    };
    1 + (1..).take_while(goes_on).count()
}

/// A phone, card or account number. It is read without its leading zeros, and also without its country's code.
fn dialled(cursor: Cursor, count: usize) -> Option<Value> {
    let length: usize = (0..count).map(|at| cursor.word(at).len()).sum();
    let points = (1..count).filter(|&at| cursor.gap(at) == ".").count();
    let has_decimals = points == 1 || points > 0 && points + 2 < count || cursor.is_tied(0);
    let is_year = |at: usize| cursor.word(at).len() == 4 && matches!(&cursor.word(at)[..2], "19" | "20");
    if !DIALLED.contains(&length) || count > MOST_GROUPS || has_decimals || (0..count).all(is_year) {
        return None;
    }
    // The zero of `+49 (0)30` is dialled only from within the country.
    let is_dialled = |&at: &usize| !(cursor.word(at) == "0" && cursor.gap(at).ends_with('('));
    let groups = Vec::from_iter((0..count).filter(is_dialled).map(|at| cursor.word(at)));
    let plain = |groups: &[&str]| groups.concat().trim_start_matches('0').to_owned();
    let is_long = |number: &String| number.len() >= *DIALLED.start() - 1;

    let whole = plain(&groups);
    let is_abroad = cursor.gap(0).ends_with('+') || cursor.word(0).starts_with("00");
    let mut readings = vec![whole.clone()];
    match plain(groups.get(..1)?).len() {
        _ if !is_abroad => {}
        1..=3 => readings.push(plain(&groups[1..])),
        _ => readings.extend((1..=3).filter_map(|code| Some(plain(&[whole.get(code..)?])))),
    }
    readings.retain(is_long);
    let mut parts =
        if groups.len() > 2 { vec![plain(&groups[1..]), plain(&groups[..groups.len() - 1])] } else { Vec::new() };
    parts.retain(|part| is_long(part) && !readings.contains(part));
    let doubtful = length < FULL_NUMBER && !is_abroad && !cursor.word(0).starts_with('0');
    (!readings.is_empty()).then(|| Value { parts, doubtful, ..cursor.value(count, readings) })
}

/// Two letters and two digits, and then groups of four.
fn iban_at(cursor: Cursor) -> Option<Value> {
    let [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9', rest @ ..] = cursor.word(0).as_bytes() else {
        return None;
    };
    let has_digit = |at: usize| cursor.word(at).contains(|letter: char| letter.is_ascii_digit());
    let goes_on = |&at: &usize| {
        let follows = (is_space(cursor.gap(at)) || cursor.gap(at) == "-") && cursor.word(at - 1).len() == 4;
        // A bank's code can be all letters.
        follows && cursor.word(at).len() <= 4 && (has_digit(at) || at <= 2 && has_digit(3))
    };
    let words = if rest.is_empty() { 1 + (1..=IBAN.end() / 4).take_while(goes_on).count() } else { 1 };
    let plain = |words: usize| {
        Some(String::from_iter((0..words).map(|at| cursor.word(at)))).filter(|iban| IBAN.contains(&iban.len()))
    };
    let reading = plain(words)?;
    Some(Value { parts: Vec::from_iter(plain(words - 1)), ..cursor.value(words, vec![reading]) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::tokens;

    fn readings(text: &str) -> String {
        let mut all = Vec::from_iter(values(text, &tokens(text)).into_iter().flat_map(|value| value.readings));
        all.dedup();
        all.join(" ")
    }

    #[test]
    fn a_number_reads_the_same_however_it_is_grouped() {
        for (plain, spellings) in [
            (
                "4350",
                &["4350", "4.350,00 €", "$4,350.00", "4 350", "4\u{202F}350,00", "4’350.–", "4350,00", "٤٬٣٥٠"][..],
            ),
            ("4350.5", &["4.350,50", "4,350.5"]),
            ("123456", &["1,23,456"]),
            ("7700900461", &["07700 900 461", "(07700) 900-461", "07700900461", "07700 / 900461"]),
            ("123456789", &["01.23.45.67.89"]),
            ("4930123456 30123456", &["+49 (0)30 123456", "0049 30 12 34 56"]),
            ("gb29nwbk60161331926819", &["GB29 NWBK 6016 1331 9268 19 is ours", "gb29nwbk60161331926819"]),
            ("", &["0.125", "3.14", "12, 345", "0.12 0.34 0.56 0.78", "1 2 3 4 5 6 7 8 9 10"]),
            ("2019 2020", &["2019-2020"]),
        ] {
            spellings.iter().for_each(|text| assert_eq!(readings(text), plain, "{text}"));
        }
    }

    #[test]
    fn a_date_reads_the_same_however_it_is_written() {
        let spellings = "2024-03-15|2024/3/15|2024-03-15T10:00|15.03.2024|15. 3. 2024|15/03/24|3/15/2024|15 March 2024|\
            the 15th of March, 2024|Mar. 15, 2024|15-Mar-24|15. März 2024|15 de marzo de 2024|\
            15 maart 2024|15 марта 2024|\
            2024年3月15日|2024년 3월 15일";
        spellings.split('|').for_each(|text| assert_eq!(readings(text), "2024-03-15", "{text}"));
        assert_eq!(readings("03/04/2024"), "2024-04-03 2024-03-04");
        assert_eq!(readings("03.04.2024 and 1er août 1999"), "2024-04-03 1999-08-01");
        assert_eq!(readings("version 1.2.10, 30 February 2024"), "2024");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]
        #[test]
        fn a_reading_is_one_term_to_the_index(text in "([0-9]{1,5}|0|00|2024|[-+., ()/'年月é²]|de89|may|\\PC){0,16}") {
            let tokens = tokens(&text);
            for value in values(&text, &tokens) {
                prop_assert!(value.tokens.end <= tokens.len() && !value.readings.is_empty());
                for reading in value.readings.iter().chain(&value.parts) {
                    prop_assert!(!reading.is_empty() && !reading.contains([' ', ',']));
                }
            }
        }
    }
}
