//! Files from which programs take credentials: env, INI, YAML, TOML, JSON and XML, and those of single tools.

use super::inline::in_address;
use super::values::{is_key_like, is_password, is_secret, is_token, is_variable};

/// Among more settings than this for each secret, a file is data that happens to have one.
const SETTINGS_A_SECRET: usize = 60;
const NETRC_KEYWORDS: [&str; 5] = ["machine", "login", "password", "account", "port"];
const POSTGRES_PORTS: [&str; 4] = ["*", "5432", "5433", "6432"];
/// How a word of a file's name ends that makes its one long word a token.
const TOKEN_NAMES: [&str; 4] = ["token", "key", "secret", "password"];

/// Whom a text is written for, as far as its extension tells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    /// For people, who write `Name: value` too.
    Notes,
    Data,
    Code,
}

/// Whether a text is mostly settings, of which some give a password or a key.
pub(super) fn hold_credentials(text: &str, notation: Notation) -> bool {
    let start = text.trim_start();
    let settings = if start.starts_with('{') || start.starts_with('[') && start[1..].trim_start().starts_with('{') {
        in_json(text)
    } else if start.starts_with('<') && notation != Notation::Code {
        in_xml(text)
    } else {
        in_lines(text, notation)
    };
    let secrets = settings.iter().filter(|(name, value)| is_secret(name, value) || has_login(value)).count();
    secrets > 0 && secrets * SETTINGS_A_SECRET >= settings.len()
}

/// Whether a text is only a token, or the logins that git, curl or PostgreSQL keep.
pub(super) fn is_of_a_tool(name_words: &[&str], text: &str) -> bool {
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')));
    let is_named_so = name_words.iter().any(|word| TOKEN_NAMES.iter().any(|known| word.ends_with(known)));
    let is_entry = |line: &&str| {
        let is_one_word = !line.contains(char::is_whitespace);
        let is_named_token = is_named_so && lines.len() == 1 && line.is_ascii() && is_key_like(line);
        is_one_word && (is_token(line) || is_named_token || is_address_with_login(line) || is_pgpass(line))
    };
    !lines.is_empty() && (lines.iter().all(is_entry) || is_netrc(&lines))
}

/// `host:port:database:user:password`
fn is_pgpass(line: &str) -> bool {
    let fields = Vec::from_iter(line.splitn(5, ':'));
    matches!(fields[..], [_, port, _, _, password] if POSTGRES_PORTS.contains(&port) && is_password(password))
}

/// `machine example.org login ada password hunter2`, on any number of lines.
fn is_netrc(lines: &[&str]) -> bool {
    let words = lines.iter().flat_map(|line| line.split_whitespace()).filter(|word| *word != "default");
    let mut keywords = words.step_by(2);
    keywords.clone().all(|word| NETRC_KEYWORDS.contains(&word)) && keywords.any(|word| word == "password")
}

fn is_address_with_login(value: &str) -> bool {
    !value.contains(' ') && value.find("://").is_some_and(|sign| in_address(value, sign).is_some())
}

/// Whether a value is an address or a connection string with a password, as `Server=db;Password=hunter2` is.
fn has_login(value: &str) -> bool {
    let mut members = value.split(';').filter_map(|member| member.split_once('='));
    is_address_with_login(value) || value.contains(';') && members.any(|(name, value)| is_secret(name, value.trim()))
}

/// The members whose values are strings. It does not parse, since the text may be cut off.
fn in_json(text: &str) -> Vec<(&str, &str)> {
    let mut escaped = false;
    let is_quote = |letter: char| {
        let is_quote = letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        is_quote
    };
    let pieces = Vec::from_iter(text.split(is_quote).skip(1));
    let members = pieces.windows(3).step_by(2).filter(|member| member[1].trim() == ":");
    members.map(|member| (member[0], member[2])).collect()
}

/// The attributes, and the elements that hold only text.
fn in_xml(text: &str) -> Vec<(&str, &str)> {
    let mut settings = Vec::new();
    for (tag, content) in text.split('<').filter(|tag| !tag.starts_with('/')).filter_map(|tag| tag.split_once('>')) {
        settings.extend(tag.split_whitespace().next().map(|name| (name, content.trim())));
        let pieces = Vec::from_iter(tag.split('"'));
        for (index, piece) in pieces.iter().enumerate().skip(1).step_by(2) {
            // In `<add key="ApiKey" value="…"/>`, the attribute before gives the name.
            let is_named_before = index >= 3 && pieces[index - 1].trim() == "value=";
            settings.push((pieces[index - if is_named_before { 2 } else { 1 }], *piece));
        }
    }
    settings.retain(|(_, value)| !value.is_empty());
    settings
}

