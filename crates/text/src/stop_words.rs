//! The small words that tell nothing about a topic. They stay in the word index, so phrases with them are found.
//!
//! The English ones are stop words in any text. Those of another language are so only in its own documents, because
//! "war" and "die" are words in English.

use std::collections::HashSet;
use std::sync::LazyLock;

/// In alphabetical order. The usual lists also have "before", "against" and "own", which people search for.
const ENGLISH: &str = "\
    a about am an and any are as at be been being but by can could did do does for from get got had has have he her \
    his how i if in into is it its me my no not of on or our out s she should so such t than that the their them \
    then there these they this those to was we were what when where which who whom whose why will with would you \
    your";

/// Snowball's list for a language, as NLTK has it, with our changes.
struct List {
    /// In ISO 639-3, and in ISO 639-1.
    codes: (&'static str, &'static str),
    /// Mostly question words, which queries have more often than texts do.
    added: &'static str,
    /// Words that are also common nouns.
    removed: &'static str,
}

const LISTS: [List; 13] = [
    List { codes: ("dan", "da"), added: "hvem hvilke hvilken hvordan hvorfor hvornår kan", removed: "have" },
    List {
        codes: ("deu", "de"),
        added: "beim wann warum wem wen wer weshalb wieso woher wohin wurde wurden",
        removed: "waren weg würde",
    },
    List { codes: ("fin", "fi"), added: "miten milloin", removed: "" },
    List {
        codes: ("fra", "fr"),
        added: "cet cette combien comment où pourquoi quand quel quelle quelles quels quoi",
        removed: "avions été étés sommes",
    },
    List { codes: ("hun", "hu"), added: "hol", removed: "cikk cikkek cikkeket" },
    List { codes: ("ita", "it"), added: "qual quali quando", removed: "faccia facciate" },
    List { codes: ("nld", "nl"), added: "hoeveel waar waarom wanneer we welk welke", removed: "meer wezen" },
    List { codes: ("nob", "no"), added: "", removed: "vår" },
    List { codes: ("por", "pt"), added: "onde porque quais quanto quantos", removed: "" },
    List { codes: ("rus", "ru"), added: "почему сколько это", removed: "" },
    List {
        codes: ("spa", "es"),
        added: "cómo cuál cuáles cuándo cuánto cuántos dónde quién",
        removed: "estado estados sentido sentidos",
    },
    List { codes: ("swe", "sv"), added: "ska", removed: "vår" },
    List { codes: ("tur", "tr"), added: "bir hangi", removed: "" },
];

pub type StopWords = HashSet<&'static str>;

static BY_LANGUAGE: LazyLock<Vec<(&str, StopWords)>> = LazyLock::new(|| {
    let words = |list: &List| {
        let listed = stop_words::lookup(list.codes.1).unwrap_or_default().iter().copied();
        let kept = listed.filter(|word| !list.removed.split(' ').any(|removed| removed == *word));
        kept.chain(list.added.split_whitespace()).collect()
    };
    LISTS.iter().map(|list| (list.codes.0, words(list))).collect()
});

/// Whether a folded word is an English stop word.
pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| ENGLISH.split(' ').collect());
    word.len() <= 6 && WORDS.binary_search(&word).is_ok()
}

/// Whether it is on NLTK's longer English list, as "over" and "under" are.
pub fn is_common_in_english(word: &str) -> bool {
    stop_words::lookup("en").is_some_and(|words| words.contains(&word))
}

/// Those of a language other than English, in lower case and with their accents.
pub fn stop_words_of(code: &str) -> Option<&'static StopWords> {
    BY_LANGUAGE.iter().find(|(known, _)| *known == code).map(|(_, words)| words)
}

/// Whether any language other than English has this stop word.
pub fn is_foreign_stop_word(spelling: &str) -> bool {
    BY_LANGUAGE.iter().any(|(_, words)| words.contains(spelling))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stop_word_is_known_as_one() {
        assert!(ENGLISH.split(' ').all(is_stop_word) && !is_stop_word("lease"));
    }

    #[test]
    fn each_change_changes_its_list() {
        for List { codes, added, removed } in LISTS {
            let listed = stop_words::get(codes.1);
            assert_eq!(added.split_whitespace().find(|word| listed.contains(word)), None, "{codes:?}");
            assert_eq!(removed.split_whitespace().find(|word| !listed.contains(word)), None, "{codes:?}");
        }
    }
}
