//! A parsed source with its target: what a check and a run both start from.

use std::{
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use tpulab_matplotlib::Gallery;
use tpulab_python::{CAN_RUN, Console, Ending, Mode, Vm};
use tpulab_report::{Location, Progress, Remark, World};
use tpulab_syntax::{LineIndex, Span, ast::Stmt};
use tpulab_target::{Settings, Target, TargetError, directive};
use tpulab_tensor::Accelerator;
use tpulab_tensorflow::{Ledger, Machine};

use crate::{
    Limits, Project,
    document::Document,
    hover::Probe,
    inference::{Inference, infer},
    libraries::Libraries,
    listing::Listing,
    memory, samples,
    sources::Sources,
};

pub(crate) struct Program<'a> {
    pub(crate) document: &'a Document,
    pub(crate) sources: &'a Sources,
    /// Of the whole of `sources`.
    pub(crate) lines: LineIndex<'a>,
    pub(crate) target: Target,
    /// What the program implies about its target.
    pub(crate) inferred: Vec<(Span, String)>,
    pub(crate) not_covered: Option<(Span, String)>,
    pub(crate) accelerator: Option<Rc<dyn Accelerator>>,
    /// In place of a run's usual ones.
    pub(crate) limits: Option<Limits>,
    /// Whether `# tpulab: ignore` comments silence findings.
    pub(crate) heeds_ignores: bool,
}

/// A check prints nothing and has no clock.
struct Nowhere;

impl World for Nowhere {
    fn stdout(&self, _: &str) {}

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        0.0
    }
}

struct WorldConsole(Rc<dyn World>);

impl Console for WorldConsole {
    fn stdout(&self, text: &str) {
        self.0.stdout(text);
    }

    fn stderr(&self, text: &str) {
        self.0.stderr(text);
    }

    fn now(&self) -> f64 {
        self.0.now()
    }

    fn files(&self) -> Vec<(String, Rc<[u8]>)> {
        samples::files().chain(self.0.files()).collect()
    }
}

impl<'a> Program<'a> {
    pub(crate) fn new(
        document: &'a Document,
        sources: &'a Sources,
        settings: &Settings,
        project: &dyn Project,
    ) -> Result<Program<'a>, TargetError> {
        let comments = sources.module.comments.iter().map(|comment| comment.text(&sources.text));
        let stated = settings.or(&directive::settings(comments)?).or(&project.settings());
        let Inference { target, reasons, not_covered } =
            infer(&stated, sources, document.saved.as_deref());
        let lines = LineIndex::new(&sources.text);
        Ok(Program {
            document,
            sources,
            lines,
            target,
            inferred: reasons,
            not_covered,
            accelerator: None,
            limits: None,
            heeds_ignores: true,
        })
    }

    /// Where `span` is in the file or cell that it starts in.
    pub(crate) fn location(&self, span: Span) -> Location {
        let Some(piece) = self.sources.piece_at(span.start) else {
            return Location::new((1, 1), (1, 1));
        };
        let lines_before = self.lines.line(piece.span.start) - 1;
        let position = |offset: u32| {
            let (line, column) = self.lines.position(offset.min(piece.span.end));
            let line = line.saturating_sub(lines_before);
            (line, column + piece.margin(line))
        };
        Location::new(position(span.start), position(span.end)).in_cell(piece.cell)
    }

    pub(crate) fn remark(&self, span: Span, message: String) -> Remark {
        let mut remark = Remark::new(message, self.location(span));
        remark.path = self.sources.path_of(span).map(String::from);
        remark
    }

    pub(crate) fn remarks(&self, remarks: &[(Span, String)]) -> Vec<Remark> {
        remarks.iter().map(|(span, message)| self.remark(*span, message.clone())).collect()
    }

    /// Gives the endings of the cells that ended early, and what was learnt.
    pub(crate) async fn evaluate(
        &self,
        mode: Mode,
        cells: &[&[Stmt]],
        target: &Target,
        world: Rc<dyn World>,
        probe: Option<Rc<Probe>>,
    ) -> (Vec<Ending>, Rc<Ledger>) {
        let _allowance = memory::allowance(self.limits);
        let listing = (mode == Mode::Run).then(|| Listing::new(self.sources, &self.document.path));
        let libraries =
            Box::new(Libraries { imports: self.sources.imports.clone(), probe, listing });
        let vm = Vm::new(mode, libraries, Rc::new(WorldConsole(world.clone())));
        tpulab_numpy::runtime(&vm).set_accelerator(self.accelerator.clone());
        let ledger = Rc::<Ledger>::default();
        let screen = world.clone();
        let gallery = (!vm.is_check())
            .then(|| Gallery::install(&vm, Box::new(move |figure| screen.figure(figure))));
        let on_progress = Box::new(move |progress: &Progress| world.progress(progress));
        Machine::new(target.clone(), ledger.clone(), tpulab_rules::judge, on_progress).install(&vm);
        if let Some(limits) = &self.limits {
            limits.impose(&vm);
        }
        let endings = vm.execute_cells(cells).await;
        if let (true, Some(gallery)) = (CAN_RUN, gallery) {
            // As in a notebook, figures that are left open appear, up to the limit on plots.
            let _ = gallery.show_all();
        }
        (endings, ledger)
    }

    /// Evaluates, without data, the statements that start no later than `last`.
    pub(crate) fn evaluate_now(
        &self,
        last: u32,
        target: &Target,
        probe: Option<Rc<Probe>>,
    ) -> (Vec<Ending>, Rc<Ledger>) {
        let mut cells = self.sources.cells_before(u32::MAX);
        for cell in &mut cells {
            *cell = &cell[..cell.partition_point(|statement| statement.span.start <= last)];
        }
        let mut evaluation =
            pin!(self.evaluate(Mode::Check, &cells, target, Rc::new(Nowhere), probe));
        loop {
            // A check waits for nothing outside itself, so the first poll ends it.
            if let Poll::Ready(result) =
                evaluation.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return result;
            }
        }
    }
}
