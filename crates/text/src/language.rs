//! A document's language, and the stems of its words.

use std::collections::BTreeSet;

use rust_stemmers::{Algorithm, Stemmer};
use whatlang::{Detector, Lang, Script};

use crate::folding::unaccented;
use crate::stop_words::{StopWords, is_common_in_english, is_foreign_stop_word, is_stop_word, stop_words_of};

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

/// The endings of verbs that a stemmer leaves on: it takes "kosten" to "kost", but not "kostet".
const VERB_ENDINGS: [(&str, &str); 2] =
    [("deu", "e st est t et en te ete ten eten test tet end"), ("nld", "t en te ten de den d end")];
const SHORTEST_ROOT: usize = 3;

/// A note with a word of this many letters may hold a compound. Where no stop word speaks for another language than
/// English, it takes the second number.
const LONG_WORD: usize = 10;
const VERY_LONG_WORD: usize = 14;
/// How sure the trigrams must be that a note is not English, from 0 to 1.
const SURE_ENOUGH: f64 = 0.15;

pub struct Language {
    /// The code of its stemmer.
    code: &'static str,
    stemmer: Stemmer,
    pub(crate) has_compounds: bool,
    stop_words: Option<&'static StopWords>,
}

impl Language {
    /// A language with no stemmer gets the English one, for the English words among its own.
    pub fn of(code: &str) -> Self {
        let (stemmed_as, algorithm) = STEMMERS.into_iter().find(|(known, _)| *known == code).unwrap_or(STEMMERS[0]);
        Self {
            code: stemmed_as,
            stemmer: Stemmer::create(algorithm),
            has_compounds: COMPOUNDING.contains(&code),
            stop_words: stop_words_of(code),
        }
    }

    /// Whether a word in lower case is one of its own stop words. English has none: see [`is_stop_word`].
    pub fn has_stop_word(&self, spelling: &str) -> bool {
        self.stop_words.is_some_and(|words| words.contains(spelling))
    }

    /// The code of the language that `sample` is in.
    pub fn detect(sample: &str) -> &'static str {
        let words = || sample.split_whitespace().take(400);
        let english = words().filter(|word| word.len() > 2 && is_only_english(word)).count();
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
        let guess = is_foreign.then(|| others.detect_lang(sample)).flatten();
        let compounding = || language_of_compound(sample);
        guess
            .filter(|guess| COMPOUNDING.contains(&guess.code()))
            .or_else(compounding)
            .or(guess)
            .map_or(ENGLISH, |guess| guess.code())
    }

    /// The keys of the stems that a word's other forms have, if it is a verb whose endings the stemmer leaves on.
    pub fn verb_keys(&self, word: &str) -> BTreeSet<String> {
        let endings = VERB_ENDINGS.iter().filter(|(code, _)| *code == self.code).flat_map(|(_, all)| all.split(' '));
        // A past participle starts with "ge".
        let words = [word].into_iter().chain(word.strip_prefix("ge"));
        let roots = words.flat_map(|word| endings.clone().filter_map(move |ending| word.strip_suffix(ending)));
        let forms = roots
            .filter(|root| root.len() >= SHORTEST_ROOT)
            .flat_map(|root| endings.clone().map(move |ending| [root, ending].concat()));
        forms.map(|form| self.stem_key(&form)).collect()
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

/// "was" and "had" are Dutch as well.
fn is_only_english(word: &str) -> bool {
    is_stop_word(word) && !is_foreign_stop_word(word)
}

/// The language of a note that seems to hold a compound. Taken for English, it would not be found by the parts.
fn language_of_compound(note: &str) -> Option<Lang> {
    let lower = note.to_lowercase();
    let words = Vec::from_iter(lower.split(|letter: char| !letter.is_alphabetic()));
    let stop_words = |code: &str| {
        let own = stop_words_of(code)?;
        Some(words.iter().filter(|word| own.contains(*word) && !is_common_in_english(word)).count())
    };
    let codes = STEMMERS.into_iter().map(|(code, _)| code);
    let most = codes.clone().filter_map(stop_words).max()?;
    let english = words.iter().filter(|word| word.len() > 1 && is_only_english(word)).count();
    let longest = words.iter().map(|word| word.chars().count()).max()?;
    if english > 0 && english >= most || longest < if most > 0 { LONG_WORD } else { VERY_LONG_WORD } {
        return None;
    }
    let likely = codes.filter(|code| stop_words(code) == Some(most)).filter_map(Lang::from_code);
    let best = Detector::with_allowlist(likely.collect()).detect_lang(note)?;
    let guess = Detector::with_allowlist(vec![best, Lang::Eng]).detect(note)?;
    (guess.lang() == best && guess.confidence() >= SURE_ENOUGH && COMPOUNDING.contains(&best.code())).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_note_is_english_only_if_nothing_says_otherwise() {
        for note in [
            "Husk at betale din indboforsikring til tiden og ring.",
            "Het huurcontract is voor een jaar.",
            "De huurovereenkomst was getekend.",
            "Inboedelverzekering opzeggen",
        ] {
            assert!(Language::of(Language::detect(note)).has_compounds, "{note}");
        }
        for note in [
            "Smith et al. 2019",
            "Los Angeles flight, Monday",
            "van rental receipt",
            "Weatherproofing the van door",
            "Jacksonville under darkness",
            "Attestation de domicile",
            "Electroencephalography results",
        ] {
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
