//! Single passwords and tokens in a text: after a label, in an address, or known by how they start.

use std::ops::Range;

use super::values::{is_odd, is_password, is_secret, is_token, is_variable};

/// What stands in a document's text for the value.
const NOTE: &str = "[left out]";
/// No name or value is looked at beyond this, so that a line of any length takes time in proportion.
const LONGEST_NAME: usize = 48;
const LONGEST_VALUE: usize = 512;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Labels of several words. Of any other, only the last word counts.
const PHRASES: [&str; 5] = ["mot de passe", "api key", "access key", "secret key", "api token"];

/// The text without its passwords and tokens, or `None` if it has none.
pub(super) fn redact(text: &str, is_code: bool) -> Option<String> {
    let signs = text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b':' | b'='));
    let values = signs.filter_map(|(sign, _)| in_address(text, sign).or_else(|| after_label(text, sign, is_code)));
    let mut secrets = Vec::from_iter(values.chain(tokens(text)));
    secrets.sort_by_key(|secret| secret.start);
    let mut kept = String::new();
    let mut copied = 0;
    for secret in secrets {
        if secret.start >= copied {
            kept.extend([&text[copied..secret.start], NOTE]);
        }
        copied = copied.max(secret.end);
    }
    (copied > 0).then(|| kept + &text[copied..])
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, '-' | '_'));
    words.filter(|word| is_token(word)).map(|word| range_in(text, word))
}

/// The password of an address such as `postgres://ada:hunter2@host/db`, whose first colon is at `sign`.
pub(super) fn in_address(text: &str, sign: usize) -> Option<Range<usize>> {
    let rest = bounded(text[sign..].strip_prefix("://")?);
    let authority =
        rest.split(|letter: char| letter == '/' || letter.is_whitespace() || QUOTES.contains(&letter)).next()?;
    let (_, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    is_password(password).then(|| range_in(text, password))
}

/// The value after the `:` or `=` at `sign`, if the name before it announces a secret.
fn after_label(text: &str, sign: usize, is_code: bool) -> Option<Range<usize>> {
    let after = bounded(&text[sign + 1..]);
    let (value, is_quoted) = first_value(after.trim_start_matches('>').trim_start_matches([' ', '\t']))?;
    let name = last_name(&text[..sign]).filter(|name| is_secret(name, value))?;
    let is_assigned = text[sign..].starts_with('=') && after.starts_with(value);
    let is_pin = value.len() >= 6 && value.bytes().all(|byte| byte.is_ascii_digit());
    // A bare word may start a sentence, and in a program it is a variable.
    let is_literal = is_quoted || is_assigned && is_variable(name);
    let looks_so = (is_assigned || !is_code) && !value.contains(['(', '[', '<']) && (is_odd(value) || is_pin);
    (is_literal || looks_so).then(|| range_in(text, value))
}

/// What is in quotes at the start, or else the first word.
fn first_value(text: &str) -> Option<(&str, bool)> {
    let (value, is_quoted) = match text.chars().next().filter(|first| QUOTES.contains(first)) {
        Some(quote) => (text[1..].split_once(quote)?.0, true),
        None => {
            let word = text.split(|letter: char| letter.is_whitespace() || letter == ';' || letter == '"').next()?;
            (word.trim_end_matches(['.', ',', ')']), false)
        }
    };
    (value.len() >= 4).then_some((value, is_quoted))
}

/// The name that a text ends with. A parameter of a link is none: an invitation's link has to stay whole.
fn last_name(text: &str) -> Option<&str> {
    let text =
        text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_NAME))..].trim_end_matches([' ', '"', '\'']);
    let phrase = PHRASES.iter().find_map(|phrase| {
        text.get(text.len().checked_sub(phrase.len())?..).filter(|end| end.eq_ignore_ascii_case(phrase))
    });
    let before = text.trim_end_matches(|letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-'));
    let word = &text[before.len()..];
    let is_name = word.ends_with(char::is_alphabetic) && !before.ends_with(['?', '&']);
    phrase.or(is_name.then_some(word))
}

fn bounded(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_VALUE)]
}

/// Where `piece`, which is a slice of `text`, lies in it.
fn range_in(text: &str, piece: &str) -> Range<usize> {
    let start = piece.as_ptr().addr() - text.as_ptr().addr();
    start..start + piece.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn only_the_value_is_cut() {
        for (text, value) in [
            ("Meeting ID: 123 456 789\nPassword: 482913\nDecision: buy", "482913"),
            ("Bins: Tuesday. Wifi password: hush22x. Host: Mrs Moreau", "hush22x"),
            ("Mot de passe : hush22x", "hush22x"),
            ("Run DB_PASSWORD=hush make", "hush"),
            ("connect(user, password='hush')", "hush"),
            ("Server=x;User Id=ada;Password=Hush1234;", "Hush1234"),
            ("Clone https://ada:hush@example.org/a.git first", "hush"),
            ("Use ghp_HushMadeUp0123456789abc here", "ghp_HushMadeUp0123456789abc"),
            ("API key: sk-HushMadeUp0123456789abc", "sk-HushMadeUp0123456789abc"),
        ] {
            assert_eq!(redact(text, false), Some(text.replace(value, NOTE)));
        }
    }

    #[test]
    fn words_about_passwords_and_variables_stay() {
        for text in [
            "The secret: patience",
            "pwd: /home/ada",
            "Password: never the same twice",
            "Last changed password: 2024-01-03",
            "Join at https://meet.example/j/1?pwd=abc123def",
            "See sk-learn-pipelines-in-2024 and http://localhost:8080/a@b",
        ] {
            assert_eq!(redact(text, false), None, "{text}");
        }
        assert_eq!(redact("password = form.password2\nsecret=sha256(seed)", true), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_password_is_cut_whatever_lies_around_it(around in "(密码|é|pwd|://|[:=\"'@ a1]){0,300}") {
            let left = redact(&format!("{around}\nPassword: Hush1234\n{around}"), false).unwrap();
            prop_assert!(!left.contains("Hush"), "{}", left);
        }
    }
}
