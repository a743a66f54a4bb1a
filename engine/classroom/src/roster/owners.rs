//! Decides whose each file is. Files come together only where something shows that they are one
//! student's; otherwise they stay apart, even under one name.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    names::{Names, folded},
    tasks::Likeness,
    work::{Signer, Work},
};

/// The files of one student.
pub(super) struct Pile {
    /// What the files or their folder are called, for when nothing else names the student.
    pub(super) label: String,
    pub(super) works: Vec<Work>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Account(String),
    Id {
        id: String,
        name: String,
    },
    Browser {
        browser: String,
        name: String,
    },
    Folder(String),
    /// `rank` counts the earlier files of this name that answer the same task.
    File {
        folder: String,
        name: String,
        rank: usize,
    },
    Alone(usize),
}

/// A folder on a file's path, or the file itself, whose name could be a student's.
struct Step<'a> {
    path: &'a str,
    label: String,
}

pub(super) fn piles(works: Vec<Work>, names: &Names) -> Vec<Pile> {
    let owners = owners(&works, names);
    let mut piles = BTreeMap::new();
    for (work, (owner, label)) in works.into_iter().zip(owners) {
        piles.entry(owner).or_insert(Pile { label, works: Vec::new() }).works.push(work);
    }
    piles.into_values().collect()
}

fn owners(works: &[Work], names: &Names) -> Vec<(Owner, String)> {
    let trails: Vec<Vec<Step>> = works.iter().map(|work| trail(&work.path, names)).collect();
    let groups = groups(works, &trails);
    let holds_all = |folder: &str| works.iter().all(|work| lies_in(work, folder));
    let mut ranks: HashMap<(&str, String, usize), usize> = HashMap::new();
    let mut owners = Vec::new();
    for (index, (work, trail)) in works.iter().zip(&trails).enumerate() {
        let (folders, file) = match trail.split_last() {
            Some((last, folders)) if last.path == work.path => (folders, Some(last)),
            _ => (&trail[..], None),
        };
        let mut personal = folders.iter().filter(|folder| !groups.contains(folder.path));
        let own_folder = personal.clone().find(|folder| !holds_all(folder.path));
        let label = own_folder.or(file).or(personal.next_back());
        let label = label.map_or_else(|| stem(work.file_name()).into(), |step| step.label.clone());
        let owner = declared_owner(work, index).unwrap_or_else(|| match own_folder {
            Some(folder) => Owner::Folder(folder.path.into()),
            None => {
                let (folder, name) = (folders.last().map_or("", |it| it.path), folded(&label));
                let counts = work.answers.iter().map(|answer| {
                    let count = ranks.entry((folder, name.clone(), answer.task)).or_default();
                    std::mem::replace(count, *count + 1)
                });
                let rank = counts.max().unwrap_or_default();
                Owner::File { folder: folder.into(), name, rank }
            }
        });
        owners.push((owner, label));
    }
    join_attachments(works, owners)
}

fn declared_owner(work: &Work, index: usize) -> Option<Owner> {
    if let Some(stamp) = &work.stamp {
        return Some(Owner::Account(stamp.account.clone()));
    }
    let Signer { name, id, browser } = work.signer.as_ref()?;
    let name = folded(name);
    Some(match (id, browser) {
        (Some(id), _) => Owner::Id { id: id.to_lowercase(), name },
        (None, Some(browser)) => Owner::Browser { browser: browser.clone(), name },
        (None, None) => Owner::Alone(index),
    })
}

/// A report beside a hand-in, in a student's folder, is that student's.
fn join_attachments(works: &[Work], owners: Vec<(Owner, String)>) -> Vec<(Owner, String)> {
    let host = |folder: &str| {
        let mut owned = works.iter().zip(&owners);
        owned.find(|(work, _)| work.signer.is_some() && lies_in(work, folder)).map(|(_, it)| it)
    };
    let joined = works.iter().zip(&owners).map(|(work, owner)| match &owner.0 {
        Owner::Folder(folder) if work.is_foreign => host(folder).unwrap_or(owner).clone(),
        _ => owner.clone(),
    });
    joined.collect()
}

/// The folders of several students: those in which one task is answered under two names.
fn groups<'a>(works: &[Work], trails: &[Vec<Step<'a>>]) -> HashSet<&'a str> {
    let (mut first_names, mut groups) = (HashMap::new(), HashSet::new());
    for (work, trail) in works.iter().zip(trails) {
        let account = work.stamp.as_ref().map(|stamp| &stamp.account);
        let declared = account.or(work.signer.as_ref().map(|signer| &signer.name));
        for (depth, folder) in trail.iter().enumerate().filter(|(_, it)| it.path != work.path) {
            let Some(name) = declared.or(trail.get(depth + 1).map(|it| &it.label)) else {
                continue;
            };
            let name = folded(name);
            for answer in work.answers.iter().filter(|it| it.likeness != Likeness::Unlike) {
                if *first_names.entry((folder.path, answer.task)).or_insert(name.clone()) != name {
                    groups.insert(folder.path);
                }
            }
        }
    }
    groups
}

fn trail<'a>(path: &'a str, names: &Names) -> Vec<Step<'a>> {
    let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
    let step =
        |path: &'a str| Some(Step { path, label: names.student_in(path.rsplit('/').next()?)? });
    ends.filter_map(|end| step(&path[..end])).collect()
}

fn lies_in(work: &Work, folder: &str) -> bool {
    work.path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

fn stem(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}
