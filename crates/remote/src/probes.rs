//! Finds out which texts a server embeds as the local model does.

use std::collections::HashSet;
use std::time::Duration;

use kindred_store::dot;
use kindred_types::RemoteState;
use kindred_types::engine::TokenCount;

use crate::client::Client;
use crate::fault::Fault;
use crate::features::{Feature, features};
use crate::reference::{Reference, agree};

/// A server must get all of these right. One of them ends each later request.
pub const PLAIN: [&str; 3] = [
    "The ferry leaves the harbour at dawn.",
    "Dr. O'Neil paid 1,250.75 pounds (twice!); was that \"well-spent\"?",
    "Either party may end this lease by giving sixty days' written notice: the deposit is then returned, less the \
     cost of any repairs that the landlord can prove.",
];

/// A text goes to a server only if each of its features is in one of these that the server got right, and in none that
/// it got wrong. They are short, so that one wrong token shows, and each keeps to its own features.
const KINDS: [(&str, &str); 26] = [
    ("line breaks", " Tides\nhigh\tlow\r\n\n  noon   dusk \n"),
    ("code", "a[i] {b*c_d}/5% g&h #j@k\\"),
    ("formulas", "x=$b+c ~e^f|g `j` a<=b>c"),
    ("accented Latin", "Été à Łódź: Straße, niño, Ærø, İzmir, Việt"),
    ("combining accents", "cafe\u{301} nai\u{308}ve pin\u{303}a"),
    ("ligatures", "ﬁne\u{A0}oﬀer… 5 µm² ½ Ａ™，"),
    ("typography", "“Yes” – ‘no’ — «so» • §3"),
    ("Chinese punctuation", "a。「b」、c"),
    ("symbols", "€5 ± 3° × 2 ≤ £9 → © − ∞"),
    ("invisible characters", "har\u{AD}bour \u{200B}wall\u{FEFF} gate\u{200E}"),
    ("emoji", "fine 😀 day 🌊"),
    ("Greek", "Η θάλασσα είναι ήρεμη, ΟΔΟΣ"),
    ("Cyrillic", "Ёж нашёл свой дом, її ґанок"),
    ("Armenian", "Ծովը հանգիստ է"),
    ("Georgian", "ზღვა მშვიდია"),
    ("Hebrew", "הים שקט הבוקר"),
    ("Arabic", "البحر هادئ إلى آخر اليوم"),
    ("Devanagari", "आज समुद्र बहुत शांत है"),
    ("Bengali", "আজ সমুদ্র খুব শান্ত"),
    ("Tamil", "இன்று கடல் அமைதியாக உள்ளது"),
    ("Telugu", "సముద్రం ప్రశాంతంగా ఉంది"),
    ("Thai", "วันนี้ทะเล สงบมาก"),
    ("Chinese", "今天的大海很平静"),
    ("Japanese", "ボートがゆっくりすすんでいます"),
    ("Korean", "오늘 바다는 아주 잔잔합니다"),
    (
        "very long words",
        "key 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef01234567",
    ),
];

/// The long probes are made of these, which are one token each in most vocabularies. So they are as long in bytes and
/// in words as any prose of as many tokens, for a server that cuts by those.
const WORDS: &str = "mountain teacher window market doctor summer island letter garden engine church bridge forest \
                     coffee soldier library winter kitchen science village animal silver station justice morning \
                     painting harvest captain machine desert festival hospital language river theory planet football";
/// The words by which one long probe exceeds the last.
const STEP_WORDS: usize = 6;
/// No longer text is sent. Passages are shorter but for rare ones.
const MOST_TOKENS: u32 = 512;
const TEXTS_A_REQUEST: usize = 9;
/// A server may have to load its model first.
const TIMEOUT: Duration = Duration::from_secs(40);
/// How often a probe is sent again to a server that is busy or drops it, and the longest wait for that.
const RETRIES: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const SHORTEST_WAIT: Duration = Duration::from_millis(250);

/// What a server has shown that it gets right.
#[derive(Debug, Default)]
pub struct Trust {
    features: HashSet<Feature>,
    tokens: u32,
    bytes: usize,
    /// In words for the user.
    pub exceptions: Vec<String>,
}

impl Trust {
    pub fn covers(&self, text: &str, count: TokenCount) -> bool {
        count.tokens <= self.tokens && text.len() <= self.bytes && features(text, count).is_subset(&self.features)
    }
}

pub struct Probing<'a> {
    pub client: &'a Client,
    pub reference: &'a Reference,
}

