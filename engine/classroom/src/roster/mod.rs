//! Sorts entries into students, and finds the programs that have to be graded.

mod names;
mod owners;
mod platform;
mod student;
mod tasks;
mod work;

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use tpulab_exercise::Exercise;

pub(crate) use self::student::{Answer, Student};
use self::{
    names::{Names, folded},
    owners::Pile,
    tasks::Starters,
    work::{Reader, Work},
};
use crate::{Entry, reading::Program};

/// A class whose programs are still to be graded. The order of its entries makes no difference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    pub(crate) exercise: Outline,
    pub(crate) students: Vec<Student>,
    /// No two are the same.
    pub jobs: Vec<Job>,
    /// Of the exercise as a whole.
    pub warnings: Vec<String>,
}

/// What a gradebook needs of its exercise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub id: String,
    pub version: String,
    pub title: String,
    pub tasks: Vec<Worth>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worth {
    pub id: String,
    pub points: f64,
}

/// A program to grade.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Job {
    pub task: String,
    pub path: String,
    pub source: String,
}

/// Code that was handed in, but answers no task of this exercise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub title: String,
    pub code: String,
}

#[derive(Default)]
struct Jobs {
    jobs: Vec<Job>,
    places: HashMap<Job, usize>,
}

impl Class {
    pub fn gather(exercise: &Exercise, entries: Vec<Entry>) -> Class {
        let outline = Outline::of(exercise);
        let names = Names::new(&outline);
        let piles = owners::piles(read(exercise, &outline, &names, entries), &names);
        Class::of(exercise, outline, piles)
    }

    /// For files that are known to be one student's. Fails with the names of the students, if
    /// hand-ins or a platform name several.
    pub fn of_one(exercise: &Exercise, entries: Vec<Entry>) -> Result<Class, Vec<String>> {
        let outline = Outline::of(exercise);
        let works = read(exercise, &outline, &Names::new(&outline), entries);
        let named = works.iter().filter_map(|work| {
            let account = work.stamp.as_ref().map(|stamp| &stamp.account);
            account.or(work.signer.as_ref().map(|signer| &signer.name))
        });
        let mut seen = BTreeSet::new();
        let named: Vec<String> = named.filter(|name| seen.insert(folded(name))).cloned().collect();
        if named.len() > 1 {
            return Err(named);
        }
        Ok(Class::of(exercise, outline, vec![Pile { label: "student".into(), works }]))
    }

    fn of(exercise: &Exercise, outline: Outline, piles: Vec<Pile>) -> Class {
        let mut jobs = Jobs::default();
        let mut students: Vec<Student> =
            piles.into_iter().map(|pile| Student::of(pile, &outline, &mut jobs)).collect();
        students.sort_by_cached_key(|it| (folded(&it.name), it.id.clone(), it.files.clone()));
        student::flag_doubles(&mut students);
        Class { exercise: outline, students, jobs: jobs.jobs, warnings: warnings(exercise) }
    }
}

fn read(
    exercise: &Exercise,
    outline: &Outline,
    names: &Names,
    mut entries: Vec<Entry>,
) -> Vec<Work> {
    entries.sort_by_cached_key(|it| (it.path.clone(), serde_json::to_string(&it.content).ok()));
    entries.dedup();
    let reader = Reader { outline, names, starters: Starters::new(exercise.tasks().collect()) };
    entries.into_iter().map(|entry| reader.read(entry)).collect()
}

fn warnings(exercise: &Exercise) -> Vec<String> {
    let warning = "This exercise has no solutions, so it looks like the students' copy. Any hidden \
                   checks are missing from it; grade with your own file to include them.";
    Vec::from_iter(exercise.lacks_solutions().then(|| warning.into()))
}

impl Outline {
    fn of(exercise: &Exercise) -> Outline {
        let tasks = exercise.tasks().map(|task| Worth { id: task.id.clone(), points: task.points });
        Outline {
            id: exercise.id.clone(),
            version: exercise.version.clone(),
            title: exercise.title.clone(),
            tasks: tasks.collect(),
        }
    }
}

impl Jobs {
    fn add(&mut self, task: &str, program: &Program) -> usize {
        let (path, source) = program.file();
        let job = Job { task: task.into(), path: path.into(), source };
        *self.places.entry(job).or_insert_with_key(|job| {
            self.jobs.push(job.clone());
            self.jobs.len() - 1
        })
    }
}
