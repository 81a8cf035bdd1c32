//! A document's language, and the stems of its words.

use rust_stemmers::{Algorithm, Stemmer};
use whatlang::{Detector, Lang, Script};

use crate::folding::unaccented;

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

/// The languages that write a compound as one word.
const COMPOUNDING: [&str; 8] = ["afr", "dan", "deu", "est", "fin", "nld", "nob", "swe"];

/// Endings whose accents a stemmer goes by, and that people type without them.
const ACCENTED_ENDINGS: [(&str, &str); 4] = [
    ("fra", "é és ée ées èrent ière ières ité ités"),
    ("ita", "ità erà irà erò irò"),
    ("por", "ção ções ável ível ência ências ância ária ário"),
    ("spa", "ación ución ía ían ías ió ará erá irá arán erán irán"),
];

/// Small words that English does not have. A text with a few of them is not English, however short it is.
const FOREIGN_WORDS: &str = "\
    och att är inte för ett på og er ikke til det af av har der und ist nicht für das ein eine mit den het een van \
    voor niet zijn wordt le les des est une et pour dans que el los las una para con por não uma che di della sono \
    ja ei että ve bir için çok ile";

/// English words that tell nothing about a topic. They stay in the index of words, so phrases with them are found.
const STOP_WORDS: &str = "\
    a about am an and any are as at be been being but by can could did do does for from get got had has have he her \
    his how i if in into is it its me my no not of on or our out s she should so such t than that the their them \
    then there these they this those to was we were what when where which who whom whose why will with would you \
    your";

pub fn is_stop_word(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| STOP_WORDS.split(' ').collect());
    word.len() <= 6 && WORDS.binary_search(&word).is_ok()
}

pub struct Language {
    /// The code of its stemmer.
    code: &'static str,
    stemmer: Stemmer,
    pub(crate) has_compounds: bool,
}

impl Language {
    /// A language with no stemmer gets the English one, for the English words among its own.
    pub fn of(code: &str) -> Self {
        let (stemmed_as, algorithm) = STEMMERS.into_iter().find(|(known, _)| *known == code).unwrap_or(STEMMERS[0]);
        Self { code: stemmed_as, stemmer: Stemmer::create(algorithm), has_compounds: COMPOUNDING.contains(&code) }
    }

    /// The code of the language that `sample` is in.
    pub fn detect(sample: &str) -> &'static str {
        let words = || sample.split_whitespace().take(400);
        let english = words().filter(|word| word.len() > 2 && is_stop_word(word)).count();
        // One word in five of English prose is a stop word. Counting them is far quicker than the general method.
        if english * 8 > words().count() {
            return ENGLISH;
        }
        if let Some(guess) =
            whatlang::detect(sample).filter(|guess| guess.is_reliable() || guess.script() != Script::Latin)
        {
            return guess.lang().code();
        }
        // A note is too short to tell Danish from Norwegian, and either serves it better than English does.
        let foreign =
            FOREIGN_WORDS.split(' ').filter(|known| words().any(|word| word.to_lowercase() == *known)).count();
        let others =
            Detector::with_allowlist(STEMMERS[1..].iter().filter_map(|(code, _)| Lang::from_code(*code)).collect());
        let is_foreign = foreign >= 2 && foreign > english && foreign * 16 > words().count();
        is_foreign.then(|| others.detect_lang(sample)).flatten().map_or(ENGLISH, |language| language.code())
    }

    pub(crate) fn stem(&self, word: &str) -> String {
        self.stemmer.stem(word).into_owned()
    }

    /// The stem of a word, and the one that it has when typed without accents, if that is another. Neither has accents.
    pub(crate) fn stems(&self, spelling: &str) -> impl Iterator<Item = String> {
        let (full, bare) = match spelling.is_ascii() {
            true => (self.stem(spelling), None),
            false => (unaccented(&self.stem(spelling)), Some(self.stem(&unaccented(spelling)))),
        };
        bare.filter(|bare| *bare != full).into_iter().chain([full])
    }

    /// The stems of a word of a query, which may lack the accents of its ending.
    pub(crate) fn stems_of_typed(&self, spelling: &str) -> impl Iterator<Item = String> {
        let endings =
            ACCENTED_ENDINGS.iter().filter(|(code, _)| *code == self.code).flat_map(|(_, all)| all.split(' '));
        let accented =
            endings.filter_map(|ending| Some([spelling.strip_suffix(&unaccented(ending))?, ending].concat()));
        self.stems(spelling).chain(accented.map(|word| unaccented(&self.stem(&word))))
    }

    pub(crate) fn key(&self, stem: &str) -> String {
        [self.code, "~", stem].concat()
    }

    pub fn stem_key(&self, word: &str) -> String {
        self.key(&self.stem(word))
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
    fn a_short_note_is_english_only_if_nothing_says_otherwise() {
        for note in ["Husk at betale din indboforsikring til tiden og ring.", "Het huurcontract is voor een jaar."] {
            assert!(Language::of(Language::detect(note)).has_compounds, "{note}");
        }
        for note in ["Smith et al. 2019", "Los Angeles flight, Monday", "van rental receipt"] {
            assert_eq!(Language::detect(note), ENGLISH, "{note}");
        }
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
