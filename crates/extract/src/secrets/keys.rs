//! Private keys in their text forms: PEM, OpenSSH, PGP, PuTTY and age.

/// What stands in a document's text for the body of a key.
const NOTE: &str = "[private key left out]";
/// No word is this long and mixes cases or digits, and every line of a key but its last is longer.
const SHORTEST_LINE: usize = 20;
/// The most that lies between a key's first line and its body, such as PGP's `Comment:`, or between two lines of it.
const LONGEST_GAP: usize = 300;
/// With more words than this beside its key, a file is a document that has a key in it.
const MOST_WORDS_OF_A_KEY_FILE: usize = 15;
const KEY_FILE_EXTENSIONS: [&str; 5] = [".asc", ".json", ".key", ".ovpn", ".pem"];
/// What comes just before the body of a key that is not in PEM's form: PuTTY's, age's and OpenVPN's.
const OTHER_STARTS: [&str; 3] = ["Private-Lines:", "AGE-SECRET-KEY-", "-----BEGIN OpenVPN Static key"];

/// Takes the bodies of keys out of a text that comes in pieces. It goes by runs of Base64 and not by lines, because a
/// key may be quoted in a mail, written as a string in a program, or rejoined into a paragraph.
#[derive(Default)]
pub(super) struct Redactor {
    /// Inside a key, how many bytes have passed since its first line or the last of its body.
    gap: Option<usize>,
    has_body: bool,
}

impl Redactor {
    /// The piece without the keys' bodies, or `None` if it has none.
    pub fn redact(&mut self, text: &str) -> Option<String> {
        let mut kept = String::new();
        let mut copied = 0;
        let mut at = 0;
        while at < text.len() {
            let Some(gap) = self.gap else {
                let Some(length) = through_first_line(&text[at..]) else { break };
                at += length;
                *self = Self { gap: Some(0), has_body: false };
                continue;
            };
            let start = text[at..].find(is_base64).map_or(text.len(), |skipped| at + skipped);
            let end = text[start..].find(|letter| !is_base64(letter)).map_or(text.len(), |length| start + length);
            let run = &text[start..end];
            if self.is_body(&text[..start], run, &text[end..]) {
                if !self.has_body {
                    kept.extend([&text[copied..start], NOTE]);
                }
                copied = end;
                *self = Self { gap: Some(0), has_body: true };
            } else if run.ends_with("END") && text[..start].ends_with(['-', ' ']) || run == "BEGIN" {
                self.gap = None;
                at = start;
                continue;
            } else {
                self.gap = Some(gap + end - at).filter(|gap| *gap <= LONGEST_GAP);
                self.has_body &= self.gap.is_some() && run.len() < 2;
            }
            at = end;
        }
        (copied > 0).then(|| kept + &text[copied..])
    }

    fn is_body(&self, before: &str, run: &str, after: &str) -> bool {
        let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
        let is_mixed = classes.into_iter().filter(|class| run.as_bytes().iter().any(class)).count() >= 2;
        let is_before_end = after.trim_start_matches(['\n', '\r', ' ', '>']).starts_with("-----END");
        let is_last_line = match self.has_body {
            true => is_before_end || run.ends_with('=') || before.is_empty() && after.is_empty(),
            false => is_before_end && before.ends_with('\n'),
        };
        run.len() >= SHORTEST_LINE && is_mixed || run.len() >= 4 && is_last_line
    }
}

fn is_base64(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/' | '=')
}

/// The length of the text up to where the body of its first key may start.
fn through_first_line(text: &str) -> Option<usize> {
    let pem = through_pem_label(text);
    let before = &text[..pem.unwrap_or(text.len())];
    OTHER_STARTS.iter().filter_map(|start| Some(before.find(start)? + start.len())).min().or(pem)
}

/// The length of the text up to the end of the first `-----BEGIN … PRIVATE KEY`.
fn through_pem_label(text: &str) -> Option<usize> {
    text.match_indices("PRIVATE KEY").find_map(|(at, label)| {
        let lead = &text[text.floor_char_boundary(at.saturating_sub(24))..at];
        let after = text[at + label.len()..].trim_start_matches(" BLOCK").trim_start_matches(' ');
        let is_first_line = lead.rsplit('-').next()?.trim_start().starts_with("BEGIN ") && after.starts_with("----");
        is_first_line.then(|| text.len() - after.len())
    })
}

/// Whether a file is a key with little else. `name` is in lower case.
pub(super) fn is_key_file(name: &str, text: &str) -> bool {
    let is_word = |word: &&str| word.len() > 1 && word.chars().all(char::is_lowercase);
    let has_few_words = || text.split_whitespace().filter(is_word).nth(MOST_WORDS_OF_A_KEY_FILE).is_none();
    let is_named_so = KEY_FILE_EXTENSIONS.iter().any(|extension| name.ends_with(extension));
    let has_key = Redactor::default().redact(text).is_some();
    // Such as the `master.key` of Rails, which is a bare number.
    let is_bare_key = name.ends_with(".key") && text.trim().len() >= 16 && text.split_whitespace().count() == 1;
    is_bare_key || has_key && (is_named_so || has_few_words())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn words_about_keys_are_no_key() {
        for text in [
            "It starts with -----BEGIN RSA PRIVATE KEY----- and ends with -----END RSA PRIVATE KEY-----.",
            "-----BEGIN PRIVATE KEY-----\nMIIEvQ...\n-----END PRIVATE KEY-----",
            "-----BEGIN PRIVATE KEY-----\n<your key here>\n-----END PRIVATE KEY-----",
            "-----BEGIN PUBLIC KEY-----\nTWFkZVVwUHVibGljS2V5Rm9yQVRlc3Q\n-----END PUBLIC KEY-----",
        ] {
            assert_eq!(Redactor::default().redact(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn no_line_of_a_key_is_left_however_it_is_wrapped_and_cut(
            lines in prop::collection::vec("Zq[A-Za-z0-9+/]{62}", 1..9),
            label in prop::sample::select(&["PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"][..]),
            line_end in prop::sample::select(&["\n", " ", "\n> ", "\\n", "\" +\n  \""][..]),
            lines_a_piece in 1..12usize,
        ) {
            let first = [format!("Voilà, the key: -----BEGIN {label}-----"), "Comment: made up".to_owned()];
            let all = [&first[..], &lines, &[format!("-----END {label}----- Keep it safe.")]].concat();
            let mut redactor = Redactor::default();
            let pieces = all.chunks(lines_a_piece).map(|piece| piece.join(line_end));
            let left: String = pieces.map(|piece| redactor.redact(&piece).unwrap_or(piece)).collect();
            prop_assert!(!left.contains("Zq"), "{}", left);
            prop_assert!(left.starts_with("Voilà, the key:") && left.ends_with("Keep it safe.") && left.contains(NOTE));
        }
    }
}
