//! Groups identical files, the versions of one document, and documents from one template.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use kindred_search::title_or_name;
use kindred_store::{Filter, Listed, Snapshot};
use kindred_types::paths::{name_of, shown};
use kindred_types::{
    DocumentRef, Duplicate, DuplicateGroup, Duplicates, Field, Passage, PassageId, PassageKind, Result,
};
use tokio::task::block_in_place;

use crate::minhash::{MinHash, families};
use crate::progress::Progress;
use crate::templates::Related;
use crate::{Similarity, on_all_cores};

/// How many passages are in memory while a signature is made. So many also tell a version from a filled-in template.
const CHUNK: u32 = 512;

/// A document, with the number of the set of those that could be its versions.
type Candidate<'a> = (&'a Listed, usize);

/// The versions of each document of a family, and the documents that come from one template.
type Sorted<'a> = (Vec<Vec<&'a Listed>>, Vec<&'a Listed>);

/// What the files of a group are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// Copies of one archive or mailbox.
    WholeFiles,
    Versions,
    Alike,
}

impl Similarity {
    pub fn duplicates(&self) -> Result<Duplicates> {
        let documents = self.database.read(|snapshot| Ok(snapshot.listed_documents()?))?;
        let progress = Progress::start(&self.reporter, |activity| &mut activity.finding_duplicates, documents.len());
        let sign = |some: &[Listed]| self.signatures(some).inspect(|_| progress.advance(some.len()));
        let signatures = block_in_place(|| on_all_cores(&documents, sign))?;
        let mut related: BTreeMap<usize, Vec<Candidate>> = BTreeMap::new();
        for (family, document) in block_in_place(|| families(&signatures)).into_iter().zip(&documents) {
            related.entry(family.related).or_default().push((document, family.versions));
        }

        let related = Vec::from_iter(related.into_values());
        let sorted = block_in_place(|| on_all_cores(&related, |some| self.sort_families(some)))?;

        let mut groups = Vec::new();
        let mut containers = HashSet::new();
        self.database.read(|snapshot| {
            for (documents, alike) in sorted {
                if !alike.is_empty() {
                    groups.push(group(snapshot, &alike, Relation::Alike)?);
                }
                for versions in documents {
                    match versions[..] {
                        [only] if only.files == 1 => {}
                        // Two copies of an archive are one group, and not one for each of its members.
                        [only] if only.member.is_some() && containers.insert(only.file) => {
                            groups.push(group(snapshot, &versions, Relation::WholeFiles)?)
                        }
                        [only] if only.member.is_some() => {}
                        _ => groups.push(group(snapshot, &versions, Relation::Versions)?),
                    }
                }
            }
            Ok(())
        })?;
        groups.sort_by(|a, b| (Reverse(a.paths.len()), &a.paths).cmp(&(Reverse(b.paths.len()), &b.paths)));
        Ok(Duplicates { groups })
    }

    fn sort_families<'a>(&self, families: &[Vec<Candidate<'a>>]) -> Result<Vec<Sorted<'a>>> {
        self.database.read(|snapshot| {
            let mut all = Vec::new();
            for family in families {
                for candidates in by_mail(snapshot, family.clone())? {
                    all.push(sort(snapshot, &candidates)?);
                }
            }
            Ok(all)
        })
    }

    /// Those that the library does not have yet are made from the stored text, and kept.
    fn signatures(&self, documents: &[Listed]) -> Result<Vec<Vec<u32>>> {
        let mut made = Vec::new();
        let all = self.database.read(|snapshot| {
            let signature = |(at, listed): (usize, &Listed)| {
                if let Some(stored) = snapshot.signature(listed.document)? {
                    return Ok(stored);
                }
                let mut signature = MinHash::default();
                for first in (0..listed.passages).step_by(CHUNK as usize) {
                    let passages = snapshot.passages(PassageId::new(listed.document, first), CHUNK)?;
                    body(listed, &passages).for_each(|text| signature.add(text));
                }
                made.push(at);
                Ok(signature.finish())
            };
            documents.iter().enumerate().map(signature).collect::<Result<Vec<Vec<u32>>>>()
        })?;
        if !made.is_empty() {
            self.database.write(|change| {
                Ok(made.iter().try_for_each(|&at| change.set_signature(documents[at].document, &all[at]))?)
            })?;
        }
        Ok(all)
    }
}

/// The text of passages without running headers, which one format has and another has not.
fn body<'a>(listed: &Listed, passages: &'a [Passage]) -> impl Iterator<Item = &'a str> {
    let is_margin =
        |passage: &Passage| passage.kind == PassageKind::Aside && passage.text.len() < 200 && listed.passages > 1;
    passages.iter().filter(move |passage| !is_margin(passage)).map(Passage::own_text)
}

fn sort<'a>(snapshot: &Snapshot, candidates: &[Candidate<'a>]) -> Result<Sorted<'a>> {
    if let [(only, _)] = candidates {
        return Ok((vec![vec![only]], Vec::new()));
    }
    let mut related = Related::default();
    for &(listed, family) in candidates {
        related.add(body(listed, &snapshot.passages(PassageId::new(listed.document, 0), CHUNK)?), family);
    }
    let sorted = related.sort();
    let listed = |indexes: Vec<usize>| Vec::from_iter(indexes.into_iter().map(|at| candidates[at].0));
    Ok((sorted.documents.into_iter().map(listed).collect(), listed(sorted.alike)))
}

/// Parts a family into the copies of each mail, and all else. A reply shares most of its text with the mail that it
/// quotes, but is no version of it.
fn by_mail<'a>(snapshot: &Snapshot, family: Vec<Candidate<'a>>) -> Result<Vec<Vec<Candidate<'a>>>> {
    if family.len() == 1 {
        return Ok(vec![family]);
    }
    let mut parted: BTreeMap<Option<String>, Vec<Candidate>> = BTreeMap::new();
    for (listed, versions) in family {
        let details = snapshot.some_details(listed.file, listed.document, &[Field::MessageId])?;
        // An attachment has its mail's sender and time, but is no mail.
        let is_mail = ["eml", "emlx", "msg", ""].contains(&listed.file_type.as_str());
        let sent =
            snapshot.document(listed.document)?.filter(|_| is_mail).and_then(|mail| Some((mail.sender?, mail.sent)));
        parted
            .entry(details.first(Field::MessageId).or(sent.map(|sent| format!("{sent:?}"))))
            .or_default()
            .push((listed, versions));
    }
    Ok(parted.into_values().collect())
}

fn group(snapshot: &Snapshot, family: &[&Listed], relation: Relation) -> Result<DuplicateGroup> {
    let whole_files = relation == Relation::WholeFiles;
    let alike = relation == Relation::Alike;
    let mut files = Vec::new();
    for listed in family {
        for location in snapshot.locations(listed.document, &Filter::default())? {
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
    if alike {
        files.sort_by(|a, b| a.path.cmp(&b.path));
    } else {
        files.sort_by(|a, b| (Reverse(a.date), &a.path).cmp(&(Reverse(b.date), &b.path)));
        files.iter_mut().take(1).for_each(|file| file.newest = true);
    }
    let identical = family.iter().all(|listed| (listed.hash, &listed.member) == (family[0].hash, &family[0].member));
    Ok(DuplicateGroup { paths: files.iter().map(|file| file.path.clone()).collect(), identical, alike, files })
}
