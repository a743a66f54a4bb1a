//! JSON that is read a level at a time, and stays a slice of its file.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use serde_json::value::RawValue;

#[derive(Clone, Copy)]
pub(super) struct Json<'a>(&'a RawValue);

pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

/// `text` with a zero of the same width for each `NaN` and `Infinity`, which Python writes into
/// saved outputs and JSON lacks.
pub(crate) fn strict(text: &str) -> Cow<'_, str> {
    let mut result = Cow::Borrowed(text);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'N' | b'I' if !is_quoted => {
                let rest = text.get(offset..).unwrap_or_default();
                if let Some(word) = ["NaN", "Infinity"].iter().find(|word| rest.starts_with(*word))
                {
                    let zero = format!("{:<1$}", 0, word.len());
                    result.to_mut().replace_range(offset..offset + word.len(), &zero);
                }
            }
            _ => {}
        }
    }
    result
}

impl<'a> Fields<'a> {
    /// Empty if `text` is JSON but no object.
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Fields<'a>> {
        let other = |_| serde_json::from_str::<&RawValue>(text).map(|_| BTreeMap::new());
        serde_json::from_str(text).or_else(other).map(Fields)
    }

    pub(super) fn get(&self, name: &str) -> Option<Json<'a>> {
        self.0.get(name).copied().map(Json)
    }
}

impl<'a> Json<'a> {
    /// As it is written in the file.
    pub(super) fn raw(self) -> &'a str {
        self.0.get()
    }

    /// Where it stands in `whole`, which it must be a slice of.
    pub(super) fn range_in(self, whole: &str) -> Range<usize> {
        let start = self.raw().as_ptr().addr() - whole.as_ptr().addr();
        start..start + self.raw().len()
    }

    /// Empty unless this is an object.
    pub(super) fn fields(self) -> Fields<'a> {
        Fields(serde_json::from_str(self.raw()).unwrap_or_default())
    }

    /// The value that these keys lead to.
    pub(super) fn at(self, keys: &[&str]) -> Option<Json<'a>> {
        keys.iter().try_fold(self, |json, key| json.fields().get(key))
    }

    pub(super) fn items(self) -> Option<Vec<Json<'a>>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.raw()).ok()?;
        Some(items.into_iter().map(Json).collect())
    }

    /// The fields of each item, in one pass over the text: saved pictures make it long.
    pub(super) fn objects(self) -> Option<Vec<Fields<'a>>> {
        match serde_json::from_str::<Vec<_>>(self.raw()) {
            Ok(objects) => Some(objects.into_iter().map(Fields).collect()),
            Err(_) => Some(self.items()?.into_iter().map(Json::fields).collect()),
        }
    }

    pub(super) fn string(self) -> Option<String> {
        serde_json::from_str(self.raw()).ok()
    }

    /// A string, or a list of strings joined.
    pub(super) fn text(self) -> Option<String> {
        match self.items() {
            Some(lines) => lines.into_iter().map(Json::string).collect(),
            None => self.string(),
        }
    }
}
