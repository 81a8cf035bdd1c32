//! What is searched for: a request with its parsed query.

use kindred_store::Selection;
use kindred_text::Query;
use kindred_types::{DocumentId, FileId, QueryVector, Result, SearchRequest};

use crate::candidates::DEFAULT_PASSAGES;
use crate::meaning::Wanted;
use crate::scope::Scope;
use crate::steering::Judgement;
use crate::{Index, selection};

const DEFAULT_LIMIT: u32 = 10;
/// How many documents each side proposes, unless more hits are asked for.
const POOL: usize = 100;

#[derive(Clone)]
pub struct Search {
    /// Its `query` is the text that was parsed.
    pub request: SearchRequest,
    pub query: Query,
    /// The query stands for a whole document, whose like is wanted.
    pub by_example: bool,
    /// Stands for the query's text by meaning. If absent, the text is embedded.
    pub vector: Option<QueryVector>,
    /// Of the request's marks.
    pub judgements: Vec<Judgement>,
    /// A file, and documents, that are no hits.
    pub except: (Option<FileId>, Vec<DocumentId>),
    /// The one document that is searched, whatever the filters.
    pub only: Option<DocumentId>,
}

impl Search {
    pub fn new(request: SearchRequest) -> Self {
        let query = Query::parse(&request.query, request.typing);
        Self {
            request,
            query,
            by_example: false,
            vector: None,
            judgements: Vec::new(),
            except: Default::default(),
            only: None,
        }
    }

    /// The query's quotation marks and dashes are not meant as operators.
    pub fn of_prose(request: SearchRequest) -> Self {
        Self::new(SearchRequest { query: as_prose(&request.query), ..request })
    }

    pub(crate) fn limit(&self) -> usize {
        self.request.limit.unwrap_or(DEFAULT_LIMIT) as usize
    }

    pub(crate) fn passages(&self) -> usize {
        self.request.passages.map_or(DEFAULT_PASSAGES, |count| count.max(1) as usize)
    }

    pub(crate) fn wanted(&self) -> Wanted {
        Wanted {
            pool: POOL.max(self.limit() + 1),
            least: self.limit() + 1,
            passages: self.passages().max(DEFAULT_PASSAGES),
        }
    }

    pub(crate) fn scope(&self, index: &Index) -> Result<(Selection, Scope)> {
        let selection = selection(&self.query, &self.request)?;
        let mut unwanted = Vec::new();
        for Judgement { document, .. } in self.judgements.iter().filter(|it| !it.wanted) {
            unwanted.push(*document);
            // Or a reply that quotes the mail would take its place.
            if self.request.threads {
                unwanted.extend(index.snapshot.conversation(*document)?);
            }
        }
        let scope = Scope::new(index, &self.query, &selection)?.without(&self.except.1).without(&unwanted);
        Ok((selection, self.only.into_iter().fold(scope, Scope::only)))
    }
}

pub fn as_prose(query: &str) -> String {
    query.replace(['"', '“', '”'], " ").replace(" -", " ")
}
