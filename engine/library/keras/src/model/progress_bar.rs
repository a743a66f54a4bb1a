//! Keras's progress bar, in the style of Keras 2.15 or of Keras 3.
//!
//! On the host the times are the emulator's own. Under a TPU strategy they are left out, as
//! they would pass for a TPU's.

use std::fmt::Write;

use tpulab_python::Value;
use tpulab_tensor::DType;
use tpulab_tensorflow::{Out, Tf};

use super::logs::Logs;

const SECONDS_BETWEEN_REDRAWS: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
enum Verbosity {
    Silent,
    Bar,
    LinePerEpoch,
}

pub(super) struct ProgressBar {
    tf: Tf,
    verbosity: Verbosity,
    total: Option<u64>,
    done: u64,
    started: f64,
    drawn_at: f64,
    drawn_width: usize,
}

impl ProgressBar {
    pub(super) fn new(tf: &Tf, verbose: &Value, total: Option<u64>) -> Out<ProgressBar> {
        let verbosity = match if verbose.as_str().is_some() { 1 } else { verbose.to::<i64>()? } {
            0 => Verbosity::Silent,
            1 => Verbosity::Bar,
            _ => Verbosity::LinePerEpoch,
        };
        Ok(ProgressBar {
            tf: tf.clone(),
            verbosity,
            total,
            done: 0,
            started: tf.vm.now(),
            drawn_at: f64::NEG_INFINITY,
            drawn_width: 0,
        })
    }

    pub(super) fn heading(&self, text: &str) -> Out<()> {
        if self.verbosity != Verbosity::Silent {
            self.tf.vm.print(&format!("{text}\n"))?;
        }
        Ok(())
    }

    pub(super) fn advance(&mut self, steps: u64, logs: &Logs) -> Out<()> {
        self.done += steps;
        let now = self.tf.vm.now();
        if self.verbosity == Verbosity::Bar
            && Some(self.done) != self.total
            && now - self.drawn_at >= SECONDS_BETWEEN_REDRAWS
        {
            self.drawn_at = now;
            self.draw(logs, "")?;
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, logs: &Logs) -> Out<()> {
        self.total = Some(self.total.unwrap_or(self.done));
        self.done = self.total.unwrap_or_default();
        match self.verbosity {
            Verbosity::Silent => Ok(()),
            Verbosity::Bar => self.draw(logs, "\n"),
            Verbosity::LinePerEpoch => Ok(self.tf.vm.print(&self.summary_line(logs))?),
        }
    }

    /// Seconds since the start, unless they must not be shown.
    fn elapsed(&self) -> Option<f64> {
        (!self.tf.scope().is_tpu()).then(|| (self.tf.vm.now() - self.started).max(0.0))
    }

    fn summary_line(&self, logs: &Logs) -> String {
        let (count, values) = (format!("{0}/{0}", self.done), values(&self.tf, logs));
        let Some(elapsed) = self.elapsed() else { return format!("{count}{values}\n") };
        let per_step = duration(elapsed / self.done.max(1) as f64);
        if self.tf.has_keras3() {
            format!("{count} - {elapsed:.0}s - {per_step}/step{values}\n")
        } else {
            format!(
                "{count} - {elapsed:.0}s{values} - {}/epoch - {per_step}/step\n",
                duration(elapsed)
            )
        }
    }

    fn draw(&mut self, logs: &Logs, ending: &str) -> Out<()> {
        let line = format!("{}{}{}", self.bar(), self.timing(), values(&self.tf, logs));
        let previous_width = std::mem::replace(&mut self.drawn_width, line.chars().count());
        Ok(self.tf.vm.print(&format!("\r{line:<previous_width$}{ending}"))?)
    }

    fn bar(&self) -> String {
        let Some(total) = self.total else { return format!("{:>7}/Unknown", self.done) };
        let count = format!("{:>digits$}/{total}", self.done, digits = total.to_string().len());
        let filled =
            |width: u64| (width.saturating_mul(self.done) / total.max(1)).min(width) as usize;
        if self.tf.has_keras3() {
            // Keras 3 tells the two parts apart by colour, which plain text does not have.
            return format!("{count} {:─<20}", "━".repeat(filled(20)));
        }
        let tip = if self.done < total { '>' } else { '=' };
        let done = filled(30)
            .checked_sub(1)
            .map_or(String::new(), |length| format!("{}{tip}", "=".repeat(length)));
        format!("{count} [{done:.<30}]")
    }

    fn timing(&self) -> String {
        let Some(elapsed) = self.elapsed() else { return String::new() };
        let per_step = elapsed / self.done.max(1) as f64;
        let remaining = self
            .total
            .filter(|&total| self.done < total)
            .map(|total| per_step * (total - self.done) as f64);
        match (self.tf.has_keras3(), remaining) {
            (true, _) => {
                format!(" {:.0}s {}/step", remaining.unwrap_or(elapsed), duration(per_step))
            }
            (false, Some(remaining)) => format!(" - ETA: {remaining:.0}s"),
            (false, None) => format!(" - {elapsed:.0}s {}/step", duration(per_step)),
        }
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. | 0.0 => format!("{seconds:.0}s"),
        1e-3.. => format!("{:.0}ms", seconds * 1e3),
        _ => format!("{:.0}us", seconds * 1e6),
    }
}

fn values(tf: &Tf, logs: &Logs) -> String {
    let mean = |value: &Value| {
        let mean =
            || tf.mean(&tf.cast(&tf.tensor(value).ok()?, DType::F64).ok()?, None, false).ok();
        value.to::<f64>().ok().or_else(|| mean()?.known_value()?.item_f64())
    };
    let numbers = logs.0.iter().filter_map(|(name, value)| Some((name, mean(value)?)));
    numbers.fold(String::new(), |mut text, (name, value)| {
        let spec = if value.abs() > 1e-3 { ".4f" } else { ".4e" };
        let _ = write!(
            text,
            " - {name}: {}",
            tpulab_python::format_scalar(&Value::Float(value), spec).unwrap_or_default()
        );
        text
    })
}
