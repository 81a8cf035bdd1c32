//! Settings that hold credentials, in any of the usual notations: env, INI, YAML, TOML, JSON and XML.

/// How the name of a setting ends that holds a password, without its separators and in lower case.
#[rustfmt::skip]
const PASSWORD_NAMES: [&str; 15] = [
    "password", "passwd", "pwd", "passphrase", "passwort", "kennwort", "motdepasse", "contraseña", "senha", "wachtwoord",
    "hasło", "lösenord", "пароль", "密码", "パスワード",
];
#[rustfmt::skip]
const KEY_NAMES: [&str; 13] = [
    "secret", "secretkey", "secretkeybase", "accesskey", "apikey", "privatekey", "encryptionkey", "clientkeydata",
    "accesstoken", "authtoken", "refreshtoken", "apitoken", "psk",
];
/// These names have other meanings too, so their values must look like keys.
const VAGUE_NAMES: [&str; 3] = ["token", "auth", "pass"];
/// What forms, schemas and inventories have in place of a value.
#[rustfmt::skip]
const PLACEHOLDERS: [&str; 20] = [
    "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "n/a", "string", "str", "text", "required",
    "optional", "enabled", "disabled", "hidden", "redacted", "changeme",
];
/// Among more settings than this for each secret, a file is data that happens to have one.
const SETTINGS_A_SECRET: usize = 60;

/// Whether a text is mostly settings, of which some give a password or a key.
pub(super) fn hold_credentials(text: &str, is_code: bool) -> bool {
    let start = text.trim_start();
    let settings = if start.starts_with('{') || start.starts_with('[') && start[1..].trim_start().starts_with('{') {
        in_json(text)
    } else if start.starts_with('<') {
        in_xml(text)
    } else {
        in_lines(text, is_code)
    };
    let secrets = settings.iter().filter(|(name, value)| is_secret(name, value)).count();
    secrets > 0 && secrets * SETTINGS_A_SECRET >= settings.len()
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

/// The elements that hold only text.
fn in_xml(text: &str) -> Vec<(&str, &str)> {
    let elements = text.split('<').filter(|element| !element.starts_with('/')).filter_map(|element| {
        let (tag, value) = element.split_once('>')?;
        Some((tag.split_whitespace().next()?, value.trim()))
    });
    elements.filter(|(_, value)| !value.is_empty()).collect()
}

/// The lines of the form `name = value` or `name: value`. There are none unless most lines are such.
fn in_lines(text: &str, is_code: bool) -> Vec<(&str, &str)> {
    let is_remark = |line: &str| line.len() < 4 || line.starts_with(['#', ';', '[']) || line.starts_with("//");
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !is_remark(line)));
    let settings = Vec::from_iter(lines.iter().filter_map(|line| setting(line, is_code)));
    if settings.len() * 2 > lines.len() { settings } else { Vec::new() }
}

fn setting(line: &str, is_code: bool) -> Option<(&str, &str)> {
    let (name, value) = line.trim_start_matches("export ").split_once(['=', ':'])?;
    let value = value.split(" #").next()?.trim().trim_end_matches([',', ';']);
    let quoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    // A program's `password = args.password` or `token: Token` gives no value. A shell's `TOKEN=abc` does.
    let is_expression = is_code && quoted.is_none() && (name.contains(char::is_lowercase) || name.ends_with(' '));
    let is_name = name.split_whitespace().count() <= 3 && !name.contains('(');
    is_name.then_some((name, if is_expression { "" } else { quoted.unwrap_or(value) }))
}

fn is_secret(name: &str, value: &str) -> bool {
    let bare = bare_name(name);
    let is_among = |names: &[&str]| names.iter().any(|known| bare.ends_with(known));
    let is_variable = name.contains('_') && !name.contains(char::is_lowercase);
    let is_key_like = value.len() >= 16 && value.contains(|letter: char| letter.is_ascii_digit());
    let is_named_so = is_among(&PASSWORD_NAMES)
        || is_among(&KEY_NAMES)
        || is_among(&VAGUE_NAMES) && (is_variable || is_key_like)
        || is_variable && bare.ends_with("key") && is_key_like;
    is_named_so && is_password(value) || has_password_in_address(value)
}

/// As `postgres://ada:hunter2@host/db` has.
fn has_password_in_address(value: &str) -> bool {
    let password = || value.split_once("://")?.1.split('/').next()?.rsplit_once('@')?.0.split_once(':');
    !value.contains(' ') && password().is_some_and(|(_, password)| is_password(password))
}

pub(super) fn bare_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a setting or a column of this name holds passwords.
pub(super) fn names_password(name: &str) -> bool {
    let bare = bare_name(name);
    PASSWORD_NAMES.iter().chain(&["secretaccesskey", "apikey"]).any(|known| bare.ends_with(known))
}

/// Whether a value could be a real one, as against words about one, a label, a blank or a reference to a variable.
pub(super) fn is_password(value: &str) -> bool {
    let lower = value.to_lowercase();
    let is_reference =
        value.starts_with(['<', '{', '[']) || ["${", "$(", "your"].iter().any(|it| lower.starts_with(it));
    let is_variable = value.strip_prefix('$').is_some_and(|name| !name.contains(char::is_lowercase));
    let is_blank = lower.chars().all(|letter| letter == 'x' || !letter.is_alphanumeric());
    let is_label = value.chars().all(char::is_alphabetic) && PASSWORD_NAMES.contains(&lower.as_str());
    value.chars().count() >= 4
        && !value.contains(char::is_whitespace)
        && !(is_reference || is_variable || is_blank || is_label || PLACEHOLDERS.contains(&lower.as_str()))
}
