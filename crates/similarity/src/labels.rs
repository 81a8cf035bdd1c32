//! Names clusters by the phrases of their titles, headings and tags that set them apart.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use kindred_text::{ENGLISH, Language, Token, tokens};

const PHRASES: usize = 4;
const LONGEST_PHRASE: usize = 3;
/// How much more each further word makes a phrase worth, so that "heat transfer" beats "heat" where it is nearly as common.
const LONGER: f32 = 0.6;

/// Of every language that has a list.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    stop_words::available_languages().iter().filter_map(stop_words::lookup).flatten().copied().collect()
});

/// By its stems: how many documents have a phrase, and its shortest spelling.
type Counts = BTreeMap<Vec<String>, (usize, String)>;

/// For each cluster, given a sample of its documents, each as lines: phrases that many of its own have, and few others.
pub fn labels(samples: &[Vec<String>]) -> Vec<Vec<String>> {
    let counts: Vec<Counts> = samples.iter().map(|documents| count(documents)).collect();
    let all: usize = samples.iter().map(Vec::len).sum();
    let label = |(own, sample): (&Counts, &Vec<String>)| {
        let score = |stems: &Vec<String>, inside: usize| {
            let everywhere: usize =
                counts.iter().filter_map(|other| other.get(stems)).map(|(documents, _)| documents).sum();
            let outside = (everywhere - inside) as f32 / (all - sample.len()).max(1) as f32;
            // What one document alone says is no topic, however long.
            let length = if inside > 1 { 1.0 + LONGER * (stems.len() - 1) as f32 } else { 1.0 };
            let inside = inside as f32 / sample.len() as f32;
            length * inside * ((inside + 0.01) / (outside + 0.01)).ln()
        };
        let mut scored =
            Vec::from_iter(own.iter().map(|(stems, (inside, spelling))| (score(stems, *inside), stems, spelling)));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut used: HashSet<&String> = HashSet::new();
        let mut label = Vec::new();
        for (_, stems, spelling) in scored {
            if label.len() < PHRASES && stems.iter().all(|stem| !used.contains(stem)) {
                used.extend(stems);
                label.push(spelling.clone());
            }
        }
        label
    };
    counts.iter().zip(samples).map(label).collect()
}

fn count(documents: &[String]) -> Counts {
    let (english, mut counts) = (Language::of(ENGLISH), Counts::new());
    for document in documents {
        let stems = |phrase: &String| tokens(phrase).iter().map(|token| english.stem_key(&token.word)).collect();
        let own: HashMap<Vec<String>, String> =
            phrases(document).into_iter().map(|phrase| (stems(&phrase), phrase)).collect();
        for (stems, phrase) in own {
            let (documents, spelling) = counts.entry(stems).or_insert((0, phrase.clone()));
            *documents += 1;
            if (phrase.len(), &phrase) < (spelling.len(), spelling) {
                *spelling = phrase;
            }
        }
    }
    counts
}

/// The runs of telling words with only a space or a hyphen between them, as they are written but in lower case. In a
/// script without spaces a phrase has two characters or more.
fn phrases(text: &str) -> Vec<String> {
    let tells = |token: &Token| {
        let written = text[token.range.clone()].to_lowercase();
        token.unspaced
            || token.word.chars().count() >= 3
                && !token.word.contains(char::is_numeric)
                && !STOP_WORDS.contains(&*written)
    };
    let adjoin =
        |a: &Token, b: &Token| a.unspaced == b.unspaced && matches!(&text[a.range.end..b.range.start], "" | " " | "-");
    let telling = Vec::from_iter(tokens(text).into_iter().filter(tells));
    let runs = telling
        .chunk_by(adjoin)
        .flat_map(|run| (1 + usize::from(run[0].unspaced)..=LONGEST_PHRASE).flat_map(|length| run.windows(length)));
    let written = runs.map(|run| text[run[0].range.start..run[run.len() - 1].range.end].to_lowercase());
    written.filter(|phrase| !STOP_WORDS.contains(phrase.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(texts: [&str; 3]) -> Vec<String> {
        texts.map(String::from).to_vec()
    }

    #[test]
    fn a_label_has_what_its_cluster_shares_and_the_others_lack() {
        let found = labels(&[
            sample(["Report on the wings", "Report: a wing in flutter", "Wing report"]),
            sample(["Report on a tumour", "Tumours report", "The tumour report"]),
        ]);
        assert_eq!((found[0][0].as_str(), found[1][0].as_str()), ("wing", "tumour"));
    }

    #[test]
    fn a_label_is_a_phrase_and_never_a_stop_word_of_any_language() {
        let found = labels(&[
            sample(["Heat transfer in pipes", "On heat transfer", "Heat transfer\nCooling"]),
            sample([
                "Der Mietvertrag und die Frist",
                "Ein Mietvertrag für die Wohnung",
                "Die Miete und der Mietvertrag",
            ]),
        ]);
        assert_eq!((found[0][0].as_str(), found[1][0].as_str()), ("heat transfer", "mietvertrag"));
        assert!(!found.concat().iter().any(|phrase| ["heat", "der", "die", "und", "für"].contains(&phrase.as_str())));
    }
}
