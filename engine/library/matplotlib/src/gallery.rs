//! The open figures of a run, and the way out for those that it shows.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Res, Signal, Vm};
use tpulab_report::Figure;

use crate::{
    draw,
    scene::{Canvas, Panel, Place, Point, Shared},
};

pub(crate) const DEFAULT_INCHES: Point = [6.4, 4.8];
const MAX_SHOWN_BYTES: usize = 64 << 20;
const MAX_OPEN: usize = 1000;

pub struct Gallery {
    on_figure: Box<dyn Fn(&Figure)>,
    /// The current one is last.
    open: RefCell<Vec<Shared<Canvas>>>,
    /// What `savefig` last showed, so that a `show` after it does not repeat it.
    last_shown: RefCell<Option<Figure>>,
    shown_bytes: RefCell<usize>,
}

impl Gallery {
    pub fn install(vm: &Vm, on_figure: Box<dyn Fn(&Figure)>) -> Rc<Gallery> {
        let (open, last_shown, shown_bytes) = Default::default();
        vm.extension(|| Gallery { on_figure, open, last_shown, shown_bytes })
    }

    pub(crate) fn of(vm: &Vm) -> Rc<Gallery> {
        Gallery::install(vm, Box::new(|_| ()))
    }

    pub(crate) fn new_canvas(&self, inches: Point) -> Res<Shared<Canvas>> {
        if self.open.borrow().len() >= MAX_OPEN {
            return Err(Signal::Limit(format!("more than {MAX_OPEN} figures are open")));
        }
        let canvas = Canvas { inches, title: None, panels: Vec::new(), current: None };
        Ok(self.open.borrow_mut().push_mut(Rc::new(RefCell::new(canvas))).clone())
    }

    pub(crate) fn canvas(&self) -> Res<Shared<Canvas>> {
        let current = self.open.borrow().last().cloned();
        current.map_or_else(|| self.new_canvas(DEFAULT_INCHES), Ok)
    }

    pub(crate) fn panel(&self) -> Res<Shared<Panel>> {
        let canvas = self.canvas()?;
        let current = canvas.borrow().current.clone();
        Ok(current.unwrap_or_else(|| select_panel(&canvas, Place::WHOLE)))
    }

    pub(crate) fn close(&self, closes: impl Fn(&Shared<Canvas>) -> bool) {
        self.open.borrow_mut().retain(|canvas| !closes(canvas));
    }

    pub(crate) fn show(&self, canvas: &Canvas) -> Res<Figure> {
        let figure = draw::figure(canvas);
        *self.shown_bytes.borrow_mut() += figure.svg.len();
        if *self.shown_bytes.borrow() > MAX_SHOWN_BYTES {
            let limit = MAX_SHOWN_BYTES >> 20;
            return Err(Signal::Limit(format!(
                "the program showed more than {limit} MiB of plots"
            )));
        }
        if self.last_shown.replace(Some(figure.clone())).as_ref() != Some(&figure) {
            (self.on_figure)(&figure);
        }
        Ok(figure)
    }

    /// Shows and closes every open figure, as the end of a notebook's cell does.
    pub fn show_all(&self) -> Res<()> {
        for canvas in self.open.take().iter().filter(|canvas| !canvas.borrow().panels.is_empty()) {
            self.show(&canvas.borrow())?;
        }
        self.last_shown.take();
        Ok(())
    }
}

/// Makes the panel at `place` the current one, and makes it first if need be.
pub(crate) fn select_panel(canvas: &Shared<Canvas>, place: Place) -> Shared<Panel> {
    let mut canvas = canvas.borrow_mut();
    let existing = canvas.panels.iter().find(|panel| panel.borrow().place == place).cloned();
    let panel = existing.unwrap_or_else(|| {
        canvas.panels.push_mut(Rc::new(RefCell::new(Panel::new(place)))).clone()
    });
    canvas.current.insert(panel).clone()
}
