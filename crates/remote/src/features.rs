//! The things in a text on which two tokenizers of one vocabulary are known to differ.

use std::collections::HashSet;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup as Group, Script};
use kindred_types::engine::TokenCount;
use unicode_normalization::{IsNormalized, is_nfkc_quick};

/// WordPiece gives up on a longer word, and llama.cpp's does not.
const LONGEST_WORD: usize = 100;
const GROUPS: [Group; 7] =
    [Group::Letter, Group::Mark, Group::Number, Group::Punctuation, Group::Symbol, Group::Separator, Group::Format];
/// Where the signs of ASCII end, those of Chinese start, and characters no longer fit 16 bits.
const RANGES: [char; 3] = ['\u{80}', '\u{3000}', '\u{10000}'];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feature {
    /// Of one script, one of the `RANGES`, and one of the `GROUPS` or none, as control characters are.
    Characters {
        script: Script,
        group: Option<usize>,
        range: usize,
    },
    /// Ligatures, superscripts and the like, which some tokenizers spell out.
    Compatibility,
    /// Any spacing but one space between words.
    Spacing,
    LongWord,
    Special,
    Disputed,
}

/// Plain English has none.
pub fn features(text: &str, count: TokenCount) -> HashSet<Feature> {
    let mut found = HashSet::new();
    let mut word = 0;
    let mut spaced = true;
    for character in text.chars() {
        found.extend(match character {
            ' ' => spaced.then_some(Feature::Spacing),
            '\n' | '\t' | '\r' => Some(Feature::Spacing),
            'a'..='z' | 'A'..='Z' | '0'..='9' | '.' | ',' | ';' | ':' | '\'' | '"' | '!' | '?' | '(' | ')' | '-' => {
                None
            }
            _ => Some(class(character)),
        });
        word = if character.is_ascii_alphanumeric() { word + 1 } else { 0 };
        found.extend((word > LONGEST_WORD).then_some(Feature::LongWord));
        spaced = character == ' ';
    }
    let flags = [(spaced, Feature::Spacing), (count.special, Feature::Special), (count.disputed, Feature::Disputed)];
    found.extend(flags.into_iter().filter_map(|(holds, feature)| holds.then_some(feature)));
    found
}

fn class(character: char) -> Feature {
    if is_nfkc_quick(std::iter::once(character)) == IsNormalized::No && character <= '\u{FFFF}' {
        return Feature::Compatibility;
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    Feature::Characters {
        script: CodePointMapData::<Script>::new().get(character),
        group: GROUPS.iter().position(|group| group.contains(category)),
        range: RANGES.partition_point(|&start| start <= character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_character_gives_a_text_a_feature_of_its_own() {
        let of = |text: &str| features(text, TokenCount::default());
        assert!(of("It's 9:30 (or so), \"Mr. O'Neil\" - late!").is_empty());
        let long = "a".repeat(101);
        let odd = ["é", "e\u{301}", "한", "が", "海", "ﬁ", "€", "😀", "\u{AD}", "\0", "\u{E000}", "=", " b", &long];
        let found = odd.map(|odd| Vec::from_iter(of(&format!("some {odd} words"))));
        assert!(found.iter().all(|features| features.len() == 1), "{found:?}");
        assert_eq!(HashSet::<&Vec<Feature>>::from_iter(&found).len(), odd.len());
    }
}
