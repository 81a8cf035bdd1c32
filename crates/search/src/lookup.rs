//! Finds a pattern's postings, reading from the word index only what the cache lacks.

use std::sync::Arc;

use kindred_store::{Anchor, Snapshot};
use kindred_text::{Forms, Language, Pattern, common_gram_key, fold, initial_key, is_sign, is_stop_word, pair_key};
use kindred_types::{DocumentId, PassageId, Result};
use quick_cache::sync::GuardResult;

use crate::across_passages::across_passages;
use crate::cache::{CachedPostings, kept_postings};
use crate::index::Index;
use crate::postings::{Literal, Lookup, Posting, Postings};
use crate::proximity::near;

/// A shorter start of a word that is being typed matches too much of the library to be of use, or quick.
const SHORTEST_PREFIX: usize = 2;
const SHORTEST_PREFIX_IF_LARGE: usize = 4;
/// How many passages are read for a verbatim text: a few milliseconds' worth.
const MOST_SOURCES: usize = 1000;

impl Index<'_> {
    pub(crate) fn find(&self, pattern: &Pattern) -> Result<Arc<Postings>> {
        self.check_cancelled()?;
        if let Pattern::OrVariant { written, variant } = pattern {
            return Ok(self.find(written)?.or(&*self.find(variant)?));
        }
        let lookup = self.lookup(pattern);
        let read_from = |first: DocumentId| self.read_postings(&lookup, first);
        // A search's stages ask for the same lookups at once. One reads, and the others wait for it.
        let (cached, reading) = match self.cache.postings.get_value_or_guard(&lookup, None) {
            GuardResult::Value(cached) => (Some(cached), None),
            GuardResult::Guard(guard) => (None, Some(guard)),
            GuardResult::Timeout => (None, None),
        };
        let found = Arc::new(match cached {
            Some(cached) if cached.generation == self.generation => return Ok(cached.found),
            Some(CachedPostings { found, generation, unsettled, visible }) if generation < self.generation => {
                let all = self.documents()?;
                let grown = self.snapshot.first_revised_since(generation)?;
                let revealed = visible.and_then(|before| (*all).clone().without(&before).iter().next());
                let unsettled = grown.into_iter().chain(revealed).fold(unsettled, DocumentId::min);
                let later = read_from(unsettled)?;
                found.updated(|document| document < unsettled && all.contains(document), later)
            }
            _ => read_from(DocumentId(0))?,
        });
        let unsettled = self.snapshot.first_unsettled()?;
        let visible = self.snapshot.is_narrowed().then(|| self.documents()).transpose()?;
        let cached = CachedPostings { found: found.clone(), generation: self.generation, unsettled, visible };
        self.cache.postings.set_capacity(kept_postings(self.passages()) as u64);
        match reading {
            // It fails only where another thread has put in an answer meanwhile.
            Some(guard) => _ = guard.insert(cached),
            None => self.cache.postings.insert(lookup, cached),
        }
        Ok(found)
    }

    /// Where a lookup is found in the documents from `first` on.
    fn read_postings(&self, lookup: &Lookup, first: DocumentId) -> Result<Postings> {
        let snapshot = self.snapshot;
        let first = PassageId::new(first, 0);
        let mut postings = Vec::new();
        let mut literal = None;
        let add = |term: &String, anchor: Anchor, new: fn(PassageId, u32) -> Posting, postings: &mut Vec<Posting>| {
            snapshot.postings_from(first, std::slice::from_ref(term), anchor, |passage, count| {
                postings.push(new(passage, count))
            })
        };
        let documents = |postings: &[Posting]| Some(postings.iter().map(|posting| posting.document()).collect());
        if let Some(Literal::Key(key) | Literal::Signed(key)) = &lookup.literal {
            add(key, Anchor::Anywhere, Posting::new, &mut postings)?;
            literal = documents(&postings);
        }
        // A start or a run of words counts once, so that a word's own forms weigh more than what it may become.
        let once = |passage: PassageId| Posting::new(passage, 1);
        if let Some((words, anchor)) = &lookup.phrase {
            let new =
                if matches!(lookup.literal, Some(Literal::Signed(_))) { Posting::of_variant } else { Posting::new };
            let phrases = match shortcut(words, *anchor) {
                Some(key) => vec![(vec![key], Anchor::Anywhere)],
                None => around_stems(snapshot, words, *anchor, &self.stem_starts())?,
            };
            for (words, anchor) in phrases {
                snapshot.postings_from(first, &words, anchor, |passage, _| postings.push(new(passage, 1)))?;
            }
        }
        if let Some(text) = &lookup.verbatim {
            postings = verbatim(snapshot, postings, text)?;
        }
        if lookup.literal == Some(Literal::Phrase) {
            literal = documents(&postings);
        }
        postings.extend(across_passages(self, &lookup.across_passages, first)?.into_iter().map(once));
        if let Some((sides, distance)) = &lookup.near {
            postings.extend(near(self, sides, *distance, first)?.into_iter().map(once));
        }
        let Forms { typed, variants, starts } = &lookup.forms;
        typed.iter().try_for_each(|term| add(term, Anchor::Anywhere, Posting::new, &mut postings))?;
        variants.iter().try_for_each(|term| add(term, Anchor::Anywhere, Posting::of_variant, &mut postings))?;
        starts.iter().try_for_each(|start| add(start, Anchor::Prefix, Posting::of_variant, &mut postings))?;
        for code in &lookup.except_languages {
            let documents = self.documents_in_language(code)?;
            postings.retain(|posting| !documents.contains(posting.document()));
        }
        Ok(Postings::merged(postings, literal))
    }

    /// The runs of terms that stand where a pattern does.
    pub(crate) fn runs_of(&self, pattern: &Pattern) -> Result<Vec<(Vec<String>, Anchor)>> {
        if let Pattern::OrVariant { written, variant } = pattern {
            return Ok([self.runs_of(written)?, self.runs_of(variant)?].concat());
        }
        let Lookup { forms, phrase, literal, .. } = self.lookup(pattern);
        let mut runs = Vec::from_iter(forms.starts.into_iter().map(|start| (vec![start], Anchor::Prefix)));
        runs.extend(forms.typed.into_iter().chain(forms.variants).map(|term| (vec![term], Anchor::Anywhere)));
        if let Some(Literal::Key(key) | Literal::Signed(key)) = literal {
            runs.push((vec![key], Anchor::Anywhere));
        }
        if let Some((words, anchor)) = phrase {
            runs.extend(around_stems(self.snapshot, &words, anchor, &self.stem_starts())?);
        }
        Ok(runs)
    }

    pub(crate) fn lookup(&self, pattern: &Pattern) -> Lookup {
        let phrase =
            |words: &[String], anchor: Anchor| Lookup { phrase: Some((words.to_vec(), anchor)), ..Lookup::default() };
        let term =
            |term: String| Lookup { forms: Forms { typed: [term].into(), ..Forms::default() }, ..Lookup::default() };
        let too_common = |word: &String| self.is_large() && word.chars().count() < SHORTEST_PREFIX_IF_LARGE;
        let is_prefix =
            |word: &String| word.chars().count() >= SHORTEST_PREFIX && !too_common(word) && !is_stop_word(word);
        let forms = |word: &str| Lookup {
            forms: Forms::of(word, &self.stemmers()),
            except_languages: self.with_stop_word(word).map(|language| language.code.clone()).collect(),
            ..Lookup::default()
        };
        match pattern {
            Pattern::Typed(word) if is_prefix(&fold(word)) => {
                Lookup { phrase: phrase(&[fold(word)], Anchor::Prefix).phrase, ..forms(word) }
            }
            Pattern::Word(word) | Pattern::Typed(word) => forms(word),
            Pattern::Sign(forms) => Lookup { forms: forms.clone(), ..Lookup::default() },
            Pattern::Pair(first, second) => term(pair_key(first, second)),
            Pattern::TypedRun(words) if words.last().is_some_and(too_common) => phrase(words, Anchor::Anywhere),
            Pattern::TypedRun(words) | Pattern::Phrase { words, prefix: true } => phrase(words, Anchor::Prefix),
            Pattern::Phrase { words, .. } if words.len() == 1 => term(words[0].clone()),
            Pattern::Phrase { words, .. } => phrase(words, Anchor::Anywhere),
            Pattern::Verbatim { words, text } => {
                Lookup { verbatim: Some(text.clone()), ..phrase(words, Anchor::Anywhere) }
            }
            Pattern::Quotation(words) => Lookup { across_passages: words.clone(), ..phrase(words, Anchor::Anywhere) },
            // The `c` of C++ is not C++.
            Pattern::Identifier { key, .. } if key.ends_with(['+', '#']) => {
                Lookup { literal: Some(Literal::Key(key.clone())), ..Lookup::default() }
            }
            Pattern::Identifier { words, key, variants } => Lookup {
                literal: Some(literal(key)),
                forms: Forms { variants: variants.clone(), ..Forms::default() },
                ..phrase(words, Anchor::Anywhere)
            },
            Pattern::OrVariant { written, .. } => self.lookup(written),
            Pattern::Near { sides, distance } => Lookup { near: Some((sides.clone(), *distance)), ..Lookup::default() },
        }
    }

    /// The library's languages that have this stop word.
    pub(crate) fn with_stop_word(&self, spelling: &str) -> impl Iterator<Item = &kindred_store::Language> {
        self.languages.iter().filter(move |language| Language::of(&language.code).has_stop_word(spelling))
    }

    /// How many passages and documents a word is a stop word in. For its IDF they count as holding it, or else "die"
    /// would seem a rare word in a German library.
    pub(crate) fn stop_word_in(&self, pattern: &Pattern) -> (usize, usize) {
        let (Pattern::Word(word) | Pattern::Typed(word)) = pattern else { return (0, 0) };
        let passages = self.with_stop_word(word).map(|language| language.passages as usize).sum();
        let documents = self.with_stop_word(word).map(|language| language.documents as usize).sum();
        (passages, documents)
    }

    pub(crate) fn stemmers(&self) -> Vec<Language> {
        self.languages.iter().map(|language| Language::of(&language.code)).collect()
    }

    /// What the keys of the library's stems start with.
    fn stem_starts(&self) -> Vec<String> {
        self.stemmers().iter().map(|language| language.stem_key("")).collect()
    }
}

