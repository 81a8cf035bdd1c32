//! Finds the words of a query that name its first hit. In "how many people work at Costco", "Costco" picks the report,
//! which says "we" of itself, and the rest must pick the place.

use kindred_store::Filter;
use kindred_text::{Pattern, Query, is_stop_word, name_words, tokens};
use kindred_types::{DocumentId, Result};

use crate::index::Index;
use crate::postings::Postings;

/// In a shorter document there is little to choose from.
const LEAST_PASSAGES: u32 = 12;
/// Where neither the file's name nor the title has a word, it names a document that has it in this many passages, one
/// of them among the first few.
const LEAST_MENTIONS: usize = 5;
const OPENING_PASSAGES: u32 = 3;
/// A word of a file's name also names the file if it is this many times as frequent there as in the whole library.
const DENSER: usize = 3;
/// What the name keeps of its weight, as it may also be the topic.
pub const NAME_WEIGHT: f32 = 0.3;

#[derive(Debug, Clone)]
pub struct NamedDocument {
    pub document: DocumentId,
    /// The words that name it, as they were typed, and the query's text without them.
    pub name: String,
    pub rest: String,
    /// The whole query, with less weight on the name.
    pub query: Query,
}

impl NamedDocument {
    pub fn of(index: &Index, query: &Query, id: DocumentId) -> Result<Option<Self>> {
        let snapshot = index.snapshot;
        let Some(document) = snapshot.document(id)?.filter(|document| document.passages >= LEAST_PASSAGES) else {
            return Ok(None);
        };
        let file: String = snapshot.locations(id, &Filter::default())?.iter().map(|at| name_words(&at.path)).collect();
        let title = tokens(document.title.as_deref().unwrap_or_default());
        let passages: usize = index.languages.iter().map(|language| language.passages as usize).sum();
        let names = |word: &str, found: &Postings| {
            let here = found.in_document(id);
            let all = found.list.len();
            let has_most = !here.is_empty() && 2 * here.len() >= all;
            let is_denser = !here.is_empty() && here.len() * passages >= DENSER * all * document.passages as usize;
            let opens = here.len() >= LEAST_MENTIONS && here[0].passage().index() < OPENING_PASSAGES;
            let in_file_name = file.split(' ').any(|part| part == word);
            in_file_name && (has_most || is_denser)
                || has_most && (opens || title.iter().any(|token| token.word == word))
        };

        let mut query = query.clone();
        let mut naming = Vec::new();
        for clause in query.clauses.iter_mut().filter(|clause| !clause.piece) {
            let word = match &clause.pattern {
                Pattern::Word(word) | Pattern::Typed(word) => word,
                Pattern::Identifier { words, .. } if words.len() == 1 => &words[0],
                _ => continue,
            };
            let word = tokens(word).into_iter().map(|token| token.word).collect::<String>();
            if word.contains(char::is_alphabetic) && names(&word, &*index.find(&clause.pattern)?) {
                clause.count *= NAME_WEIGHT;
                naming.push(word);
            }
        }
        let is_name = |run: &&str| tokens(run).first().is_some_and(|token| naming.contains(&token.word));
        let (name, rest): (Vec<&str>, Vec<&str>) = query.text.split_whitespace().partition(is_name);
        let name = Vec::from_iter(name.iter().map(|run| &run[tokens(run)[0].range.clone()])).join(" ");
        let rest = rest.join(" ");
        let asks_more = tokens(&rest).iter().any(|token| !is_stop_word(&token.word));
        Ok((!name.is_empty() && asks_more).then_some(Self { document: id, name, rest, query }))
    }
}
