//! Where a German, Dutch or Nordic compound may be cut.
//!
//! There is no dictionary, so every cut counts that leaves two halves which can be spoken. Most are no real joints, and
//! nobody searches for what they leave.

/// The fewest letters of a part.
const SHORTEST_PART: usize = 3;
/// A longer run of letters is no word.
const LONGEST: usize = 64;
/// The runs of consonants that a word can start with.
const ONSETS: &str = "\
    bj bl br ch chl chr dj dr dv dw fj fl fn fr gj gl gn gr hj hv kj kl kn kr kv kw lj mj nj pf pfl ph pl pr ps rh \
    sc sch schl schm schn schr schw sh sj sk skj skr sl sm sn sp spl spr st stj str sv th tj tr tv tw vl vr wr zw";
/// Two letters for one sound.
const DIGRAPHS: [&str; 11] = ["aa", "au", "ch", "ck", "ee", "ei", "eu", "ie", "ij", "oo", "ou"];
/// What ends many words, and is none. So is anything of three letters with an `e`.
const ENDINGS: [&str; 12] =
    ["ung", "ungen", "ing", "ingen", "lig", "lich", "liche", "lichen", "isch", "ische", "ischen", "ion"];

fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u' | 'y')
}

/// What follows each possible joint of a folded word.
pub fn tails(word: &str) -> impl Iterator<Item = &str> {
    let is_word = word.len() <= LONGEST && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let last = if is_word { word.len().saturating_sub(SHORTEST_PART) } else { 0 };
    (SHORTEST_PART..=last).filter(|&at| may_be_joint(word, at)).map(|at| &word[at..])
}

fn may_be_joint(word: &str, at: usize) -> bool {
    let (head, tail) = word.split_at(at);
    let Some(onset) = tail.find(is_vowel).map(|vowel| &tail[..vowel]) else { return false };
    let starts = onset.len() < 2 || ONSETS.split(' ').any(|known| known == onset);
    let ends = head.contains(is_vowel)
        && !matches!(head.as_bytes(), [.., b'b' | b'd' | b'f' | b'g' | b'k' | b'p' | b't', b'l' | b'r']);
    let is_ending = ENDINGS.contains(&tail) || tail.len() == SHORTEST_PART && tail.contains('e');
    starts && ends && !is_ending && !DIGRAPHS.contains(&&word[at - 1..=at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_joints_are_among_the_cuts_and_unspeakable_ones_are_not() {
        for (word, tail) in [("finanzamt", "amt"), ("mietvertrag", "vertrag"), ("huurovereenkomst", "overeenkomst")] {
            assert!(tails(word).any(|found| found == tail), "{word}");
        }
        assert_eq!(Vec::from_iter(tails("hintergrund")), ["tergrund", "ergrund", "grund", "rund"]);
        assert_eq!(tails("kinder").chain(tails("gebühren")).count(), 0);
    }
}
