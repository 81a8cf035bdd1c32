//! Groups identical files, and the versions of one document.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use kindred_error::Result;
use kindred_search::title_or_name;
use kindred_store::{Field, Filter, Kind, Listed, PassageId, Snapshot};
use kindred_types::paths::{name_of, shown};
use kindred_types::{DocumentRef, Duplicate, DuplicateGroup, Duplicates};
use tokio::task::block_in_place;

use crate::minhash::{MinHash, families};
use crate::{Similarity, on_all_cores};

/// How many passages are in memory while a signature is made.
const CHUNK: u32 = 512;

impl Similarity {
    pub fn duplicates(&self) -> Result<Duplicates> {
        let documents = self.database.read(|library| Ok(library.listed_documents()?))?;
        let signatures = block_in_place(|| on_all_cores(&documents, |some| self.signatures(some)))?;
        let mut by_family: BTreeMap<usize, Vec<&Listed>> = BTreeMap::new();
        for (family, document) in block_in_place(|| families(&signatures)).into_iter().zip(&documents) {
            by_family.entry(family).or_default().push(document);
        }

        let (mut groups, mut containers) = (Vec::new(), HashSet::new());
        self.database.read(|library| {
            let families = by_family.into_values().map(|family| by_mail(library, family));
            for family in &families.collect::<Result<Vec<_>>>()?.concat() {
                match family[..] {
                    [only] if only.files == 1 => {}
                    // Two copies of an archive are one group, and not one for each of its members.
                    [only] if only.member.is_some() && containers.insert(only.file) => {
                        groups.push(group(library, family, true)?)
                    }
                    [only] if only.member.is_some() => {}
                    _ => groups.push(group(library, family, false)?),
                }
            }
            Ok(())
        })?;
        groups.sort_by(|a, b| (Reverse(a.paths.len()), &a.paths).cmp(&(Reverse(b.paths.len()), &b.paths)));
        Ok(Duplicates { groups })
    }

    /// Those that the library does not have yet are made from the stored text, and kept.
    fn signatures(&self, documents: &[Listed]) -> Result<Vec<Vec<u32>>> {
        let mut made = Vec::new();
        let all = self.database.read(|library| {
            let signature = |(at, listed): (usize, &Listed)| {
                if let Some(stored) = library.signature(listed.document)? {
                    return Ok(stored);
                }
                let mut signature = MinHash::default();
                for first in (0..listed.passages).step_by(CHUNK as usize) {
                    let passages = library.passages(PassageId::new(listed.document, first), CHUNK)?;
                    // One format has running headers where another has none.
                    let is_margin = |passage: &kindred_store::Passage| {
                        passage.kind == Kind::Aside && passage.text.len() < 200 && listed.passages > 1
                    };
                    passages
                        .iter()
                        .filter(|passage| !is_margin(passage))
                        .for_each(|passage| signature.add(passage.own_text()));
                }
                made.push(at);
                Ok(signature.finish())
            };
            documents.iter().enumerate().map(signature).collect::<Result<Vec<Vec<u32>>>>()
        })?;
        if !made.is_empty() {
            self.database.write(|library| {
                Ok(made.iter().try_for_each(|&at| library.set_signature(documents[at].document, &all[at]))?)
            })?;
        }
        Ok(all)
    }
}

/// Parts a family into the copies of each mail, and all else. A reply shares most of its text with the mail that it
/// quotes, but is no version of it.
fn by_mail<'a>(library: &Snapshot, family: Vec<&'a Listed>) -> Result<Vec<Vec<&'a Listed>>> {
    if family.len() == 1 {
        return Ok(vec![family]);
    }
    let mut parted: BTreeMap<Option<String>, Vec<&Listed>> = BTreeMap::new();
    for listed in family {
        let details = library.some_details(listed.file, listed.document, &[Field::MessageId])?;
        // An attachment has its mail's sender and time, but is no mail.
        let is_mail = ["eml", "emlx", "msg", ""].contains(&listed.file_type.as_str());
        let sent =
            library.document(listed.document)?.filter(|_| is_mail).and_then(|mail| Some((mail.sender?, mail.sent)));
        parted
            .entry(details.first(Field::MessageId).or(sent.map(|sent| format!("{sent:?}"))))
            .or_default()
            .push(listed);
    }
    Ok(parted.into_values().collect())
}

fn group(library: &Snapshot, family: &[&Listed], whole_files: bool) -> Result<DuplicateGroup> {
    let mut files = Vec::new();
    for listed in family {
        for location in library.locations(listed.document, &Filter::default())? {
            files.push(Duplicate {
                id: DocumentRef { file: location.file.0, document: listed.document.0 },
                path: shown(&location.path),
                member: listed.member.clone().filter(|_| !whole_files),
                title: if whole_files {
                    name_of(&location.path)
                } else {
                    title_or_name(&listed.title, &listed.member, &location.path)
                },
                file_type: location.file_type,
                date: location.dates.time(),
                newest: false,
            });
        }
    }
    files.sort_by(|a, b| (Reverse(a.date), &a.path).cmp(&(Reverse(b.date), &b.path)));
    files.iter_mut().take(1).for_each(|file| file.newest = true);
    let identical = family.iter().all(|listed| (listed.hash, &listed.member) == (family[0].hash, &family[0].member));
    Ok(DuplicateGroup { paths: files.iter().map(|file| file.path.clone()).collect(), identical, files })
}
