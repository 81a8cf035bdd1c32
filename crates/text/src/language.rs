//! A document's language, and the stems of its words.

use rust_stemmers::{Algorithm, Stemmer};

/// Also assumed of a text in Latin letters that is too short to tell.
pub const ENGLISH: &str = "eng";

/// By their codes in ISO 639-3.
const STEMMERS: [(&str, Algorithm); 18] = [
    (ENGLISH, Algorithm::English),
    ("ara", Algorithm::Arabic),
    ("dan", Algorithm::Danish),
    ("deu", Algorithm::German),
    ("ell", Algorithm::Greek),
    ("fin", Algorithm::Finnish),
    ("fra", Algorithm::French),
    ("hun", Algorithm::Hungarian),
    ("ita", Algorithm::Italian),
    ("nld", Algorithm::Dutch),
    ("nob", Algorithm::Norwegian),
    ("por", Algorithm::Portuguese),
    ("ron", Algorithm::Romanian),
    ("rus", Algorithm::Russian),
    ("spa", Algorithm::Spanish),
    ("swe", Algorithm::Swedish),
    ("tam", Algorithm::Tamil),
    ("tur", Algorithm::Turkish),
];

/// English words that tell nothing about a topic. They stay in the index of words, so phrases with them are found.
const STOP_WORDS: &str = "a about am an and any are as at be been being but by can could did do does for from get got had has have he her his how i \
    if in into is it its me my no not of on or our out s she should so such t than that the their them then there these \
    they this those to was we were what when where which who whom whose why will with would you your";

pub fn is_stop_word(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| STOP_WORDS.split(' ').collect());
    word.len() <= 6 && WORDS.binary_search(&word).is_ok()
}

pub struct Language {
    /// The code of its stemmer.
    stems: &'static str,
    stemmer: Stemmer,
}

impl Language {
    /// A language with no stemmer gets the English one, for the English words among its own.
    pub fn of(code: &str) -> Self {
        let (stems, algorithm) = STEMMERS.into_iter().find(|(known, _)| *known == code).unwrap_or(STEMMERS[0]);
        Self { stems, stemmer: Stemmer::create(algorithm) }
    }

    /// The code of the language that `sample` is in.
    pub fn detect(sample: &str) -> &'static str {
        let words = || sample.split_whitespace().take(400);
        // One word in five of English prose is a stop word. Counting them is far quicker than the general method.
        if words().filter(|word| word.len() > 2 && is_stop_word(word)).count() * 8 > words().count() {
            return ENGLISH;
        }
        let guess =
            whatlang::detect(sample).filter(|guess| guess.is_reliable() || guess.script() != whatlang::Script::Latin);
        guess.map_or(ENGLISH, |guess| guess.lang().code())
    }

    pub fn stem_key(&self, word: &str) -> String {
        [self.stems, "~", &self.stemmer.stem(word)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stop_word_is_known_as_one() {
        assert!(STOP_WORDS.split(' ').all(is_stop_word) && !is_stop_word("lease"));
    }

    #[test]
    fn words_are_stemmed_in_the_language_of_their_text() {
        let german =
            Language::detect("Der Mieter kann den Vertrag mit einer Frist von drei Monaten schriftlich kündigen.");
        assert_eq!(
            (german, Language::detect("Zorblax couplings"), Language::detect("合約已經簽署")),
            ("deu", ENGLISH, "cmn")
        );
        assert_eq!(Language::of(german).stem_key("hausern"), Language::of(german).stem_key("haus"));
        assert_eq!(Language::of(ENGLISH).stem_key("leases"), Language::of(ENGLISH).stem_key("leasing"));
    }
}
