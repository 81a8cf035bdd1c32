//! Recognises text that should be found by its words, but that says little itself.

use crate::cutting::ends_sentence;

/// A list of references, or a table of contents or index. `heading` is the one that it stands under.
pub fn is_aside(text: &str, heading: Option<&str>) -> bool {
    let heading = heading.unwrap_or_default().trim_matches(|letter: char| !letter.is_alphabetic()).to_lowercase();
    let words = text.split_whitespace().count().max(1);
    let is_year = |run: &&str| run.len() == 4 && ("1800"..="2099").contains(run);
    let years = text.split(|letter: char| !letter.is_ascii_digit()).filter(is_year).count();
    match heading.as_str() {
        "references"
        | "bibliography"
        | "works cited"
        | "literature cited"
        | "literatur"
        | "literaturverzeichnis"
        | "références"
        | "bibliographie"
        | "referencias"
        | "bibliografía"
        | "литература"
        | "参考文献" => years * 80 >= words || words < 25,
        "contents"
        | "table of contents"
        | "index"
        | "inhalt"
        | "inhaltsverzeichnis"
        | "table des matières"
        | "índice"
        | "目次"
        | "目录" => {
            text.split_whitespace().filter(|word| word.starts_with(|letter: char| letter.is_ascii_digit())).count() * 8
                >= words
        }
        // With no heading to go by, only a run of entries is sure: a year and initials for every few words.
        _ => {
            let is_initial = |word: &&str| {
                word.len() <= 6 && word.starts_with(char::is_uppercase) && word.chars().nth(1) == Some('.')
            };
            let initials = text.split_whitespace().filter(is_initial).count();
            years >= 2 && years * 40 >= words && initials * 10 >= words
                || text.contains(". . . . .")
                || text.contains("........")
        }
    }
}

/// A paper's title with its authors, for the first passage of its first page. It ranks the paper, as people search for
/// titles and names, but makes a poor passage to show.
pub fn is_title_block(text: &str) -> bool {
    !ends_sentence(text) && ["@", "∗", "†", "‡", "Universit", "Institut"].iter().any(|sign| text.contains(sign))
}

/// Base64, minified code and the like, which mean nothing to a model.
pub fn is_blob(text: &str) -> bool {
    text.len() >= 200 && text.is_ascii() && text.len() / text.split_whitespace().count().max(1) > 40
}

/// Rows of figures or a log, though its format does not say so.
pub fn is_figures(text: &str) -> bool {
    text.len() >= 200
        && text.chars().filter(char::is_ascii_digit).count() * 2
            > text.chars().filter(|letter| letter.is_alphabetic()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_block_is_told_from_an_opening_paragraph() {
        assert!(is_title_block("Tides of the Inner Sea\n\nN. Okafor†, T. Lind\n\nUniversity of Skagen"));
        assert!(!is_title_block("Tides\n\nThe University of Skagen has measured them since 1920."));
        assert!(!is_title_block("Packing list\n\nBoots, a map"));
    }

    #[test]
    fn references_are_told_from_prose_that_cites() {
        let entries = "Okafor, N., and Lind, T. P. 2019. Tides of the inner sea. Coast Letters 4. \
                       Baptiste, R. 2021. Salt. Marsh Press.";
        let prose =
            "Okafor and Lind (2019) measured the tides, and Baptiste (2021) later showed why the marsh keeps its salt.";
        assert!(is_aside(entries, None) && is_aside(entries, Some("7. References")));
        assert!(!is_aside(prose, Some("Related work")));
        assert!(!is_aside(&"An appendix whose heading was missed goes on in prose. ".repeat(4), Some("References")));
    }
}
