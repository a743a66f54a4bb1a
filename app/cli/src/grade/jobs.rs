//! Grades each program in a process of its own, since nothing less survives a stack overflow or a
//! failed allocation.

use std::{
    env,
    io::{self, IsTerminal, Write},
    num::NonZeroUsize,
    process::{Command, Stdio},
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::{Context, Result};
use tpulab_classroom::{Job, Outcome};
use tpulab_exercise::Exercise;

use crate::{Status, terminal};

/// Each may hold 256 MiB of arrays.
const MAX_DEFAULT_WORKERS: usize = 8;
const MAX_CAUSE_CHARACTERS: usize = 200;

/// The outcomes, in the order of `jobs`.
pub fn grade_all(
    markdown: &str,
    jobs: &[Job],
    workers: Option<NonZeroUsize>,
) -> Result<Vec<Outcome>> {
    let tpulab = env::current_exe().context("cannot find tpulab's own program")?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = workers.map_or(cores.min(MAX_DEFAULT_WORKERS), usize::from);
    let outcomes: Vec<OnceLock<Outcome>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let (next, shows_progress) = (AtomicUsize::new(0), io::stderr().is_terminal());
    let work = || loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some((job, outcome)) = jobs.get(index).zip(outcomes.get(index)) else { break };
        if shows_progress {
            let _ = write!(io::stderr(), "\rGrading program {} of {}", index + 1, jobs.len());
        }
        outcome.get_or_init(|| {
            let asked = ask(Command::new(&tpulab).arg("grade-job"), markdown, job);
            asked.unwrap_or_else(|error| Outcome::Crashed(error.to_string()))
        });
    };
    thread::scope(|scope| {
        for _ in 0..workers.min(jobs.len()) {
            scope.spawn(work);
        }
    });
    if shows_progress {
        let _ = write!(io::stderr(), "\r{:40}\r", "");
    }
    Ok(outcomes.into_iter().map(|it| it.into_inner().unwrap_or(Outcome::Stopped)).collect())
}

fn ask(command: &mut Command, markdown: &str, job: &Job) -> io::Result<Outcome> {
    let pipe = Stdio::piped;
    let mut child = command.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // If the child is gone already, its status says more than this error would.
        let _ = stdin.write_all(&serde_json::to_vec(&(markdown, job))?);
    }
    let output = child.wait_with_output()?;
    Ok(serde_json::from_slice(&output.stdout).map(Outcome::Graded).unwrap_or_else(|_| {
        let said = String::from_utf8_lossy(&output.stderr);
        let words = Vec::from_iter(said.split_whitespace()).join(" ");
        let cause = if words.is_empty() { output.status.to_string() } else { words };
        Outcome::Crashed(cause.chars().take(MAX_CAUSE_CHARACTERS).collect())
    }))
}

/// The other end of [`ask`].
pub fn grade_job() -> Result<Status> {
    let (markdown, job): (String, Job) = serde_json::from_reader(io::stdin().lock())?;
    let exercise = Exercise::read(&markdown)?;
    let task = exercise.task(&job.task).context("the exercise has no such task")?;
    terminal::print_json(&pollster::block_on(task.grade(&job.path, &job.source)))?;
    Ok(Status::Success)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_dies_is_a_crash_with_its_cause() {
        let job = Job { task: "a".into(), path: "main.py".into(), source: "#".repeat(1 << 20) };
        for (script, cause) in
            [("echo 'it\npanicked' >&2; exit 101", "it panicked"), ("kill -9 $$", "SIGKILL")]
        {
            let outcome = ask(Command::new("sh").args(["-c", script]), "", &job).unwrap();
            assert!(matches!(&outcome, Outcome::Crashed(it) if it.contains(cause)), "{outcome:?}");
        }
    }
}
