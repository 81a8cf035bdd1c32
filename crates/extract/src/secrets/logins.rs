//! Lists of logins, as browsers and password managers export them and as people keep them.

use std::collections::HashSet;

use super::values::{bare_name, is_everyday, is_odd, is_password, names_password};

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
/// How the name of a column or a label ends that says whose a login is.
#[rustfmt::skip]
const ACCOUNT_NAMES: [&str; 14] = [
    "user", "username", "userid", "login", "loginname", "account", "email", "site", "benutzer", "benutzername", "konto",
    "utilisateur", "identifiant", "usuario",
];
/// The other labels of a login in a manager's export as text.
const RECORD_NAMES: [&str; 6] = ["name", "title", "application", "comment", "note", "notes"];
/// How a word of a file's name ends that makes a bare list of odd words a list of passwords.
#[rustfmt::skip]
const LIST_NAMES: [&str; 9] = [
    "passwords", "passwordlist", "passwd", "passwörter", "passwoerter", "passwortliste", "zugangsdaten", "contraseñas",
    "logins",
];
/// These do so only as the last words of a name. "Password policy" is about passwords.
const LIST_ENDINGS: [&str; 5] = ["password", "password list", "passwort", "mots de passe", "login credentials"];
const CODE_LIST_NAMES: [&str; 2] = ["recovery codes", "backup codes"];
/// A line of more words than this is a sentence.
const WORDS_OF_AN_ENTRY: usize = 6;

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
        password_column(&Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(str::trim))))).is_some()
    };
    let has_column = |delimiter: u8| first_line.split(char::from(delimiter)).any(names_password);
    start.starts_with("otpauth://") || b",;\t".iter().any(|&delimiter| has_column(delimiter) && is_separated(delimiter))
}

/// The column of passwords, if rows with tabs between their cells are a table of logins.
pub(super) fn column_in_table(text: &str) -> Option<usize> {
    let is_header = |row: &str| row.split('\t').any(names_password);
    let header = text.lines().take(TITLE_ROWS + 1).position(is_header)?;
    let rows = text.lines().skip(header).take(SAMPLE_ROWS).map(|row| Vec::from_iter(row.split('\t')));
    password_column(&Vec::from_iter(rows))
}

/// Whether a table has no header and passwords in this column, as a table of logins has on its next page.
pub(super) fn continues_table(text: &str, column: usize) -> bool {
    let has_password = |row: &str| row.split('\t').nth(column).is_some_and(is_odd);
    let rows = Vec::from_iter(text.lines().take(SAMPLE_ROWS));
    let with_password = rows.iter().filter(|row| has_password(row)).count();
    with_password * 2 > rows.len() + usize::from(!rows.first().is_some_and(|row| has_password(row)))
}

/// The column that the first row names as one of passwords, if the others have some there. A policy has sentences, a
/// review ratings, an audit dates and a census numbers.
fn password_column(rows: &[Vec<&str>]) -> Option<usize> {
    let (header, rows) = rows.split_first().filter(|(header, _)| header.len() > 1)?;
    let has_column = |endings: &[&str]| header.iter().any(|name| ends_with_any(name, endings));
    let is_exported = header.len() >= 3 && has_column(&ADDRESS_COLUMNS);
    let holds_passwords = |column: usize| {
        let values = Vec::from_iter(rows.iter().filter_map(|row| row.get(column)).filter(|value| !value.is_empty()));
        // Ratings repeat, in any language.
        let is_varied = HashSet::<&&&str>::from_iter(&values).len() * 2 > values.len();
        let words_count = !is_everyday(header[column]) && (is_exported || is_varied && has_column(&ACCOUNT_NAMES));
        // In an export, several words are a passphrase.
        let is_word = |value: &str| is_password(value) || is_exported && is_password(&value.replace(' ', "-"));
        values.iter().filter(|value| is_odd(value) || words_count && is_word(value)).count() * 2 > values.len()
    };
    let is_password_column = |name: &str| names_password(name) && name.split_whitespace().count() <= 3;
    (0..header.len()).find(|&column| is_password_column(header[column]) && holds_passwords(column))
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    let bare = bare_name(name);
    endings.iter().any(|ending| bare.ends_with(ending))
}

