//! Tells a real title from what programs leave in a file's metadata, and from labels and letterheads.

use crate::clean;

pub(crate) const MAX_CHARS: usize = 300;

/// So many digits, joined on by an underscore, are a date or a serial number in a name that a program made.
const SERIAL_DIGITS: usize = 4;

/// What programs call a document that nobody named. A number may follow.
#[rustfmt::skip]
const PLACEHOLDERS: &[&str] = &[
    "untitled", "untitled document", "untitled presentation", "untitled spreadsheet", "no title", "title", "unknown",
    "none", "null", "document", "new document", "word document", "pdf document", "doc", "book", "sheet", "slide",
    "page", "layout", "print", "scan", "scanned document", "scanned image", "image", "presentation", "default",
    "powerpoint presentation", "no slide title", "about:blank", "dokument", "unbenannt", "ohne titel", "folie",
    "powerpoint-präsentation", "sans titre", "diapositive", "présentation powerpoint", "documento", "sin título",
    "presentación de powerpoint", "diapositiva", "презентация powerpoint", "слайд", "документ", "无标题", "無題",
    "powerpoint 演示文稿", "powerpoint プレゼンテーション", "adobe photoshop pdf", "camscanner",
];
const PRINTER_PREFIXES: &[&str] = &["microsoft word - ", "microsoft powerpoint - ", "microsoft excel - "];
#[rustfmt::skip]
const FILE_EXTENSIONS: &[&str] = &[
    "doc", "docx", "dot", "rtf", "odt", "wpd", "pages", "txt", "md", "pdf", "ps", "eps", "dvi", "tex", "ppt", "pptx",
    "xls", "xlsx", "htm", "html", "indd", "qxd", "qxp", "pmd", "p65", "fm", "cdr", "ai", "psd", "pub", "dwg", "tif",
    "tiff", "jpg", "png", "tmp",
];

/// Headings of parts that documents of any subject have. A number may follow.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "summary", "executive summary", "overview", "background", "foreword", "welcome", "vision", "mission", "purpose",
    "scope", "about us", "acknowledgements", "acknowledgments", "disclaimer", "notice", "important notice", "warning",
    "copyright", "draft", "confidential", "for immediate release", "index", "chapter", "part", "section", "appendix",
    "exhibit", "volume", "research article", "original article", "inhalt", "inhaltsverzeichnis", "vorwort", "sommaire",
    "table des matières", "índice", "目录", "目次",
];
/// What public bodies and firms are called.
#[rustfmt::skip]
const BODIES: &[&str] = &[
    "court", "commission", "committee", "subcommittee", "department", "ministry", "office", "bureau", "agency", "council",
    "senate", "congress", "parliament", "government", "university", "college", "school", "faculty", "institute",
    "center", "centre", "association", "foundation", "corporation", "company", "inc", "ltd", "limited", "llc", "llp",
    "plc", "gmbh", "universität", "université", "universidad", "institut",
];
/// A body's name is no longer than this.
const LETTERHEAD_WORDS: usize = 12;
/// Nor a person's, without its initials, than this.
const NAME_WORDS: usize = 5;
/// Words by which a line that names a body is about it.
#[rustfmt::skip]
const TOPICAL: &[&str] = &[
    "report", "guide", "handbook", "manual", "plan", "policy", "review", "study", "history", "rules", "minutes", "a", "an",
    "to", "how", "why", "what", "with", "your", "at",
];

/// The last word of a line that says what kind of document a name stands for.
#[rustfmt::skip]
const KINDS: &[&str] = &[
    "report", "survey", "guide", "handbook", "manual", "plan", "study", "review", "assessment", "prospectus", "bericht",
    "handbuch",
];
/// Words by which a sentence speaks for its writer or to its reader, and those with which prose opens.
const PERSONAL: &[&str] = &["we", "our", "me", "my", "you", "your", "please", "thanks", "thank"];
const OPENERS: &[&str] = &["i", "this", "these", "it", "there", "here", "he", "she", "they", "hi", "hello", "dear"];

/// A heading or a subject as a title, if it has words and is short enough.
pub(crate) fn from_text(text: &str) -> Option<String> {
    let title = clean::one_line(text);
    (title.chars().any(char::is_alphanumeric) && title.chars().count() <= MAX_CHARS).then_some(title)
}

