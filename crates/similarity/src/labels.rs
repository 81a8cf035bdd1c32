//! Names clusters by the words that set them apart.

use std::collections::{BTreeMap, HashMap};

use kindred_text::{ENGLISH, Language, is_stop_word, tokens};

const WORDS: usize = 4;

/// For each cluster, given a sample of its documents' texts: words that many of its own have, and few of the others.
pub fn labels(samples: &[Vec<String>]) -> Vec<Vec<String>> {
    let english = Language::of(ENGLISH);
    // For each cluster and stem: how many documents have it, and its shortest spelling.
    let count = |texts: &Vec<String>| {
        let mut stems: BTreeMap<String, (usize, String)> = BTreeMap::new();
        for text in texts {
            for (stem, word) in
                words(text).into_iter().map(|word| (english.stem_key(&word), word)).collect::<HashMap<String, String>>()
            {
                let (documents, spelling) = stems.entry(stem).or_insert((0, word.clone()));
                *documents += 1;
                if (word.len(), &word) < (spelling.len(), spelling) {
                    *spelling = word;
                }
            }
        }
        stems
    };
    let counts: Vec<BTreeMap<String, (usize, String)>> = samples.iter().map(count).collect();
    let all: usize = samples.iter().map(Vec::len).sum();

    let label = |(own, sample): (&BTreeMap<String, (usize, String)>, &Vec<String>)| {
        let score = |stem: &String, inside: usize| {
            let outside =
                counts.iter().filter_map(|other| other.get(stem)).map(|(documents, _)| documents).sum::<usize>()
                    - inside;
            let (inside, outside) =
                (inside as f32 / sample.len() as f32, outside as f32 / (all - sample.len()).max(1) as f32);
            inside * ((inside + 0.01) / (outside + 0.01)).ln()
        };
        let mut scored: Vec<(f32, &String)> =
            own.iter().map(|(stem, (inside, spelling))| (score(stem, *inside), spelling)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(WORDS).map(|(_, word)| word.clone()).collect()
    };
    counts.iter().zip(samples).map(label).collect()
}

/// As they are written, in lower case. In a script without spaces, each two characters count as a word.
fn words(text: &str) -> Vec<String> {
    let tokens = tokens(text);
    let word = |(at, token): (usize, &kindred_text::Token)| match tokens.get(at + 1) {
        Some(next) if token.unspaced && next.unspaced && next.range.start == token.range.end => {
            Some(text[token.range.start..next.range.end].to_owned())
        }
        _ if token.word.chars().count() < 3 || is_stop_word(&token.word) || token.word.contains(char::is_numeric) => {
            None
        }
        _ => Some(text[token.range.clone()].to_lowercase()),
    };
    tokens.iter().enumerate().filter_map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_has_what_its_cluster_shares_and_the_others_lack() {
        let sample = |texts: [&str; 3]| texts.map(String::from).to_vec();
        let found = labels(&[
            sample(["Report on the wings", "Report: a wing in flutter", "Wing report"]),
            sample(["Report on a tumour", "Tumours report", "The tumour report"]),
        ]);
        assert_eq!((found[0][0].as_str(), found[1][0].as_str()), ("wing", "tumour"));
    }
}
