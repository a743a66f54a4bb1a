//! Jupyter's file format, versions 4 and 3. It reads only the parts that it needs, and knows
//! where each cell's code stands in the file, so that a rewrite touches nothing else.

mod json;
mod rewrite;
mod saved;

use tpulab_report::Cell;
use tpulab_syntax::LineIndex;

use self::json::{Fields, Json};
pub(crate) use self::{json::strict, saved::Saved};
use crate::InputError;

pub(crate) struct Notebook<'a> {
    file: &'a str,
    metadata: Option<Json<'a>>,
    pub(crate) cells: Vec<CodeCell<'a>>,
}

pub(crate) struct CodeCell<'a> {
    pub(crate) number: u32,
    pub(crate) code: String,
    /// The JSON that `code` comes from.
    stored: Json<'a>,
    fields: Fields<'a>,
}

/// The code cells of a notebook's JSON.
pub fn notebook_cells(source: &str) -> Result<Vec<Cell>, InputError> {
    let json = strict(source);
    let cells = Notebook::parse(&json)?.cells.into_iter();
    Ok(cells.map(|cell| Cell { number: cell.number, source: cell.code }).collect())
}

/// The line of a notebook's file that holds a line of a cell, for tools that know no cells.
pub fn line_in_notebook(source: &str, cell: u32, line: u32) -> Option<u32> {
    let source = &*strict(source);
    let cells = Notebook::parse(source).ok()?.cells;
    let stored = cells.iter().find(|it| it.number == cell)?.stored;
    let items = stored.items().unwrap_or_default();
    let item = items.get(line.saturating_sub(1) as usize).or(items.last()).unwrap_or(&stored);
    Some(LineIndex::new(source).line(item.range_in(source).start.try_into().ok()?))
}

impl<'a> Notebook<'a> {
    /// `file` must have been made [`strict`].
    pub(crate) fn parse(file: &'a str) -> Result<Notebook<'a>, InputError> {
        Notebook::read(file).map_err(InputError::Notebook)
    }

    fn read(file: &'a str) -> Result<Notebook<'a>, String> {
        if file.trim().is_empty() {
            return Err("it is empty".into());
        }
        let root = Fields::parse(file.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("its JSON is broken: {error}"))?;
        let mut cells = Vec::new();
        for (number, fields) in (1..).zip(all_cells(&root).ok_or("it has no list of `cells`")?) {
            let kind = fields.get("cell_type").and_then(Json::string);
            match &*kind.ok_or_else(|| format!("cell {number} has no `cell_type`"))? {
                "code" => {}
                // The last two are nbformat 3's.
                "markdown" | "raw" | "heading" | "html" => continue,
                other => {
                    return Err(format!("cell {number} has the unknown `cell_type` {other:?}"));
                }
            }
            let Some(stored) = fields.get("source").or(fields.get("input")) else { continue };
            let code = stored.text().ok_or_else(|| {
                format!("the source of cell {number} is neither text nor a list of lines")
            })?;
            cells.push(CodeCell { number, code, stored, fields });
        }
        Ok(Notebook { file, metadata: root.get("metadata"), cells })
    }
}

/// Version 3 keeps its cells in worksheets.
fn all_cells<'a>(root: &Fields<'a>) -> Option<Vec<Fields<'a>>> {
    if let Some(cells) = root.get("cells") {
        return cells.objects();
    }
    let sheets = root.get("worksheets")?.items()?;
    let cells = sheets.iter().map(|sheet| sheet.fields().get("cells")?.objects());
    Some(cells.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}