/// Whether a text is logins with a label on each line, such as `Login: ada` and `Password: hunter2`, and little else.
pub(super) fn is_labelled_list(text: &str) -> bool {
    let lines = Vec::from_iter(text.lines().filter(|line| line.contains(char::is_alphanumeric)));
    let fields = Vec::from_iter(lines.iter().filter_map(|line| line.split_once(':')));
    let is_of_login = |name: &str| {
        let others = [&ACCOUNT_NAMES[..], &ADDRESS_COLUMNS, &RECORD_NAMES];
        name.split_whitespace().count() <= 3
            && (names_password(name) || others.iter().any(|it| ends_with_any(name, it)))
    };
    let has_account = fields.iter().any(|(name, _)| ends_with_any(name, &ACCOUNT_NAMES));
    let has_password = fields.iter().any(|(name, value)| names_password(name) && is_password(value.trim()));
    has_account && has_password && fields.iter().filter(|(name, _)| is_of_login(name)).count() * 4 >= lines.len() * 3
}

/// Whether the words of a file's name, without its extension, announce a list of passwords.
pub(super) fn names_list(words: &[&str]) -> bool {
    let name = words.join(" ");
    // A teacher has credentials too, and a zoo a keeper. Keeper's export has a number before that word.
    matches!(name.as_str(), "credentials" | "keeper")
        || words.iter().any(|word| LIST_NAMES.iter().any(|known| word.ends_with(known)))
        || LIST_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || names_codes(words)
}

fn names_codes(words: &[&str]) -> bool {
    CODE_LIST_NAMES.iter().any(|known| words.join(" ").contains(known))
}

/// Whether a file is named as a list of passwords, and many of its lines are a few words with one among them.
pub(super) fn is_bare_list(name_words: &[&str], text: &str) -> bool {
    if !names_list(name_words) {
        return false;
    }
    let lists_codes = names_codes(name_words);
    // `ISO27001`, `INV-2024-001` and `2024-v3` are references.
    let is_secret = |word: &str| is_odd(word) && (lists_codes || word.contains(char::is_lowercase));
    let is_short = |line: &str| line.split_whitespace().count() <= WORDS_OF_AN_ENTRY;
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    let entries =
        lines.iter().filter(|line| is_short(line) && line.split([' ', '\t', ',', ';']).any(is_secret)).count();
    let sentences = lines.iter().filter(|line| !is_short(line)).count();
    entries * 3 >= lines.len() && entries > sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_about_passwords_holds_none() {
        for table in [
            "District,Population,PWD\nNorth,120000,3400\nSouth,98000,2900",
            "System,User,Last changed password\nPayroll,Ada,2024-01-03\nMail,Bob,2023-11-09",
            "Service,Account,Password\nMail,ada,strong\nBank,bob,weak",
            "Dienst,Account,Wachtwoord\na,ada,sterk\nb,bob,zwak\nc,cy,zwak\nd,di,sterk",
            "Service,Password\nMail,rotated\nBank,stale",
        ] {
            assert!(!is_export(table) && column_in_table(&table.replace(',', "\t")).is_none(), "{table}");
        }
        assert_eq!(column_in_table("Logins\nService\tPwd\nMail\tHush1234"), Some(1));
        assert_eq!(column_in_table("Service\tUser\tPassword\nMail\tada\thush\nBank\tada\t4829"), Some(2));
    }

    #[test]
    fn a_table_with_a_header_of_its_own_continues_none() {
        assert!(continues_table("Mail\tHush1234\nShop\tHush5678\nGym\tswim", 1));
        assert!(!continues_table("Item\tCost\nCrane\t400", 1));
        assert!(!continues_table("Item\tModel\nCrane\tLtm1030", 1));
    }

    #[test]
    fn a_name_announces_a_list_by_whole_words() {
        for name in ["passwords", "bankpasswörter", "old logins work", "wifi password", "github recovery codes"] {
            assert!(names_list(&Vec::from_iter(name.split(' '))), "{name}");
        }
        for name in ["bookkeeper", "zookeeper rota", "teaching credentials", "password policy"] {
            assert!(!names_list(&Vec::from_iter(name.split(' '))), "{name}");
        }
    }

    #[test]
    fn references_are_no_list_of_passwords() {
        assert!(!is_bare_list(&["passwords"], "Version: 2024-v3\nStandard: ISO27001\nSee NIST SP800-63B"));
        assert!(is_bare_list(&["passwords"], "Bank\nada\nHush1234"));
        assert!(is_bare_list(&["backup", "codes"], "A1B2C-3D4E5\nF6G7H-8J9K0"));
    }

    #[test]
    fn notes_with_one_login_are_no_list() {
        assert!(is_labelled_list("Websites\n\nWebsite name: Bank\nLogin: ada\nPassword: Hush\nComment:\n---"));
        assert!(!is_labelled_list("Topic: Budget\nUser: ada\nPassword: Hush\nDecision: buy the crane"));
    }
}
