//! Which names announce a password or a key, and which values could be one.

/// How the name of a setting ends that holds a password, without its separators and in lower case.
#[rustfmt::skip]
const PASSWORD_NAMES: [&str; 15] = [
    "password", "passwd", "pwd", "passphrase", "passwort", "kennwort", "motdepasse", "contraseña", "senha", "wachtwoord",
    "hasło", "lösenord", "пароль", "密码", "パスワード",
];
#[rustfmt::skip]
const KEY_NAMES: [&str; 14] = [
    "secret", "secretkey", "secretkeybase", "accesskey", "accountkey", "apikey", "privatekey", "encryptionkey",
    "clientkeydata", "accesstoken", "authtoken", "refreshtoken", "apitoken", "psk",
];
/// Alone, these are also an everyday word, a command or an abbreviation, so their values must be no plain word or number.
const EVERYDAY_NAMES: [&str; 2] = ["secret", "pwd"];
/// These names have many meanings, so their values must look like keys.
const VAGUE_NAMES: [&str; 3] = ["token", "auth", "pass"];
/// What forms, schemas, inventories and reviews have in place of a value.
#[rustfmt::skip]
const PLACEHOLDERS: [&str; 40] = [
    "true", "false", "null", "none", "string", "text", "required", "optional", "enabled", "disabled", "hidden",
    "redacted", "changeme", "strong", "weak", "medium", "good", "fair", "poor", "high", "unique", "reused", "shared",
    "default", "expired", "changed", "unchanged", "reset", "unknown", "missing", "pending", "hashed", "stark", "schwach",
    "mittel", "fort", "faible", "moyen", "fuerte", "débil",
];
/// How the tokens of well-known services start.
#[rustfmt::skip]
const TOKEN_STARTS: [&str; 16] = [
    "sk-", "sk_live_", "rk_live_", "ghp_", "gho_", "ghu_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "hf_",
    "npm_", "pypi-", "AIzaSy", "GOCSPX-",
];
const SHORTEST_KEY: usize = 16;

pub(super) fn bare_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a setting or a column of this name holds passwords.
pub(super) fn names_password(name: &str) -> bool {
    let bare = bare_name(name);
    PASSWORD_NAMES.iter().chain(&["secretaccesskey", "apikey"]).any(|known| bare.ends_with(known))
}

/// Whether the last word of a name means a password only sometimes, as in "The secret".
pub(super) fn is_everyday(name: &str) -> bool {
    name.split_whitespace().next_back().is_some_and(|word| EVERYDAY_NAMES.contains(&bare_name(word).as_str()))
}

/// As `DB_HOST` is.
pub(super) fn is_variable(name: &str) -> bool {
    name.contains('_') && !name.contains(char::is_lowercase)
}

/// Whether a setting gives a password or a key.
pub(super) fn is_secret(name: &str, value: &str) -> bool {
    let bare = bare_name(name);
    let is_among = |names: &[&str]| names.iter().any(|known| bare.ends_with(known));
    if is_among(&PASSWORD_NAMES) || is_among(&KEY_NAMES) {
        return if is_everyday(name) { is_odd(value) } else { is_password(value) };
    }
    if is_among(&VAGUE_NAMES) {
        return is_key_like(value) || is_variable(name) && is_password(value);
    }
    bare.ends_with("key") && is_variable(name) && is_key_like(value)
}

/// Whether a value could be a real one, as against words about one, a label, a blank, a date, a path or a reference to
/// a variable.
pub(super) fn is_password(value: &str) -> bool {
    let lower = value.to_lowercase();
    let is_reference =
        value.starts_with(['<', '{', '[']) || ["${", "$(", "your"].iter().any(|start| lower.starts_with(start));
    let is_variable = value.strip_prefix('$').is_some_and(|name| !name.contains(char::is_lowercase));
    let is_path = value.contains("://") || value.starts_with(['/', '~']) && !is_random(value);
    let is_blank = lower.chars().all(|letter| letter == 'x' || !letter.is_alphanumeric());
    let is_label = PASSWORD_NAMES.contains(&lower.as_str()) || PLACEHOLDERS.contains(&lower.as_str());
    value.chars().count() >= 4
        && !value.contains(char::is_whitespace)
        && !(is_reference || is_variable || is_path || is_blank || is_label || is_date(value))
}

/// Whether a value looks like a password by itself: letters with digits or signs, as no word or number has them.
pub(super) fn is_odd(value: &str) -> bool {
    let inner = value.trim_end_matches(['!', '?', '*']);
    let is_address = value.contains('@') && value.contains('.');
    value.len() >= 6
        && value.contains(|letter: char| letter.is_ascii_alphabetic())
        && inner.contains(|letter: char| letter.is_ascii_digit() || "!@#$%^*".contains(letter))
        && !is_address
        && is_password(value)
}

pub(super) fn is_key_like(value: &str) -> bool {
    value.len() >= SHORTEST_KEY && value.contains(|letter: char| letter.is_ascii_digit()) && is_password(value)
}

/// Whether a word is the token of a well-known service.
pub(super) fn is_token(word: &str) -> bool {
    word.len() > SHORTEST_KEY && TOKEN_STARTS.iter().any(|start| word.strip_prefix(start).is_some_and(is_random))
}

/// Whether a value has a long run of letters in both cases and digits.
fn is_random(value: &str) -> bool {
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    let is_mixed = |run: &str| classes.iter().all(|class| run.as_bytes().iter().any(class));
    value.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|run| run.len() >= SHORTEST_KEY && is_mixed(run))
}

/// Such as `2024-01-03`, `3/1/24`, `03-Jan-2024`, `2024-Q1` or `2024-01-03T10:00Z`.
fn is_date(value: &str) -> bool {
    let fields = Vec::from_iter(value.split(['-', '/', '.', 'T']).take(3));
    let is_number = |field: &str| (1..=4).contains(&field.len()) && field.bytes().all(|byte| byte.is_ascii_digit());
    let numbers = fields.iter().filter(|field| is_number(field)).count();
    let is_short = fields.iter().all(|field| field.len() <= 3 || is_number(field));
    fields.len() >= 2 && is_short && numbers + 1 >= fields.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_paths_and_ratings_are_no_passwords() {
        for value in ["2024-01-03", "3/1/24", "03-Jan-2024", "2024-01-03T10:00Z", "/home/ada2", "Strong", "${KEY}"] {
            assert!(!is_password(value), "{value}");
        }
        for value in ["Hush", "482913", "Hush-1234", "/HushMadeUp0123456789+a"] {
            assert!(is_password(value), "{value}");
        }
    }

    #[test]
    fn an_everyday_name_needs_an_odd_value() {
        for (name, value) in [("The secret", "nutmeg"), ("secret", "patience!"), ("PWD", "340000")] {
            assert!(!is_secret(name, value), "{name}");
        }
        for (name, value) in [("secret", "hush1234"), ("client_secret", "Hush"), ("DB_PWD", "Hush")] {
            assert!(is_secret(name, value), "{name}");
        }
    }
}
