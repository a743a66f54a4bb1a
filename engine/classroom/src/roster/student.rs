//! Makes one student of a pile of files: their name, and the answer that counts for each task.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{
    Jobs, Listing, Outline,
    names::{folded, have_same_letters, squeezed, tidy},
    owners::Pile,
    tasks::Likeness,
    work::{Offer, Work},
};
use crate::{Flag, FlagKind};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Student {
    pub(crate) name: String,
    pub(crate) id: Option<String>,
    pub(crate) time: Option<String>,
    pub(crate) files: Vec<String>,
    /// One for each task.
    pub(crate) answers: Vec<Option<Answer>>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) ungraded: Vec<Listing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) file: String,
    pub(crate) code: String,
    /// Its place among the class's jobs.
    pub(crate) job: usize,
    pub(crate) is_unchanged: bool,
}

impl Student {
    pub(super) fn of(Pile { label, works }: Pile, outline: &Outline, jobs: &mut Jobs) -> Student {
        let mut flags: Vec<Flag> = works.iter().flat_map(|work| work.flags.clone()).collect();
        let (name, id) = identify(&works, &mut flags);
        let counted: Vec<Option<(&Work, &Offer)>> =
            (0..outline.tasks.len()).map(|task| choose(&works, task, &mut flags)).collect();
        if works.iter().any(|work| work.stamp.as_ref().is_some_and(|stamp| stamp.is_late)) {
            flags.push(Flag::new(FlagKind::Late, "The platform marked it as late.".into()));
        }
        if flags.is_empty() && counted.iter().all(Option::is_none) {
            flags.push(Flag::new(FlagKind::Unreadable, "No file was handed in.".into()));
        }
        let mut said = BTreeSet::new();
        flags.retain(|flag| said.insert(flag.message.clone()));
        let time = counted.iter().flatten().filter_map(|(work, _)| work.time).max();
        let answers = counted.iter().zip(&outline.tasks).map(|(counted, task)| {
            counted.map(|(work, offer)| Answer {
                file: work.path.clone(),
                code: offer.program.listing(),
                job: jobs.add(&task.id, &offer.program),
                is_unchanged: offer.likeness == Likeness::Unchanged,
            })
        });
        Student {
            name: tidy(&name.unwrap_or(label)),
            id,
            time: time.map(|time| time.format("%Y-%m-%dT%H:%M:%SZ").to_string()),
            files: works.iter().map(|work| work.path.clone()).collect(),
            answers: answers.collect(),
            flags,
            ungraded: works.iter().flat_map(|work| work.ungraded.clone()).collect(),
        }
    }
}

/// A platform's account beats what a student typed, whose spelling is taken if the two agree.
fn identify(works: &[Work], flags: &mut Vec<Flag>) -> (Option<String>, Option<String>) {
    let signed = works.iter().filter_map(|work| Some((work, work.signer.as_ref()?)));
    let latest = signed.clone().max_by_key(|(work, _)| work.recency()).map(|(_, signer)| signer);
    let stamps = works.iter().filter_map(|work| work.stamp.as_ref());
    let stamp = stamps.max_by_key(|stamp| stamp.name.is_some());
    let name = match (stamp.and_then(|stamp| stamp.name.as_ref()), latest) {
        (Some(account), Some(signer)) if !have_same_letters(account, &signer.name) => Some(account),
        (account, signer) => signer.map(|signer| &signer.name).or(account),
    };
    for (work, signer) in signed.filter(|(_, it)| name.is_some_and(|name| !agrees(name, &it.name)))
    {
        let message = format!("{} bears the name {}.", work.file_name(), signer.name);
        flags.push(Flag::new(FlagKind::OtherSignature, message));
    }
    let account = stamp.map(|stamp| tidy(&stamp.id));
    (name.cloned().or(account.clone()), account.or(latest.and_then(|signer| signer.id.clone())))
}

/// People leave out a middle name, or shorten their first.
fn agrees(account: &str, signed: &str) -> bool {
    let (account, signed) = (squeezed(account), folded(signed));
    signed.split(' ').all(|word| account.contains(&squeezed(word)))
        || have_same_letters(&account, &signed)
}

/// The latest answer. Where time does not decide, it is the one most like a changed starter, and
/// then the last by name.
fn choose<'a>(
    works: &'a [Work],
    task: usize,
    flags: &mut Vec<Flag>,
) -> Option<(&'a Work, &'a Offer)> {
    let offers = works.iter().flat_map(|work| work.answers.iter().map(move |offer| (work, offer)));
    let offers = offers.filter(|(_, offer)| offer.task == task);
    let (work, offer) = offers.clone().max_by_key(|(work, it)| (work.recency(), it.likeness))?;
    for (other, rival) in offers.filter(|(other, _)| !std::ptr::eq(*other, work)) {
        let (name, counted) = (other.file_name(), work.file_name());
        let is_earlier = match (other.recency(), work.recency()) {
            ((Some(one), _), (Some(latest), _)) if one < latest => true,
            ((_, Some(one)), (_, Some(latest))) => one < latest,
            _ => false,
        };
        if is_earlier {
            let message = format!("{} is an earlier attempt. The latest counts.", other.path);
            flags.push(Flag::new(FlagKind::EarlierAttempt, message));
        } else if rival.program != offer.program {
            let message = format!("{name} answers the same task as {counted}, which was graded.");
            flags.push(Flag::new(FlagKind::RivalFiles, message));
        }
    }
    Some((work, offer))
}

/// Flags the students who share a name or an id, since they may be one student or two.
pub(super) fn flag_doubles(students: &mut [Student]) {
    flag_equal(students, FlagKind::SameName, "name", |student| Some(folded(&student.name)));
    flag_equal(students, FlagKind::SameId, "ID", |it| it.id.as_deref().map(str::to_lowercase));
}

fn flag_equal(
    students: &mut [Student],
    kind: FlagKind,
    what: &str,
    key: impl Fn(&Student) -> Option<String>,
) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for key in students.iter().filter_map(&key) {
        *counts.entry(key).or_default() += 1;
    }
    for student in students {
        if let Some(count @ 2..) = key(student).and_then(|key| counts.get(&key).copied()) {
            let message = format!(
                "{count} rows have this {what}. Nothing shows that they are one student, so each \
                 has its own grade."
            );
            student.flags.push(Flag::new(kind, message));
        }
    }
}
