//! Writing systems, and Tesseract's languages for each.

use serde::{Deserialize, Serialize};

/// Those that Tesseract can tell apart. Libraries store them, so no name here may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
pub enum Script {
    Latin,
    Arabic,
    Bengali,
    /// Tesseract often takes one of the three for another.
    #[strum(to_string = "Chinese, Japanese or Korean")]
    #[strum(serialize = "Han", serialize = "Japanese", serialize = "Katakana", serialize = "Hiragana")]
    #[strum(serialize = "Korean", serialize = "Hangul")]
    Cjk,
    Cyrillic,
    Devanagari,
    Greek,
    Hebrew,
    Kannada,
    Malayalam,
    Tamil,
    Telugu,
    Thai,
}

/// The most used language of each comes first. Any language that is not here is taken to be in Latin letters.
#[rustfmt::skip]
const LANGUAGES: &[(Script, &[&str])] = &[
    (Script::Arabic, &["ara", "fas", "urd", "pus", "snd", "uig"]),
    (Script::Bengali, &["ben", "asm"]),
    (Script::Cjk, &["chi_sim", "chi_tra", "jpn", "kor", "Han", "Japanese"]),
    (Script::Cyrillic, &["rus", "ukr", "bul", "bel", "srp", "mkd", "kaz", "kir", "mon", "tgk", "tat"]),
    (Script::Devanagari, &["hin", "mar", "nep", "san"]),
    (Script::Greek, &["ell", "grc"]),
    (Script::Hebrew, &["heb", "yid"]),
    (Script::Kannada, &["kan"]),
    (Script::Malayalam, &["mal"]),
    (Script::Tamil, &["tam"]),
    (Script::Telugu, &["tel"]),
    (Script::Thai, &["tha"]),
];

impl Script {
    /// `language` is Tesseract's name, such as `rus`, `jpn_vert` or `script/Greek`.
    pub(super) fn of_language(language: &str) -> Self {
        let name = language.rsplit(['/', '\\']).next().unwrap_or(language);
        let listed = LANGUAGES.iter().find(|(_, languages)| languages.iter().any(|code| name.starts_with(code)));
        listed.map(|(script, _)| *script).or_else(|| name.parse().ok()).unwrap_or(Self::Latin)
    }

    /// The packages of Debian and Ubuntu to suggest.
    pub(crate) fn packages(self) -> String {
        let languages = LANGUAGES.iter().find(|(script, _)| *script == self).map_or(&["eng"][..], |(_, all)| all);
        let count = if self == Self::Cjk { 4 } else { 1 };
        let package = |language: &&str| format!("tesseract-ocr-{}", language.replace('_', "-"));
        Vec::from_iter(languages.iter().take(count).map(package)).join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_has_its_script() {
        let scripts = ["deu", "ukr", "jpn_vert", "script/Greek", "script/HanS"].map(Script::of_language);
        assert_eq!(scripts, [Script::Latin, Script::Cyrillic, Script::Cjk, Script::Greek, Script::Cjk]);
    }
}
