//! Takes from a word what people do not type alike: case, ligatures, accents, and the letters that keyboards disagree
//! on.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{AD}' | '\u{640}' | '\u{200C}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// A word as a stemmer needs it: in lower case and plain letters, with its accents.
pub fn spelling(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkc().flat_map(char::to_lowercase).filter(|&letter| !is_invisible(letter)).collect()
}

/// A word as the index holds it.
pub fn fold(word: &str) -> String {
    let bare = unaccented(word);
    if bare.is_ascii() { bare } else { bare.chars().map(arabic_letter).collect() }
}

pub fn unaccented(word: &str) -> String {
    if word.is_ascii() && word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return word.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(word.len());
    let mut base = ' ';
    for letter in word.nfkd().flat_map(char::to_lowercase).filter(|&letter| !is_invisible(letter)) {
        if is_combining_mark(letter) {
            // People leave out the marks of Latin, Greek, Hebrew and Arabic, and the dots of ё. Elsewhere they are
            // letters.
            if !matches!(base, '\0'..='\u{3FF}' | 'е' | '\u{590}'..='\u{6FF}') {
                folded.push(letter);
            }
            continue;
        }
        base = letter;
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            // Arabic and Persian digits.
            '\u{660}'..='\u{669}' | '\u{6F0}'..='\u{6F9}' => {
                folded.extend(char::from_digit(u32::from(letter) % 16, 10))
            }
            _ if letter.is_alphanumeric() => folded.push(letter),
            _ => {}
        }
    }
    folded.nfc().collect()
}

/// Arabic, Persian and Urdu keyboards have their own yeh, kaf and heh, and writers drop the dots of a last letter.
fn arabic_letter(letter: char) -> char {
    match letter {
        '\u{649}' | '\u{6CC}' | '\u{6D2}' => '\u{64A}',
        '\u{6A9}' | '\u{6AA}' => '\u{643}',
        '\u{629}' | '\u{6BE}' | '\u{6C1}' | '\u{6C3}' | '\u{6D5}' => '\u{647}',
        '\u{671}' => '\u{627}',
        other => other,
    }
}
