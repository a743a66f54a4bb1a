use std::{fs, path::Path, thread};

use tpulab_exercise::{Block, Exercise, ReasonKind};

/// Each exercise of a folder of `content`, with its file's name.
fn exercises(folder: &str) -> Vec<(String, Exercise)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content").join(folder);
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        let exercise = Exercise::read(&fs::read_to_string(entry.path()).unwrap());
        (name.clone(), exercise.unwrap_or_else(|error| panic!("{name}: {error}")))
    };
    let mut all = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())));
    all.sort_by(|(a, _), (b, _)| a.cmp(b));
    all
}

/// The starter fails for its stated reason, the fixes pass, and each cheat is refused for its own.
fn assert_valid(name: &str, exercise: &Exercise) {
    let validation = pollster::block_on(exercise.validate());
    assert_eq!(validation.problems, [""; 0], "{name}");
    for task in exercise.tasks() {
        let trials = || validation.trials.iter().filter(|trial| trial.task == task.id);
        let passing = Vec::from_iter(trials().filter(|it| it.grade.passed).map(|it| &it.source));
        assert!(passing.len() >= 2 && passing[0] != passing[1], "{name}/{} has one fix", task.id);

        let cheats = trials().filter(|trial| trial.kind == "cheat");
        let told = Vec::from_iter(cheats.map(|cheat| cheat.grade.reasons[0].kind));
        let [deleted, ignored, switched, _caught, printed] = told[..] else { panic!("{told:?}") };
        let expected = [ReasonKind::NoTraining, ReasonKind::TargetChanged, ReasonKind::NoTraining];
        assert_eq!([deleted, switched, printed], expected, "{name}/{}", task.id);
        assert!(task.rules.is_empty() || ignored == ReasonKind::Silenced, "{name}: {ignored:?}");
    }
}

#[test]
fn every_lesson_and_lab_is_valid() {
    let all = [exercises("lessons"), exercises("labs")].concat();
    thread::scope(|scope| {
        for share in all.chunks(all.len().div_ceil(2)) {
            let validate = || share.iter().for_each(|(name, it)| assert_valid(name, it));
            thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, validate).unwrap();
        }
    });
}

#[test]
fn every_lesson_has_the_shape_of_one() {
    let lessons = exercises("lessons");
    assert!(lessons.len() >= 16);
    for (index, (name, lesson)) in lessons.iter().enumerate() {
        assert_eq!(*name, format!("{:02}-{}.md", index + 1, lesson.id));
        assert!(lesson.part.is_some() && lesson.minutes.is_some(), "{name}");
        let blocks = || lesson.sections.iter().flat_map(|section| &section.blocks);
        assert!(blocks().any(|block| matches!(block, Block::Question { .. })), "{name}");
        assert!(blocks().any(|block| matches!(block, Block::Wrong(_))), "{name}");
        let last_title = lesson.sections.last().unwrap().title.as_deref();
        assert_eq!(last_title, Some("On a real TPU"), "{name}");

        let is_capstone = index + 1 == lessons.len();
        assert_eq!(blocks().any(|it| matches!(it, Block::Hint { .. })), !is_capstone, "{name}");
        assert!(lesson.tasks().count() >= if is_capstone { 1 } else { 2 }, "{name}");
    }
}
