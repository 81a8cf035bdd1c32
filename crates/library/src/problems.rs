//! What is not searched, why, and what the user can do about it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kindred_indexing::{Rule, link_target, rule_in_words};
use kindred_store as store;
use kindred_store::{Queue, Snapshot, known_path};
use kindred_types::paths::{resolve, shown};
use kindred_types::{Code, FileId};

use crate::types::{LeftOut, LeftOutEntry, PathStatus, Problem, ProblemGroup, Remedy, Unsearched};
use crate::{Library, Result};

/// How many of a group are listed.
const EXAMPLES: u32 = 200;

fn listed(problem: store::Problem) -> Problem {
    let store::Problem { file, path, member, cause, .. } = problem;
    let message = kindred_extract::Problem::from_stored(cause.code, &cause.facts).message;
    Problem { file: Some(file.0), path: shown(&path), member, code: cause.code, message }
}

fn offline_sources(snapshot: &Snapshot) -> Result<Vec<Problem>> {
    let problem = |source: store::Source| Problem {
        file: None,
        path: shown(&source.path),
        member: None,
        code: Code::Offline,
        message:
            "It is missing or empty, so its documents are searched as they last were. Connect its drive, point it to \
                  its new place, or remove it."
                .to_owned(),
    };
    Ok(snapshot.sources()?.into_iter().filter(|source| source.offline).map(problem).collect())
}

/// The path by which the library lists an entry. One behind a link that leads out of the sources is spelt through that.
fn listed_path(snapshot: &Snapshot, path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for step in absolute.ancestors().filter(|step| step.is_symlink()) {
        let Some((folder, name)) = step.parent().zip(step.file_name()) else { continue };
        let link = resolve(folder).join(name);
        if snapshot.file_at(&link)?.is_some_and(|link| link.rule == Some(Rule::LinkOut.stored())) {
            return Ok(link.components().chain(absolute.components().skip(step.components().count())).collect());
        }
    }
    known_path(snapshot, path)
}

impl Library {
    pub fn problems(&self) -> Result<Vec<Problem>> {
        self.read(|snapshot| {
            Ok(offline_sources(snapshot)?.into_iter().chain(snapshot.problems()?.into_iter().map(listed)).collect())
        })
    }

