//! Names clusters by the phrases of their titles, headings and tags that set them apart.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use kindred_text::{ENGLISH, Language, Token, tokens};

const PHRASES: usize = 4;
const UNSHARED_PHRASES: usize = 2;
const LONGEST_PHRASE: usize = 3;
/// How much more each further word makes a phrase worth, so that "heat transfer" beats "heat" where it is nearly as
/// common.
const LONGER: f32 = 0.6;
/// What a phrase counts for in a heading, where it counts 1 in a title or a tag.
const IN_HEADING: f32 = 0.5;

/// They name a part or a kind of document, and never its topic.
const FORMAL_WORDS: &str = "\
    abstract acknowledgements acknowledgments appendix background chapter conclusion conclusions contents copy \
    discussion document draft figure final foreword fwd heading index introduction methods note notes overview \
    preface readme references slide summary table title untitled";

/// Those, and the stop words of every language that has a list.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let listed = stop_words::available_languages().iter().filter_map(stop_words::lookup).flatten().copied();
    listed.chain(FORMAL_WORDS.split(' ')).collect()
});

/// What tells the topic of a document.
pub struct Headlines {
    /// Its title or else its name, and its tags.
    pub names: Vec<String>,
    pub headings: Vec<String>,
}

/// A phrase in one cluster.
struct Phrase {
    /// The shortest.
    spelling: String,
    documents: usize,
    weight: f32,
    /// How early it stands in a document.
    place: usize,
}

/// By their stems.
type Counts = BTreeMap<Vec<String>, Phrase>;

/// For each cluster, given a sample of its documents: phrases that many of its own have, and few others.
pub fn labels(samples: &[Vec<Headlines>]) -> Vec<Vec<String>> {
    let counts: Vec<Counts> = samples.iter().map(|documents| count(documents)).collect();
    let all: usize = samples.iter().map(Vec::len).sum();
    let label = |(in_cluster, sample): (&Counts, &Vec<Headlines>)| {
        let score = |stems: &Vec<String>, phrase: &Phrase| {
            let everywhere: usize = counts.iter().filter_map(|other| other.get(stems)).map(|it| it.documents).sum();
            let outside = (everywhere - phrase.documents) as f32 / (all - sample.len()).max(1) as f32;
            let inside = phrase.documents as f32 / sample.len() as f32;
            let length = 1.0 + LONGER * (stems.len() - 1) as f32;
            length * phrase.weight * ((inside + 0.01) / (outside + 0.01)).ln()
        };
        let mut scored = Vec::from_iter(in_cluster.iter().map(|(stems, phrase)| (score(stems, phrase), stems, phrase)));
        // What one document alone says is no topic, however long, and serves only where nothing is shared.
        let is_shared = |score: f32, phrase: &Phrase| phrase.documents > 1 && score > 0.0;
        scored.sort_by(|a, b| {
            is_shared(b.0, b.2).cmp(&is_shared(a.0, a.2)).then(b.0.total_cmp(&a.0)).then(a.2.place.cmp(&b.2.place))
        });
        let mut used = HashSet::<&String>::new();
        let mut label = Vec::new();
        for (score, stems, phrase) in scored {
            let most = if is_shared(score, phrase) { PHRASES } else { UNSHARED_PHRASES };
            if label.len() < most && stems.iter().all(|stem| !used.contains(stem)) {
                used.extend(stems);
                label.push(phrase.spelling.clone());
            }
        }
        label
    };
    counts.iter().zip(samples).map(label).collect()
}

fn count(documents: &[Headlines]) -> Counts {
    let english = Language::of(ENGLISH);
    let mut counts = Counts::new();
    for Headlines { names, headings } in documents {
        let lines = names.iter().map(|name| (name, 1.0)).chain(headings.iter().map(|heading| (heading, IN_HEADING)));
        let lines = lines.filter(|(line, _)| !is_property(line));
        let weighted = lines.flat_map(|(line, weight)| phrases(line).into_iter().map(move |phrase| (phrase, weight)));
        let mut seen = HashSet::new();
        for (place, (spelling, weight)) in weighted.enumerate() {
            let stems = Vec::from_iter(tokens(&spelling).iter().map(|token| english.stem_key(&token.word)));
            let new = || Phrase { spelling: spelling.clone(), documents: 0, weight: 0.0, place };
            let phrase = counts.entry(stems.clone()).or_insert_with(new);
            if seen.insert(stems) {
                (phrase.documents, phrase.weight) = (phrase.documents + 1, phrase.weight + weight);
            }
            if (spelling.len(), &spelling) < (phrase.spelling.len(), &phrase.spelling) {
                phrase.spelling = spelling;
            }
        }
    }
    counts
}

/// Front matter that was not read as such passes for a heading or a first line: `permalink: home`, `draft = true`.
fn is_property(line: &str) -> bool {
    let is_key = |text: &str| text.trim().chars().all(|letter| letter.is_ascii_lowercase() || "-_".contains(letter));
    line.trim_start_matches(['-', '+', ' ']).split_once([':', '=']).is_some_and(|(key, _)| is_key(key))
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

    fn sample(texts: [&str; 3]) -> Vec<Headlines> {
        let document = |text: &str| {
            let mut names = Vec::from_iter(text.lines().map(String::from));
            Headlines { headings: names.split_off(1), names }
        };
        texts.map(document).into()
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

    #[test]
    fn a_label_has_no_key_of_front_matter_and_no_name_of_a_section() {
        let found = labels(&[
            sample([
                "Compost heaps\npermalink: heaps\nIntroduction",
                "Turning compost\npermalink: turning\nIntroduction",
                "Slugs\n+++ permalink = slugs\nIntroduction",
            ]),
            sample(["Rye bread\nAbstract", "Pizza dough\nAbstract", "Cardamom buns\nAbstract"]),
        ]);
        assert_eq!(found[0][0], "compost");
        assert!(found[1].iter().all(|phrase| phrase.contains(' ')), "{found:?}");
        assert!(!["permalink", "introduction", "abstract"].iter().any(|word| found.concat().join(" ").contains(word)));
    }
}
