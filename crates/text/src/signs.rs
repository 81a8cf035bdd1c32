//! The signs that people search for: `%`, `§`, `€`, `©`, an emoji. They are no words, so a phrase runs through them.
//!
//! Each has a key of its own (`=§`), and one with the number that it belongs to (`=4.2§`), on whichever side it stands.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use crate::folding::is_invisible;
use crate::tokeniser::MAX_TERM_BYTES;
use crate::variants::variant_key;
use crate::{Forms, Token, identifiers, is_unspaced};

/// The signs that stand only before their number, and only after it. A currency's may do either.
const LEADING: [char; 5] = ['§', '¶', '№', '©', '±'];
const TRAILING: [char; 4] = ['%', '‰', '‱', '°'];
/// It makes an emoji of a digit.
const KEYCAP: char = '\u{20E3}';

pub struct Sign {
    pub bytes: Range<usize>,
    /// Without what only chooses how it is drawn.
    plain: String,
}

/// A number with its sign: `50%`, `§ 4.2`, `12,50 €`.
pub struct SignedNumber {
    /// The number's.
    pub tokens: Range<usize>,
    pub bytes: Range<usize>,
    pub key: String,
}

fn is_currency(letter: char) -> bool {
    letter.general_category() == GeneralCategory::CurrencySymbol
}

pub fn is_sign(letter: char) -> bool {
    match letter {
        '$' | '%' | '§' | '¶' | '‰' | '‱' | '†' | '‡' | '％' | '٪' | '‼' | '⁉' | KEYCAP => true,
        // The minus, the strokes of drawn tables, and what stands for lost text.
        '\0'..='\x7F' | '−' | '\u{2500}'..='\u{259F}' | '\u{FFFC}' | '\u{FFFD}' => false,
        _ if letter.is_alphanumeric() || is_unspaced(letter) && letter != '฿' => false,
        _ => matches!(
            letter.general_category(),
            GeneralCategory::CurrencySymbol | GeneralCategory::MathSymbol | GeneralCategory::OtherSymbol
        ),
    }
}

fn is_skin_tone(letter: char) -> bool {
    ('\u{1F3FB}'..='\u{1F3FF}').contains(&letter)
}

/// `％` is `%`, and `℃` starts with `°`.
fn plain_letter(letter: char) -> char {
    match letter {
        '٪' => '%',
        _ => [letter].into_iter().nfkc().next().filter(|&first| is_sign(first)).unwrap_or(letter),
    }
}

/// An emoji that is made of several characters is one sign.
pub fn signs(text: &str) -> Vec<Sign> {
    if !text.contains(is_sign) {
        return Vec::new();
    }
    let sign = |(at, unit): (usize, &str)| {
        let plain = unit.chars().filter(|&letter| !is_invisible(letter) && !letter.is_whitespace()).map(plain_letter);
        Sign { bytes: at..at + unit.len(), plain: plain.collect() }
    };
    let is_wanted = |unit: &str| unit.len() <= MAX_TERM_BYTES && (unit.starts_with(is_sign) || is_keycap(unit));
    text.grapheme_indices(true).filter(|(_, unit)| is_wanted(unit)).map(sign).collect()
}

fn is_keycap(unit: &str) -> bool {
    unit.ends_with(KEYCAP) && unit.starts_with(|first: char| matches!(first, '0'..='9' | '#' | '*'))
}

impl Sign {
    fn key(&self) -> String {
        format!("={}", self.plain)
    }

    fn without_skin_tone(&self) -> String {
        self.plain.replace(is_skin_tone, "")
    }

    /// The keys that a text gets for it.
    fn keys(&self) -> impl Iterator<Item = String> {
        let other_tones = self.plain.contains(is_skin_tone).then(|| variant_key(&self.without_skin_tone()));
        other_tones.into_iter().chain([self.key()])
    }

    /// What a query asks for. Other skin tones are other spellings.
    pub fn forms(&self) -> Forms {
        let toneless = self.without_skin_tone();
        let mut variants = std::collections::BTreeSet::from([variant_key(&toneless), format!("={toneless}")]);
        variants.remove(&self.key());
        Forms { typed: [self.key()].into(), variants, ..Forms::default() }
    }