/// The lines that are settings. There are none unless most lines are such, and in notes all.
fn in_lines(text: &str, notation: Notation) -> Vec<(&str, &str)> {
    let is_remark = |line: &str| {
        let is_comment = notation == Notation::Code && ["/*", "*", "<?"].iter().any(|start| line.starts_with(start));
        line.len() < 4 || line.starts_with(['#', ';', '[']) || line.starts_with("//") || is_comment
    };
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !is_remark(line)));
    let settings = Vec::from_iter(lines.iter().filter_map(|line| setting(line, notation)));
    let needed = if notation == Notation::Notes { lines.len() } else { lines.len() / 2 + 1 };
    if settings.len() >= needed { settings } else { Vec::new() }
}

/// A line of the form `name = value`, `name: value` or PHP's `define('NAME', 'value');`.
fn setting(line: &str, notation: Notation) -> Option<(&str, &str)> {
    let line = line.trim_start_matches("export ").trim_start_matches("- ");
    let (name, value) = match line.strip_prefix("define(") {
        Some(arguments) => arguments.rsplit_once(')')?.0.split_once(',')?,
        None => line.split_once(['=', ':'])?,
    };
    let value = value.split(" #").next()?.trim().trim_end_matches([',', ';']);
    let quoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    // A program's `password = args.password` or `token: Token` gives no value. A shell's `TOKEN=abc` does.
    let is_expression =
        notation == Notation::Code && quoted.is_none() && (name.contains(char::is_lowercase) || name.ends_with(' '));
    // People write `Wifi password: …` and `Ada: …`, and programs `password: …`.
    let is_identifier = !name.contains(' ') && (name.starts_with(char::is_lowercase) || is_variable(name));
    let is_label = line[name.len()..].starts_with(':') && (notation == Notation::Notes || !is_identifier);
    let is_name = name.split_whitespace().count() <= 3 && !name.contains('(');
    (is_name && !is_label && !is_expression).then_some((name, quoted.unwrap_or(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_with_labels_are_no_settings_whatever_their_extension() {
        for text in [
            "Recipe: Soup\nServes: 4\nTime: 30 minutes\nThe secret: nutmeg",
            "ls: list files\ncd: change folder\npwd: /home/ada",
            "Ada: How did you do it?\nBob: Slowly.\nThe secret: patience",
            "Topic: Budget\nMeeting ID: 123 456\nPassword: 482913\nDecision: buy the crane",
            "Address: 3 Quay Lane\nBins: Tuesday\nWifi password: hush22x",
        ] {
            assert!(!hold_credentials(text, Notation::Notes) && !hold_credentials(text, Notation::Data), "{text}");
        }
    }

    #[test]
    fn a_guide_or_a_program_with_one_password_is_no_file_of_credentials() {
        assert!(!hold_credentials("Set these first.\nDB_HOST=db\nDB_USER=ada\nDB_PASSWORD=hush", Notation::Notes));
        assert!(!hold_credentials("password = 'hush'\nrows = load(password)\nmean = rows.mean()", Notation::Code));
    }

    #[test]
    fn connection_strings_and_constants_are_settings() {
        for (text, notation) in [
            (r#"{"ConnectionStrings":{"Db":"Server=x;User Id=ada;Password=Hush;"}}"#, Notation::Data),
            (r#"<a><add name="db" connectionString="Server=x;Pwd=Hush1234" /></a>"#, Notation::Data),
            (r#"<a><add key="ApiKey" value="Hush" /></a>"#, Notation::Data),
            (
                "<?php\n/**\n * The base\n */\ndefine( 'DB_NAME', 'wp' );\ndefine( 'DB_PASSWORD', 'Hush' );",
                Notation::Code,
            ),
        ] {
            assert!(hold_credentials(text, notation), "{text}");
        }
    }

    #[test]
    fn a_tools_file_is_known_by_its_content() {
        for (name, text) in [
            ("a", "https://ada:Hush@example.org\n"),
            ("a", "machine example.org\n  login ada\n  password Hush\ndefault login a password b"),
            ("a", "# Work\ndb.example:5432:app:ada:Hush\n"),
            ("a", "ghp_HushMadeUp0123456789abc\n"),
            ("token", "0123456789abcdef0123\n"),
        ] {
            assert!(is_of_a_tool(&[name], text), "{text}");
        }
        for (name, text) in [
            ("checksum", "0123456789abcdef0123\n"),
            ("token", "https://example.org/tokens/2024"),
            ("a", "chr1:12345:A:T:rs1234"),
            ("a", "machine learning needs no password at all"),
        ] {
            assert!(!is_of_a_tool(&[name], text), "{text}");
        }
    }
}
