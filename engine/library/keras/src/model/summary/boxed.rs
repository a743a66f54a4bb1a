//! Keras 3's summary in a terminal of 80 columns: a box, with cells wrapped between words.

use super::{Row, Table};

pub(super) fn lines(table: &Table, rows: &[Row], totals: Vec<String>) -> Vec<String> {
    let widths: &[usize] = match (table.is_chain, table.shows_trainable) {
        (true, false) => &[31, 22, 13],
        (true, true) => &[27, 21, 10, 5],
        (false, false) => &[19, 17, 10, 17],
        (false, true) => &[17, 15, 9, 14, 5],
    };
    let rule = |[left, line, cross, right]: [&str; 4]| {
        format!(
            "{left}{}{right}",
            Vec::from_iter(widths.iter().map(|width| line.repeat(width + 2))).join(cross)
        )
    };
    let framed = |cells: &[String], border: &str| {
        let cells =
            Vec::from_iter(cells.iter().zip(widths).map(|(cell, &width)| wrapped(cell, width)));
        let line = |line: usize| {
            let padded = cells.iter().zip(widths).enumerate().map(|(column, (cell, &width))| {
                let text = cell.get(line).map_or("", String::as_str);
                match column {
                    2 => format!(" {text:>width$} "),
                    _ if table.shows_trainable && column + 1 == widths.len() => {
                        format!(" {text:^width$} ")
                    }
                    _ => format!(" {text:<width$} "),
                }
            });
            format!("{border}{}{border}", Vec::from_iter(padded).join(border))
        };
        Vec::from_iter((0..cells.iter().map(Vec::len).max().unwrap_or_default()).map(line))
    };
    let mut lines = vec![rule(["┏", "━", "┳", "┓"])];
    lines.extend(framed(&table.headings(), "┃"));
    lines.push(rule(["┡", "━", "╇", "┩"]));
    for (index, cells) in flattened(rows, 0).iter().enumerate() {
        lines.extend((index > 0).then(|| rule(["├", "─", "┼", "┤"])));
        lines.extend(framed(cells, "│"));
    }
    lines.push(rule(["└", "─", "┴", "┘"]));
    lines.extend(totals.iter().map(|total| format!(" {total}")));
    lines
}

fn flattened(rows: &[Row], depth: usize) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for row in rows {
        let mut cells = row.cells.clone();
        if let (1.., Some(name)) = (depth, cells.first_mut()) {
            *name = format!("{}└ {name}", "   ".repeat(depth));
        }
        all.push(cells);
        all.extend(flattened(&row.inner, depth + 1));
    }
    all
}

/// A word that is too long for a line of its own ends in an ellipsis.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ if word.chars().count() > width => {
                lines.push(word.chars().take(width - 1).chain(['…']).collect())
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
