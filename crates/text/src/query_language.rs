//! The language of a query, where its few words tell.

use whatlang::{Detector, Lang, Script};

use crate::ENGLISH;

/// Words that nearly every English question has one of, and no other language in Latin letters.
const ENGLISH_ONLY: [&str; 16] = [
    "and", "are", "did", "does", "from", "how", "that", "the", "were", "what", "when", "where", "which", "who", "why",
    "with",
];
/// With fewer words, a guess among the library's own languages is no better than chance.
const FEWEST_WORDS: usize = 4;

/// Its code in ISO 639-3. `likely` are the languages of the library.
pub fn language_of_query<'a>(text: &str, likely: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let words = || text.split_whitespace();
    let guess = whatlang::detect(text)?;
    if guess.script() != Script::Latin {
        return Some(guess.lang().code());
    }
    if words().any(|word| ENGLISH_ONLY.contains(&word.to_lowercase().as_str())) {
        return Some(ENGLISH);
    }
    let narrowed =
        || Detector::with_allowlist(likely.chain([ENGLISH]).filter_map(Lang::from_code).collect()).detect(text);
    // With one language to choose from, any guess is sure of itself.
    let among_likely = narrowed().filter(|among| among.is_reliable() && among.lang() != Lang::Eng);
    let sure = Some(guess).filter(|guess| guess.is_reliable()).or(among_likely);
    sure.filter(|_| words().count() >= FEWEST_WORDS).map(|guess| guess.lang().code())
}

/// In English, for a message.
pub fn language_name(code: &str) -> &'static str {
    Lang::from_code(code).map_or("another language", Lang::eng_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_tells_its_language_and_a_few_terms_do_not() {
        let of = |text| language_of_query(text, ["deu", "eng"].into_iter());
        assert_eq!(of("when was the boiler serviced"), Some(ENGLISH));
        assert_eq!(of("Wann wurde die Heizung zuletzt gewartet?"), Some("deu"));
        assert_eq!(of("图书馆还书"), Some("cmn"));
        assert_eq!([of("Okafor invoice"), of("ADR-0054"), of("aeroelastic panel flutter models")], [None; 3]);
    }
}
