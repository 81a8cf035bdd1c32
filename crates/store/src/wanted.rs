//! What a filter asks of one of a document's details, as a test in Rust and as a condition in SQL.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What one value of a field must be. Letter case and Latin and Greek accents do not matter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wanted {
    /// It holds each of these words.
    Holding(String),
    /// It is this, or goes on after a slash.
    Under(String),
    /// It starts with one of these years, or with one between them.
    Years(u16, u16),
}

impl Wanted {
    /// The texts that a value is compared with.
    fn arguments(&self) -> Vec<String> {
        match self {
            Self::Holding(words) => words.split([' ', ',']).map(without_star).map(loose).collect(),
            Self::Under(tag) => vec![loose(tag)],
            Self::Years(first, last) => vec![format!("{first:04}"), format!("{last:04}")],
        }
    }

    /// Tells whether a value is as wanted, given its [`loose`] form.
    pub fn test(&self) -> impl Fn(&str) -> bool {
        let arguments = self.arguments();
        move |value| match self {
            Self::Holding(_) => arguments.iter().all(|word| value.contains(word)),
            Self::Under(_) => {
                value.strip_prefix(&arguments[0]).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }
            Self::Years(..) => (&*arguments[0]..=&*arguments[1]).contains(&value.get(..4).unwrap_or(value)),
        }
    }

    /// A text that the [`loose`] form of every wanted value holds. It may be empty.
    pub fn common_part(&self) -> String {
        match self {
            Self::Years(..) => String::new(),
            _ => self.arguments().into_iter().max_by_key(String::len).unwrap_or_default(),
        }
    }

    /// The conditions that the column `value` must all meet, and their parameters.
    pub(crate) fn conditions(&self) -> (Vec<String>, Vec<String>) {
        let arguments = self.arguments();
        let conditions = match self {
            Self::Holding(_) => vec!["instr(loose(value), ?) > 0".to_owned(); arguments.len()],
            Self::Under(_) => vec!["instr(loose(value) || '/', ? || '/') = 1".to_owned()],
            Self::Years(..) => vec!["substr(value, 1, 4) BETWEEN ? AND ?".to_owned()],
        };
        (conditions, arguments)
    }
}

/// People mark a word's start with a star, as they do outside filters. A filter finds any part of a word anyway.
fn without_star(word: &str) -> &str {
    word.strip_suffix('*').filter(|start| !start.is_empty()).unwrap_or(word)
}

/// In lower case, and without Latin and Greek accents.
pub fn loose(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut base = ' ';
    let is_kept = |&letter: &char| {
        base = if is_combining_mark(letter) { base } else { letter };
        letter == base || base >= '\u{400}'
    };
    let letters = text.nfd().flat_map(char::to_lowercase).filter(is_kept);
    letters.map(|letter| if letter == 'ς' { 'σ' } else { letter }).nfc().collect()
}

/// Gives SQL the function [`loose`].
pub(crate) fn register(connection: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("loose", 1, flags, |call| {
        Ok(call.get_raw(0).as_bytes().ok().map(|bytes| loose(&String::from_utf8_lossy(bytes))))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn case_and_accents_are_dropped_but_for_those_that_make_a_letter() {
        assert_eq!(loose("Müller E\u{301}cole ΟΔΌΣ οδός Йод"), "muller ecole οδοσ οδοσ йод");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]
        #[test]
        fn sql_and_rust_agree(
            value in "(20[12]|[1aAéE/ *%]){1,5}",
            wanted in prop_oneof![
                "[aÉ/ ,*%]{0,3}".prop_map(Wanted::Holding),
                "[aÉ/]{1,2}".prop_map(Wanted::Under),
                (2010..2013_u16, 2011..2030_u16).prop_map(|(first, last)| Wanted::Years(first, last)),
            ],
        ) {
            let is_date = value.bytes().all(|byte| byte.is_ascii_digit());
            let value = if matches!(wanted, Wanted::Years(..)) && !is_date { "2011-05".to_owned() } else { value };
            let connection = Connection::open_in_memory().unwrap();
            register(&connection).unwrap();
            let (conditions, arguments) = wanted.conditions();
            let sql = format!("SELECT {} FROM (SELECT ? AS value)", conditions.join(" AND "));
            let parameters = rusqlite::params_from_iter(arguments.iter().chain([&value]));
            let by_sql: bool = connection.query_row(&sql, parameters, |row| row.get(0)).unwrap();
            prop_assert_eq!(wanted.test()(&loose(&value)), by_sql);
            prop_assert!(!by_sql || loose(&value).contains(&wanted.common_part()));
        }
    }
}
