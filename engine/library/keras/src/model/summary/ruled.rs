//! Keras 2's summary: columns between ruled lines, with cells cut wherever they are too long.

use super::{Row, Table};

const TRAINABLE_WIDTH: usize = 11;
const MAX_WIDTH: usize = 1000;

pub(super) fn lines(
    table: &Table,
    rows: &[Row],
    totals: Vec<String>,
    width: Option<usize>,
    positions: Option<Vec<f64>>,
) -> Vec<String> {
    let mut width = width
        .filter(|&width| width > 0)
        .unwrap_or(if table.is_chain { 65 } else { 98 })
        .min(MAX_WIDTH);
    let positions = positions.unwrap_or(if table.is_chain {
        vec![0.45, 0.85, 1.0]
    } else {
        vec![0.3, 0.6, 0.7, 1.0]
    });
    let unit = if positions.last().is_some_and(|&last| last <= 1.0) { width as f64 } else { 1.0 };
    let mut ends = Vec::from_iter(
        positions.iter().map(|position| ((position * unit) as usize).min(MAX_WIDTH)),
    );
    if table.shows_trainable {
        width += TRAINABLE_WIDTH;
        ends.push(width);
    }
    let mut sheet = Sheet { width, ends, lines: vec!["_".repeat(width)] };
    sheet.cells(&table.headings(), 0);
    sheet.lines.push("=".repeat(width));
    sheet.rows(rows, 0);
    [sheet.lines, vec!["=".repeat(width)], totals, vec!["_".repeat(width)]].concat()
}

struct Sheet {
    width: usize,
    /// Where each column ends.
    ends: Vec<usize>,
    lines: Vec<String>,
}

impl Sheet {
    fn rule(&mut self, filler: &str, depth: usize) {
        let border = "|".repeat(depth);
        self.lines.push(format!(
            "{border}{}{border}",
            filler.repeat(self.width.saturating_sub(2 * depth))
        ));
    }

    fn rows(&mut self, rows: &[Row], depth: usize) {
        for (index, row) in rows.iter().enumerate() {
            self.cells(&row.cells, depth);
            if !row.inner.is_empty() {
                self.rule("¯", depth + 1);
                self.rows(&row.inner, depth + 1);
                self.rule("¯", depth);
            }
            if depth == 0 || index + 1 < rows.len() {
                self.rule(" ", depth);
            }
        }
    }

    fn cells(&mut self, cells: &[String], depth: usize) {
        let mut rests: Vec<&str> = cells.iter().map(String::as_str).take(self.ends.len()).collect();
        let (border, last) = ("|".repeat(depth), rests.len().saturating_sub(1));
        while rests.iter().any(|rest| !rest.is_empty()) {
            let (mut line, mut start) = (format!("{border} "), 0);
            for (column, (rest, &end)) in rests.iter_mut().zip(&self.ends).enumerate() {
                let margin =
                    if column == last { 0 } else { 3 } + if column == 0 { depth } else { 0 };
                let (part, later) =
                    rest.split_at(cut(rest, end.saturating_sub(start + margin).max(1)));
                line = format!(
                    "{:<1$}",
                    line + part,
                    end.saturating_sub(if column == last { depth } else { 0 })
                );
                (*rest, start) = (later, end);
            }
            self.lines.push(line + &border);
        }
    }
}

/// Where to end a line of at most `room` characters: after the first item of a list, if one ends.
fn cut(text: &str, room: usize) -> usize {
    let fitting = text.char_indices().nth(room).map_or(text, |(at, _)| &text[..at]);
    let item_ends =
        ["),", "},", "],", "',"].iter().filter_map(|mark| Some(fitting.find(mark)? + mark.len()));
    item_ends.min().unwrap_or(fitting.len())
}