    fn is(&self, kind: impl Fn(char) -> bool) -> bool {
        self.plain.starts_with(kind)
    }
}

/// In the order of their numbers. One space may stand between a number and its sign.
pub fn signed_numbers(text: &str, tokens: &[Token], signs: &[Sign]) -> Vec<SignedNumber> {
    if signs.is_empty() {
        return Vec::new();
    }
    let is_digit = |letter: char| letter.is_numeric();
    // The second sign of `$5 $6` is not the five's.
    let belongs = |between: &str, touches_other_number: bool| {
        let is_space = between.len() <= 3 && between.chars().count() == 1 && between.starts_with(char::is_whitespace);
        between.is_empty() || is_space && !touches_other_number
    };
    let mut found = Vec::new();
    for identifier in identifiers(text, tokens) {
        let run = &tokens[identifier.tokens.clone()];
        if !run[0].word.starts_with(is_digit) || identifier.key.ends_with(['+', '#']) {
            continue;
        }
        let start = run[0].range.start;
        let end = run[run.len() - 1].range.end;
        let before = signs[..signs.partition_point(|sign| sign.bytes.end <= start)].last().filter(|sign| {
            sign.is(|letter| LEADING.contains(&letter) || is_currency(letter))
                && belongs(&text[sign.bytes.end..start], text[..sign.bytes.start].ends_with(is_digit))
        });
        let after = signs.get(signs.partition_point(|sign| sign.bytes.start < end)).filter(|sign| {
            sign.is(|letter| TRAILING.contains(&letter) || is_currency(letter))
                && belongs(&text[end..sign.bytes.start], text[sign.bytes.end..].starts_with(is_digit))
        });
        found.extend(before.into_iter().chain(after).map(|sign| SignedNumber {
            tokens: identifier.tokens.clone(),
            bytes: start.min(sign.bytes.start)..end.max(sign.bytes.end),
            key: format!("{}{}", identifier.key, sign.plain),
        }));
    }
    found
}

/// The keys of a text's signs, each with the bytes that it stands for.
pub fn sign_keys(text: &str, tokens: &[Token]) -> Vec<(Range<usize>, String)> {
    let signs = signs(text);
    let own = signs.iter().flat_map(|sign| sign.keys().map(|key| (sign.bytes.clone(), key)));
    own.chain(signed_numbers(text, tokens, &signs).into_iter().map(|number| (number.bytes, number.key))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens;

    fn keys(text: &str) -> String {
        Vec::from_iter(sign_keys(text, &tokens(text)).into_iter().map(|(_, key)| key)).join(" ")
    }

    #[test]
    fn a_sign_belongs_to_its_number_however_it_is_set() {
        for (spellings, wanted) in [
            (&["50%", "50 %", "50\u{202F}%", "５０％"][..], "=% =50%"),
            (&["§4.2", "see § 4.2(b)"], "=§ =4.2§"),
            (&["€12.50", "12,50 €"], "=€ =12.50€"),
            (&["20°C", "20 ℃"], "=° =20°"),
            (&["$5 $6"], "=$ =$ =5$ =6$"),
            (&["10% 20", "10%\n\n20"], "=% =10%"),
            (&["a + b = c | d ─ • # 5"], ""),
        ] {
            spellings.iter().for_each(|text| assert_eq!(keys(text), wanted, "{text}"));
        }
    }

    #[test]
    fn an_emoji_is_one_sign_however_many_characters_it_has() {
        assert_eq!(keys("🇩🇪🇫🇷"), "=🇩🇪 =🇫🇷");
        assert_eq!(keys("👩\u{200D}🔬"), "=👩🔬");
        assert_eq!(keys("❤\u{FE0F}"), keys("❤"));
        assert_eq!(keys("👍🏽"), "+👍 =👍🏽");
        assert_eq!(keys("1\u{FE0F}\u{20E3}"), "=1\u{20E3}");
    }
}
