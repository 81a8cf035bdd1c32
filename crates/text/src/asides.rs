//! Recognises text that should be found by its words, but that says little itself.

use crate::cutting::ends_sentence;

#[rustfmt::skip]
const REFERENCES: &[&str] = &[
    "references", "bibliography", "works cited", "literature cited", "literatur", "literaturverzeichnis", "références",
    "bibliographie", "referencias", "bibliografía", "литература", "参考文献",
];
#[rustfmt::skip]
const CONTENTS: &[&str] = &[
    "contents", "table of contents", "index", "inhalt", "inhaltsverzeichnis", "inhoud", "inhoudsopgave", "sommaire",
    "table des matières", "índice", "indice", "содержание", "目次", "目录",
];
/// What a paper calls the lines by which it is filed.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "keywords", "key words", "author keywords", "index terms", "general terms", "categories and subject descriptors",
    "ccs concepts", "acm classification keywords", "jel classification", "schlagwörter", "schlüsselwörter", "mots-clés",
    "palabras clave",
];
const KEYWORD_LINE_WORDS: usize = 40;
/// The most words of a paper's authors, date and DOI.
const BYLINE_WORDS: usize = 80;
/// What stands beside the blanks of a signature block.
#[rustfmt::skip]
const SIGNATURE_LABELS: &[&str] = &[
    "by:", "by_", "name:", "title:", "date:", "its:", "/s/", "signature", "signed", "print name", "witness",
    "unterschrift", "ort, datum",
];
#[rustfmt::skip]
const CLOSINGS: &[&str] = &[
    "regards", "best regards", "kind regards", "best wishes", "sincerely", "yours sincerely", "yours faithfully",
    "mit freundlichen grüßen", "viele grüße", "cordialement", "met vriendelijke groet",
];
/// How the footers of mailing lists and newsletters start.
#[rustfmt::skip]
const FOOTER_OPENINGS: &[&str] = &[
    "to unsubscribe", "you received this message because", "you are receiving this", "you're receiving this",
];
const FOOTER_BYTES: usize = 600;

/// Whether a heading is that of a list of references or a table of contents, whose numbers start no clauses.
pub fn names_a_listing(heading: &str) -> bool {
    let name = name_of(heading);
    REFERENCES.contains(&&*name) || CONTENTS.contains(&&*name)
}

fn name_of(heading: &str) -> String {
    heading.trim_matches(|letter: char| !letter.is_alphabetic()).to_lowercase()
}

/// References, contents, an index, keywords, bylines or signatures. `heading` is the one that it stands under.
pub fn is_aside(text: &str, heading: Option<&str>) -> bool {
    let heading = name_of(heading.unwrap_or_default());
    let words = text.split_whitespace().count().max(1);
    let is_year = |run: &&str| run.len() == 4 && ("1800"..="2099").contains(run);
    let years = text.split(|letter: char| !letter.is_ascii_digit()).filter(is_year).count();
    if REFERENCES.contains(&&*heading) {
        return years * 80 >= words || words < 25;
    }
    if CONTENTS.contains(&&*heading) {
        let is_number = |word: &&str| word.starts_with(|letter: char| letter.is_ascii_digit());
        return text.split_whitespace().filter(is_number).count() * 8 >= words || names_a_listing(text);
    }
    // With no heading to go by, only a run of entries is sure: a year and initials for every few words.
    let is_initial =
        |word: &&str| word.len() <= 6 && word.starts_with(char::is_uppercase) && word.chars().nth(1) == Some('.');
    let initials = text.split_whitespace().filter(is_initial).count();
    years >= 2 && years * 40 >= words && initials * 10 >= words
        || leads_to_a_page(text)
        || words <= 3 && names_a_listing(text)
        || words <= KEYWORD_LINE_WORDS && is_keywords(text, &heading)
        || is_signature(text, words)
        || !ends_sentence(text) && words <= BYLINE_WORDS && text.lines().any(|line| line.starts_with("DOI:"))
}