fn literal(key: &str) -> Literal {
    match key {
        _ if key.contains(' ') => Literal::Phrase,
        _ if key.ends_with(is_sign) => Literal::Signed(key.to_owned()),
        _ => Literal::Key(key.to_owned()),
    }
}

/// The key that the same passages hold as a phrase, where there is one. It does not stand where the phrase does.
fn shortcut(words: &[String], anchor: Anchor) -> Option<String> {
    match (words, anchor) {
        ([first, second], Anchor::Anywhere) => common_gram_key(first, second),
        ([start], Anchor::Prefix) => initial_key(start),
        _ => None,
    }
}

/// Those whose passages have this very text. Words that stand together all over the library were copied from nowhere.
fn verbatim(snapshot: &Snapshot, postings: Vec<Posting>, text: &str) -> Result<Vec<Posting>> {
    if postings.len() > MOST_SOURCES {
        return Ok(Vec::new());
    }
    let mut kept = Vec::new();
    for posting in postings {
        let written = snapshot.passage(posting.passage())?.unwrap_or_default().text;
        kept.extend(Vec::from_iter(written.split_whitespace()).join(" ").contains(text).then_some(posting));
    }
    Ok(kept)
}

/// For the prefix `en`, FTS5 would read every `eng~` stem, which is half of the index. So such a prefix is asked for as
/// the word itself and its longer prefixes, leaving out those that end in the stems.
fn around_stems(
    snapshot: &Snapshot,
    words: &[String],
    anchor: Anchor,
    stems: &[String],
) -> Result<Vec<(Vec<String>, Anchor)>> {
    let leads_to_stems = |start: &&String| stems.iter().any(|stem| stem.starts_with(*start));
    let (Anchor::Prefix, Some(start)) = (anchor, words.last().filter(leads_to_stems)) else {
        return Ok(vec![(words.to_vec(), anchor)]);
    };
    let mut phrases = vec![(words.to_vec(), Anchor::Anywhere)];
    let mut least = format!("{start}0");
    while let Some(next) = snapshot.term_from(&least)?.and_then(|term| term.strip_prefix(start)?.chars().next()) {
        let longer = format!("{start}{next}");
        least = format!("{longer}{}", char::MAX);
        if !stems.contains(&longer) {
            phrases.extend(around_stems(snapshot, &[&words[..words.len() - 1], &[longer]].concat(), anchor, stems)?);
        }
    }
    Ok(phrases)
}
