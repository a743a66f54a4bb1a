//! The gradebook as a CSV file that spreadsheets open as it is meant.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::{Gradebook, Row};

/// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_OPENERS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Excel's limit is 32,767 UTF-16 units.
const MAX_CELL_CHARACTERS: usize = 16_000;

impl Gradebook {
    pub fn csv(&self) -> String {
        let mut writer = WriterBuilder::new()
            .terminator(Terminator::CRLF)
            .quote_style(QuoteStyle::NonNumeric)
            .from_writer(Vec::from(BYTE_ORDER_MARK));
        let rows = self.students.iter().map(|row| self.cells(row));
        for record in [self.header()].into_iter().chain(rows) {
            writer.write_record(record).expect("the rows are of one length, and go to memory");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }

    fn header(&self) -> Vec<String> {
        let tasks = self.exercise.tasks.iter().map(|task| format!("Task {}", task.id));
        let before = ["Name", "ID", "Score", "Out of", "Status"].map(String::from);
        let after = ["Reasons", "Flags", "Handed in", "Files"].map(String::from);
        before.into_iter().chain(tasks).chain(after).collect()
    }

    fn cells(&self, row: &Row) -> Vec<String> {
        let number = |score: Option<f64>| score.map(|score| score.to_string()).unwrap_or_default();
        let status = match (row.score, row.needs_attention) {
            (None, _) => "not graded",
            (_, true) => "flagged",
            (_, false) => "graded",
        };
        let answered = row.tasks.iter().filter(|mark| mark.score.is_some() || mark.code.is_some());
        let reasons = answered.flat_map(|mark| {
            mark.explanation().into_iter().map(|reason| format!("{}: {reason}", mark.task))
        });
        let mut cells = vec![
            text(&row.name),
            text(row.id.as_deref().unwrap_or_default()),
            number(row.score),
            number(Some(self.max_score)),
            status.into(),
        ];
        cells.extend(row.tasks.iter().map(|mark| number(mark.score)));
        cells.extend([
            text(&Vec::from_iter(reasons).join(" ")),
            text(&Vec::from_iter(row.flags.iter().map(|flag| flag.message.as_str())).join(" ")),
            row.time.clone().unwrap_or_default(),
            text(&row.files.join(" | ")),
        ]);
        cells
    }
}

/// A cell of one line, which no spreadsheet evaluates and no terminal obeys. Where the list
/// separator is `;`, Excel starts a new cell there.
fn text(content: &str) -> String {
    let (mut cell, mut could_start_cell) = (String::new(), true);
    for character in content.chars().take(MAX_CELL_CHARACTERS) {
        if could_start_cell && FORMULA_OPENERS.contains(&character) {
            cell.push('\'');
        }
        let character = if character.is_control() { ' ' } else { character };
        could_start_cell = character == ';' || could_start_cell && matches!(character, ' ' | '"');
        cell.push(character);
    }
    cell
}