/// A row of dots before a page's number. Before anything else it is a blank in a form.
fn leads_to_a_page(text: &str) -> bool {
    let ends_in_number = |(at, _)| {
        let after: &str = &text[at..];
        after.trim_start_matches(['.', ' ', '\t']).starts_with(|first: char| first.is_ascii_digit())
    };
    text.match_indices(". . . . .").chain(text.match_indices("........")).any(ends_in_number)
}

/// The "General Terms" of a contract are sentences, and so have more words between two commas.
fn is_keywords(text: &str, heading: &str) -> bool {
    let label = name_of(text.split([':', '—', '–', '\n']).next().unwrap_or_default());
    let is_terse =
        || text.split([',', ';', ':', '·', '•', '\n', '—', '–']).all(|term| term.split_whitespace().count() <= 6);
    (KEYWORDS.contains(&heading) || KEYWORDS.contains(&&*label)) && is_terse()
}

/// The block in which a contract is signed, or the name and address below a letter.
fn is_signature(text: &str, words: usize) -> bool {
    let lower = text.to_lowercase();
    let first_line = lower.lines().next().unwrap_or_default().trim_end_matches([',', ' ']);
    let is_sentence = |line: &str| ends_sentence(line) && line.split_whitespace().count() >= 8;
    let labels: usize = SIGNATURE_LABELS.iter().map(|label| lower.matches(label).count()).sum();
    let is_signed = ["___", "/s/", "……", "by:"].iter().any(|blank| lower.contains(blank));
    lower.starts_with("in witness whereof")
        || !text.lines().any(is_sentence)
            && (CLOSINGS.contains(&first_line) || is_signed && labels >= 2 && labels * 15 >= words)
}

/// Whether all of `text` is a mail's signature after its "-- " line, or a mailing list's footer.
pub fn is_footer(text: &str) -> bool {
    if text.len() > FOOTER_BYTES {
        return false;
    }
    let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
    let below_rule = text.trim_start_matches(['_', '-', '=', '\n', ' ']);
    let opens_with =
        |opening: &&str| below_rule.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening));
    let names_a_list = || below_rule.lines().next().is_some_and(|line| line.trim_end().ends_with(" mailing list"));
    first_line.trim_end() == "--" && !rest.is_empty()
        || FOOTER_OPENINGS.iter().any(opens_with) && (text.contains('@') || below_rule.len() < text.len())
        || names_a_list() && rest.contains('@')
}

/// As the readers of mail write them.
pub fn is_mail_headers(text: &str) -> bool {
    text.lines().all(|line| ["From: ", "To: ", "Cc: ", "Date: "].iter().any(|field| line.starts_with(field)))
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
    fn keywords_contents_and_signatures_are_told_from_clauses() {
        assert!(is_aside("General Terms\n\nAlgorithms, Experimentation", Some("General Terms")));
        assert!(is_aside("Keywords: tides; salt marsh; sediment", None) && is_aside("Inhaltsverzeichnis", None));
        assert!(is_aside("MARSH LTD\n\nBy: ________\n\nName: Ada Lind\n\nTitle: Director", None));
        assert!(is_aside("Kind regards,\nAda Lind\nMarsh Ltd, 12 Upper Lane", None));
        assert!(is_aside("Tides ........ 4\nSalt ........ 9", None));
        assert!(!is_aside("General Terms\n\nAll prices are given without tax or delivery.", Some("General Terms")));
        assert!(!is_aside("This lease starts on ............ and is signed by both sides.", None));
    }

    #[test]
    fn footers_are_told_from_what_a_mail_says() {
        assert!(is_footer("-- \nAda Lind\nMarsh Ltd"));
        assert!(is_footer("________\nTides mailing list\ntides@example.org"));
        assert!(is_footer("To unsubscribe, write to leave@example.org."));
        assert!(!is_footer("To unsubscribe a member, open the settings.") && !is_footer("Ask on the mailing list"));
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