/// Whether a heading is that of a section which most documents have, such as "1 Introduction".
pub(crate) fn is_section(heading: &str) -> bool {
    const SECTIONS: &[&str] = &["abstract", "introduction", "contents", "table of contents", "preface", "einleitung"];
    SECTIONS.contains(&heading.to_lowercase().trim_start_matches("i. ").trim_matches(|c: char| !c.is_alphabetic()))
}

/// Whether a heading that opens a document names nothing: a template's "Title", a label, a greeting or an address.
pub(crate) fn is_filler(heading: &str) -> bool {
    is_placeholder(&heading.to_lowercase()) || heading.ends_with([':', '：', ',']) || heading.contains("://")
}

/// Whether the line that opens a plain text is its first sentence. A paper's title may be a sentence too, but an
/// impersonal one.
pub(crate) fn is_prose(line: &str) -> bool {
    let lower = line.to_lowercase();
    let words = || lower.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    let is_personal =
        words().take(1).any(|word| OPENERS.contains(&word)) || words().any(|word| PERSONAL.contains(&word));
    line.ends_with(',') || line.ends_with(['.', '!']) && is_personal
}

/// Such as "Inspection report".
pub(crate) fn names_kind(line: &str) -> bool {
    line.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .rfind(|word| !word.is_empty())
        .is_some_and(|last| KINDS.contains(&last))
}

/// Whether an author is a firm or a public body, whose name has no family name in it.
pub fn is_organisation(author: &str) -> bool {
    const GROUPS: &[&str] = &["of", "for", "and", "&", "the", "authors", "contributors", "team", "group", "co", "corp"];
    let lower = author.to_lowercase();
    let words = Vec::from_iter(lower.split([' ', ',', '.']).filter(|word| word.chars().count() > 1 || *word == "&"));
    words.len() > NAME_WORDS || words.iter().any(|word| is_body(word) || GROUPS.contains(word))
}

/// Whether prominent words may name a document, and are not a label, the heading of a usual part or a letterhead.
pub(crate) fn is_likely(heading: &str) -> bool {
    let lower = heading.to_lowercase();
    let bare = lower.trim_matches(|c: char| !c.is_alphabetic());
    let words: Vec<&str> = bare.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_part = is_section(heading)
        || PARTS.contains(&bare)
        || matches!(words[..], [_, "s", "message" | "foreword" | "welcome"] | ["message", "from", ..]);
    !heading.ends_with([':', '：']) && !is_part && !is_letterhead(&words)
}

/// `word` is in lower case.
pub(crate) fn is_body(word: &str) -> bool {
    BODIES.contains(&word)
}

/// Such as "Harbour Commission" or "Court of Claims", but not "Predicting court decisions".
fn is_letterhead(words: &[&str]) -> bool {
    let names_body = words.last().is_some_and(|last| is_body(last))
        || words.windows(2).any(|pair| is_body(pair[0]) && matches!(pair[1], "of" | "for" | "on" | "de"));
    names_body && words.len() <= LETTERHEAD_WORDS && !words.iter().any(|word| TOPICAL.contains(word))
}

/// The title in a file's metadata, unless it is a placeholder, a file name or an address.
pub(crate) fn from_metadata(text: &str) -> Option<String> {
    // A site's start page, printed, is called by the page and by the site.
    let title = from_text(text.split_once(" - ").filter(|(page, site)| page == site).map_or(text, |(page, _)| page))?;
    let lower = title.to_lowercase();
    let file_name = lower.rsplit_once('.').is_some_and(|(_, extension)| FILE_EXTENSIONS.contains(&extension))
        || PRINTER_PREFIXES.iter().any(|prefix| lower.starts_with(prefix))
        || (!lower.contains(' ') && (lower.contains('_') || lower.matches('-').count() > 2))
        || lower.split(' ').any(|word| word.contains('_') && word.matches(char::is_numeric).count() >= SERIAL_DIGITS);
    let address = lower.contains("://") || lower.contains(":\\") || lower.starts_with('/');
    let words = lower.chars().filter(|c| c.is_alphabetic()).count() > 1 && !lower.contains('\u{fffd}');
    (words && !is_placeholder(&lower) && !file_name && !address).then_some(title)
}

fn is_placeholder(lower: &str) -> bool {
    PLACEHOLDERS.contains(&lower.trim_matches(|c: char| !c.is_alphabetic()))
}