impl Probing<'_> {
    /// The server is asked first, so that one which is away costs no loading of the model.
    pub async fn run(&self) -> Result<Trust, Fault> {
        let plain = PLAIN.map(|text| self.reference.prefixed(text));
        for (text, given) in plain.iter().zip(self.ask(&plain).await?) {
            let given = given?;
            if !agree(&self.reference.probe_vector(text).await?, &given) {
                return Err(self.reference.foreign());
            }
        }
        let mut trust = self.kinds().await?;
        (trust.tokens, trust.bytes) = self.longest().await?;
        trust.exceptions.push(format!("more than {} tokens", trust.tokens));
        Ok(trust)
    }

    async fn kinds(&self) -> Result<Trust, Fault> {
        let texts = KINDS.map(|(_, text)| self.reference.prefixed(text));
        let answers = self.ask(&texts).await?;
        let counts = self.reference.count(texts.to_vec()).await?;
        // Every text has what the prefix has, and the plain probes have proved that.
        let of_prefix = features(&self.reference.prefixed("a"), TokenCount::default());
        let mut trust = Trust::default();
        let mut barred = HashSet::from([Feature::Special]);
        for (((name, _), text), (given, count)) in KINDS.iter().zip(&texts).zip(answers.into_iter().zip(counts)) {
            let local = self.reference.probe_vector(text).await?;
            if given.is_ok_and(|given| agree(&local, &given)) {
                trust.features.extend(features(text, count));
            } else {
                barred.extend(features(text, count));
                trust.exceptions.push((*name).to_owned());
            }
        }
        trust.features = &(&trust.features - &barred) | &of_prefix;
        Ok(trust)
    }

    /// The tokens and bytes of the longest text that it is sure to read whole, by bisection.
    async fn longest(&self) -> Result<(u32, usize), Fault> {
        let limit = MOST_TOKENS.min(self.reference.model.profile.token_limit);
        let words = Vec::from_iter(WORDS.split(' ').cycle().take(limit as usize));
        let lengths = (1..=words.len()).step_by(STEP_WORDS);
        let texts = Vec::from_iter(lengths.map(|length| self.reference.prefixed(&words[..length].join(" "))));
        let counts = self.reference.count(texts.clone()).await?;
        let mut read = 0;
        let mut cut = counts.partition_point(|count| count.tokens <= limit);
        let mut next = cut.saturating_sub(1);
        while next > read {
            if self.reads_past(&texts[next - 1], &texts[next]).await? {
                read = next
            } else {
                cut = next
            }
            next = read.midpoint(cut);
        }
        let sure = read.checked_sub(1).ok_or_else(|| self.reference.foreign())?;
        Ok((counts[sure].tokens, texts[sure].len()))
    }

    /// A few words more hardly move a long text's vector, so it is not enough that the two models agree on it.
    async fn reads_past(&self, shorter: &str, text: &str) -> Result<bool, Fault> {
        let Some(Ok(given)) = self.ask(&[text.to_owned()]).await?.pop() else { return Ok(false) };
        let whole = self.reference.probe_vector(text).await?;
        let start = self.reference.probe_vector(shorter).await?;
        Ok(agree(&whole, &given) && dot(&whole, &given) > dot(&start, &given))
    }

    /// The outer fault is the server's, and an inner one may be that text's.
    async fn ask(&self, texts: &[String]) -> Result<Vec<Result<Vec<f32>, Fault>>, Fault> {
        let mut answers = Vec::new();
        for texts in texts.chunks(TEXTS_A_REQUEST) {
            if let Ok(vectors) = self.post(texts).await? {
                answers.extend(vectors.into_iter().map(Ok));
                continue;
            }
            for text in texts.chunks(1) {
                answers.push(self.post(text).await?.map(|vectors| vectors.concat()));
            }
        }
        Ok(answers)
    }

    async fn post(&self, texts: &[String]) -> Result<Result<Vec<Vec<f32>>, Fault>, Fault> {
        for tries in 0.. {
            let fault = match self.client.embed(texts.to_vec(), TIMEOUT).await {
                Ok(vectors) => return Ok(Ok(vectors)),
                Err(fault) => fault,
            };
            let asked = fault.retry_after();
            let wait = asked.unwrap_or_default().max(SHORTEST_WAIT * (1 << tries));
            match fault.state() {
                RemoteState::Failing if asked.is_none() && tries > 0 => return Ok(Err(fault)),
                RemoteState::Failing if asked.is_none() => {}
                RemoteState::Failing | RemoteState::Busy if tries < RETRIES && wait <= LONGEST_WAIT => {
                    tokio::time::sleep(wait).await;
                }
                // The server may have closed a connection that was kept.
                RemoteState::Unreachable if tries == 0 && fault != Fault::TooSlow => {}
                _ => return Err(fault),
            }
        }
        Err(Fault::TooSlow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Else a server that fails on one would be denied the texts of another.
    #[test]
    fn no_two_probes_share_a_feature() {
        let mut seen = HashSet::new();
        for (name, text) in KINDS {
            let own = features(text, TokenCount::default());
            assert!(!own.is_empty() && own.is_disjoint(&seen), "{name}: {own:?}");
            seen.extend(own);
        }
        assert!(PLAIN.iter().all(|text| features(text, TokenCount::default()).is_empty()));
    }
}