    pub fn unsearched(&self) -> Result<Unsearched> {
        let (offline, problems) = self.read(|snapshot| Ok((offline_sources(snapshot)?, snapshot.problems()?)))?;
        let typed = problems.into_iter().map(|problem| {
            ((problem.cause.code == Code::Unsupported).then(|| problem.file_type.clone()), listed(problem))
        });
        let mut groups: BTreeMap<(&str, Option<String>), ProblemGroup> = BTreeMap::new();
        for (file_type, problem) in offline.into_iter().map(|problem| (None, problem)).chain(typed) {
            let blank =
                ProblemGroup { code: problem.code, file_type: file_type.clone(), count: 0, problems: Vec::new() };
            let group = groups.entry((problem.code.as_str(), file_type)).or_insert(blank);
            group.count += 1;
            group.problems.extend((group.count <= EXAMPLES.into()).then_some(problem));
        }
        let mut groups: Vec<ProblemGroup> = groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.count));
        Ok(Unsearched { groups, left_out: self.left_out()? })
    }

    /// What each rule leaves out, the largest group first.
    pub fn left_out(&self) -> Result<Vec<LeftOut>> {
        self.read(|snapshot| {
            let group = |(rule, count): (String, u32)| {
                let remedy = match Rule::from_stored(&rule) {
                    Some(Rule::Secret(_)) => Some(Remedy::Include),
                    Some(Rule::LinkOut) => Some(Remedy::AddTarget),
                    _ => None,
                };
                let entries = snapshot.left_out_by(&rule, EXAMPLES)?.into_iter().map(|entry| LeftOutEntry {
                    file: entry.file.0,
                    path: shown(&entry.path),
                    member: entry.member,
                    in_part: entry.in_part,
                    target: (remedy == Some(Remedy::AddTarget)).then(|| shown(&link_target(&entry.path))),
                });
                Ok(LeftOut { rule: rule_in_words(&rule), count: count.into(), remedy, entries: entries.collect() })
            };
            snapshot.rules_in_force()?.into_iter().map(group).collect()
        })
    }

    /// Says whether a file is searched, and if not, why.
    pub fn path_status(&self, path: &Path) -> Result<PathStatus> {
        self.read(|snapshot| {
            let path = listed_path(snapshot, path)?;
            let file = snapshot.file_at(&path)?;
            let holder = snapshot.sources()?.into_iter().rfind(|source| path.starts_with(&source.path));
            // A folder that is left out, or cannot be listed, stands for all below it.
            let inside = path
                .ancestors()
                .take_while(|above| holder.as_ref().is_some_and(|source| above.starts_with(&source.path)));
            let nearest =
                inside.map(|above| snapshot.file_at(above)).find_map(std::result::Result::transpose).transpose()?;
            let (left_out, problems) = match nearest {
                Some(entry) => (snapshot.left_out_of(entry.id)?, snapshot.problems_of(entry.id)?),
                None => Default::default(),
            };
            let problems: Vec<Problem> = problems.into_iter().map(listed).collect();
            let content = file.as_ref().and_then(|file| file.content);
            let searchable = content.map_or(Ok(false), |content| snapshot.has_text(content))?;
            let words_only = content.map_or(Ok(0), |content| snapshot.words_only_in(content))?;

            let rule = left_out.first().map(|entry| rule_in_words(&entry.rule));
            let next_step = match left_out.first().and_then(|entry| Rule::from_stored(&entry.rule)) {
                Some(Rule::Secret(_)) => " `kindred include PATH` brings it in.",
                Some(Rule::LinkOut) => " `kindred add PATH` adds what it leads to.",
                _ => "",
            };
            let message = match (&holder, &rule, problems.first()) {
                (None, ..) => "It is in no source. Add it with `kindred add`.".to_owned(),
                (.., Some(problem)) if searchable => format!("It is searched, but not wholly. {}", problem.message),
                (_, Some(rule), _) if searchable => {
                    format!("It is searched, but a part of it is left out by a rule: {rule}.{next_step}")
                }
                (_, Some(rule), _) => format!("It is left out by a rule: {rule}.{next_step}"),
                (.., Some(problem)) => format!("It is not searched. {}", problem.message),
                _ if words_only > 0 => format!(
                    "It is searched, but {words_only} of its passages are found by words only. `kindred embed-all` \
                     embeds them."
                ),
                _ if searchable => "It is searched.".to_owned(),
                _ if file.is_some_and(|file| file.queued) => "It is waiting to be read.".to_owned(),
                _ if path.is_dir() => "It is a folder of a source, and no rule leaves it out.".to_owned(),
                _ => "The last scan did not see it. Run `kindred sync`.".to_owned(),
            };
            Ok(PathStatus { path: shown(&path), searchable, rule, problems, message })
        })
    }

    /// Has files read afresh, though they have not changed.
    pub fn retry(&self, files: &[i64]) -> Result<()> {
        self.write(|change| Ok(files.iter().try_for_each(|&file| change.retry_file(FileId(file)))?))?;
        self.indexer.signals.wake_work();
        Ok(())
    }

    /// Has every file with a problem of this code read afresh.
    pub fn retry_group(&self, code: Code) -> Result<()> {
        self.write(|change| Ok(change.retry_problems(&[code])?))?;
        self.indexer.signals.wake_work();
        Ok(())
    }

    /// Has all of these files embedded, now and whenever they change. Otherwise a long log or table has only its start.
    pub fn embed_all(&self, files: &[i64]) -> Result<()> {
        self.write(|change| Ok(files.iter().try_for_each(|&file| change.embed_all(FileId(file)))?))?;
        self.indexer.signals.wake_work();
        Ok(())
    }

    /// Reads an online-only file, which makes the system download it.
    pub fn download_file(&self, file: i64) -> Result<()> {
        self.write(|change| Ok(change.queue_file(FileId(file), Queue::First)?))?;
        self.indexer.signals.wake_work();
        Ok(())
    }
}
