//! Searching by a query or by an example, and the other ways in which documents are set beside each other.

use std::path::Path;

use kindred_search::{Judgement, RankedPassage, Search, Stages, completions};
use kindred_text::{ENGLISH, language_of_query};
use kindred_types::DocumentId;

use crate::types::{
    Comparison, Completion, DocumentRef, Duplicates, Facets, LibraryMap, Mark, PassageHit, Results, SearchRequest,
    Subject,
};
use crate::{Code, Error, Library, Result};

/// How many hits a request may mark.
const MOST_MARKS: usize = 64;

impl Library {
    pub async fn search(&self, request: &SearchRequest) -> Result<Results> {
        self.search_in_stages(request, Stages::FINAL_ONLY).await
    }

    /// Sends the earlier stages as they are ready, and returns the final one.
    pub async fn search_in_stages(&self, request: &SearchRequest, stages: Stages<'_>) -> Result<Results> {
        let search = self.parse(request.clone(), None)?;
        if !request.typing
            && language_of_query(&search.query.text, std::iter::empty()).is_some_and(|code| code != ENGLISH)
        {
            self.note_foreign_query();
        }
        self.searcher.run(search, stages).await
    }

    /// The best passages of all documents, with the features that the ranking's weights are fitted to.
    pub async fn candidates(&self, request: SearchRequest) -> Result<Vec<RankedPassage>> {
        self.searcher.top_passages(self.parse(request, None)?, kindred_eval::CANDIDATES).await
    }

    /// The request's `passages` best ones in one document, for its query or else for a subject.
    pub async fn passages_in(
        &self,
        id: DocumentRef,
        subject: Option<&Subject>,
        request: SearchRequest,
    ) -> Result<Vec<PassageHit>> {
        let only = Some(DocumentId(id.document));
        let results = match subject {
            Some(subject) => self.similar(subject, request, only).await?,
            None => self.searcher.run(self.parse(request, only)?, Stages::FINAL_ONLY).await?,
        };
        Ok(results.results.into_iter().flat_map(|hit| hit.passages).collect())
    }

    /// How many documents of a search there are of each type, author, year, tag and folder.
    pub async fn facets(&self, request: &SearchRequest) -> Result<Facets> {
        self.searcher.facets(Search::new(request.clone())).await
    }

    /// The library's values for the filter that a query ends in, such as `author:mo`.
    pub async fn completions(&self, query: &str) -> Result<Vec<Completion>> {
        let query = query.to_owned();
        self.searcher.with_index(move |index| completions(index, &query)).await
    }

    /// Parses the query, and looks up the documents that the request marks.
    fn parse(&self, request: SearchRequest, only: Option<DocumentId>) -> Result<Search> {
        if request.like.len() + request.unlike.len() > MOST_MARKS {
            return Err(Error::new(
                Code::Usage,
                format!("At most {MOST_MARKS} hits can be marked. Remove some marks."),
            ));
        }
        let judgement = |(Mark { path, member, passage }, wanted): (&Mark, bool)| {
            let id = match member {
                Some(member) => self.member_document(Path::new(path), member)?,
                None => self.first_document(Path::new(path))?,
            };
            Ok(Judgement { document: DocumentId(id.document), passage: *passage, wanted })
        };
        let liked = request.like.iter().map(|mark| (mark, true));
        let unliked = request.unlike.iter().map(|mark| (mark, false));
        let judgements = liked.chain(unliked).map(judgement).collect::<Result<_>>()?;
        Ok(Search { judgements, only, ..Search::new(request) })
    }

    /// Loads the models, and of a large library the sketches and the commonest words, so that the first queries are as
    /// quick as the rest. Searches go on meanwhile.
    pub async fn warm_up(&self) {
        self.models.inference.set_resting(false);
        // Whatever fails here fails again in the search that needs it, where somebody is told.
        self.search(&SearchRequest { query: "kindred".to_owned(), ..SearchRequest::default() }).await.ok();
        if self.settings().is_ok_and(|settings| settings.rerank) {
            self.searcher.load_reranker().await.ok();
        }
        self.searcher.warm_up().await.ok();
    }

    /// Ends the workers that wait for a person. Until `warm_up`, a search loads what it needs only for a while.
    pub async fn rest(&self) {
        self.models.rest();
        self.reader.stop_worker().await;
    }

    /// A search with a subject in place of the request's query. A passage or a short text is searched as if typed. A
    /// document goes by meaning, unless the mode is words. A reranker takes the subject's opening as its query.
    /// With `only`, just that document is searched.
    pub async fn similar(
        &self,
        subject: &Subject,
        request: SearchRequest,
        only: Option<DocumentId>,
    ) -> Result<Results> {
        let search = self.parse(SearchRequest { query: String::new(), ..request }, only)?;
        self.similarity.similar(&self.searcher, subject, search).await
    }

    pub async fn compare(&self, a: &Subject, b: &Subject) -> Result<Comparison> {
        self.similarity.compare(a, b).await
    }

    pub fn duplicates(&self) -> Result<Duplicates> {
        self.similarity.duplicates()
    }

    /// With `afresh`, the kept layout is thrown away.
    pub fn map(&self, afresh: bool) -> Result<LibraryMap> {
        self.similarity.map(afresh)
    }
}
