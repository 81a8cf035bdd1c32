//! Lists of logins, as browsers and password managers export them and as people keep them.

use super::settings::{bare_name, is_password, names_password};

/// How many rows, such as a title, may stand above a table's header.
const TITLE_ROWS: usize = 3;
/// How many rows tell what a column holds.
const SAMPLE_ROWS: usize = 50;
/// All the marks of one of these are in a manager's export that is no table.
const EXPORTS: [&[&str]; 7] = [
    &["<KeePassFile"],
    // Bitwarden
    &["\"encrypted\"", "\"items\"", "\"folders\""],
    &["\"encrypted\"", "\"items\"", "\"login\""],
    // 1Password and Proton Pass
    &["\"vaults\"", "\"items\"", "\"password\""],
    // Enpass
    &["\"fields\"", "\"sensitive\"", "\"password\""],
    // Firefox
    &["\"logins\"", "\"encryptedPassword\""],
    // Dashlane
    &["\"AUTHENTIFIANT\""],
];
/// How the name of a column ends that says where a login is used. Every export has one.
const ADDRESS_COLUMNS: [&str; 3] = ["url", "uri", "website"];

pub(super) fn is_export(text: &str) -> bool {
    let start = text.trim_start();
    if start.starts_with(['{', '[', '<']) {
        return EXPORTS.iter().any(|marks| marks.iter().all(|mark| text.contains(mark)));
    }
    let first_line = start.lines().next().unwrap_or_default();
    let is_separated = |delimiter: u8| {
        let mut parser = csv::ReaderBuilder::new();
        let rows = parser.delimiter(delimiter).has_headers(false).flexible(true).from_reader(start.as_bytes());
        let rows = Vec::from_iter(rows.into_records().map_while(Result::ok).take(SAMPLE_ROWS));
        lists_logins(&Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(str::trim)))))
    };
    let has_column = |delimiter: u8| first_line.split(char::from(delimiter)).any(names_password);
    start.starts_with("otpauth://") || b",;\t".iter().any(|&delimiter| has_column(delimiter) && is_separated(delimiter))
}

/// For rows with tabs between their cells.
pub(super) fn is_table(text: &str) -> bool {
    let is_header = |row: &str| row.split('\t').any(names_password);
    let Some(header) = text.lines().take(TITLE_ROWS + 1).position(is_header) else { return false };
    let rows = text.lines().skip(header).take(SAMPLE_ROWS).map(|row| Vec::from_iter(row.split('\t')));
    lists_logins(&Vec::from_iter(rows))
}

/// Whether the first row names a column of passwords, and the others have some. A policy has words or "yes" there.
fn lists_logins(rows: &[Vec<&str>]) -> bool {
    let Some((header, rows)) = rows.split_first().filter(|(header, _)| header.len() > 1) else { return false };
    let is_address = |name: &&str| ADDRESS_COLUMNS.iter().any(|known| bare_name(name).ends_with(known));
    let is_exported = header.len() >= 3 && header.iter().any(is_address);
    let holds_passwords = |column: usize| {
        let values = Vec::from_iter(rows.iter().filter_map(|row| row.get(column)).filter(|value| !value.is_empty()));
        // In an export, words are a passphrase.
        let is_real = |value: &str| is_password(value) || is_exported && is_password(&value.replace(' ', "-"));
        values.iter().filter(|value| is_real(value)).count() * 2 > values.len()
    };
    let is_password_column = |name: &str| names_password(name) && name.split_whitespace().count() <= 3;
    header.iter().enumerate().any(|(column, name)| is_password_column(name) && holds_passwords(column))
}

/// Whether many lines are a few words with a password among them, as against sentences.
pub(super) fn is_bare_list(text: &str) -> bool {
    let is_odd = |word: &str| {
        let has_digit = word.contains(|letter: char| letter.is_ascii_digit());
        let is_address = word.contains("://") || word.contains('@') && word.contains('.');
        word.len() >= 6 && has_digit && word.contains(char::is_alphabetic) && !is_address && is_password(word)
    };
    let is_entry = |line: &&&str| line.split_whitespace().count() <= 6 && line.split([' ', '\t', ',', ';']).any(is_odd);
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    lines.iter().filter(is_entry).count() * 3 >= lines.len().max(1)
}
