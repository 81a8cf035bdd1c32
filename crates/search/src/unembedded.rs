//! Says so where a search by meaning passes over the rest of long logs, tables of figures and programs.

use kindred_types::Result;

use crate::Index;
use crate::scope::Scope;

pub fn notice(index: &Index, scope: &Scope) -> Result<Option<String>> {
    let documents = index.library.words_only_documents()?;
    let which = match documents.into_iter().filter(|&document| scope.allows(document)).count() {
        0 => return Ok(None),
        1 => "One long log, table or program is".to_owned(),
        count => format!("{count} long logs, tables or programs are"),
    };
    Ok(Some(format!("{which} only partly searched by meaning. The rest is found by its words.")))
}
