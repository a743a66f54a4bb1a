//! The programs that the editor can open, with the examples that the build embeds from `content/`.

#[derive(Debug, PartialEq)]
pub struct Example {
    /// Its folder's name without the number, so that reordering loses no draft.
    pub slug: &'static str,
    pub title: &'static str,
    pub story: &'static str,
    /// The id of the course's lesson on it.
    pub lesson: &'static str,
    pub rules: &'static [&'static str],
    /// Who met the failure.
    pub source: &'static str,
    pub broken: &'static str,
    pub fixed: &'static str,
}

pub static EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

pub fn is_notebook(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".ipynb")
}

/// What the editor can open. Each keeps its own draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Program {
    Broken(&'static Example),
    Fixed(&'static Example),
    Own,
    /// One of the visitor's files, by its number.
    File(u32),
}

impl Program {
    pub fn first() -> Program {
        EXAMPLES.first().map_or(Program::Own, Program::Broken)
    }

    pub fn from_key(key: &str) -> Option<Program> {
        if let Some(number) = key.strip_prefix("file/") {
            return number.parse().ok().map(Program::File);
        }
        let examples = EXAMPLES.iter().flat_map(|it| [Program::Broken(it), Program::Fixed(it)]);
        examples.chain([Program::Own]).find(|program| program.key() == key)
    }

    /// Its name in the browser's storage.
    pub fn key(self) -> String {
        match self {
            Program::Broken(example) => format!("{}/broken", example.slug),
            Program::Fixed(example) => format!("{}/fixed", example.slug),
            Program::Own => "own".into(),
            Program::File(number) => format!("file/{number}"),
        }
    }

    pub fn example(self) -> Option<&'static Example> {
        match self {
            Program::Broken(example) | Program::Fixed(example) => Some(example),
            Program::Own | Program::File(_) => None,
        }
    }

    /// Its text before any edit. A file's is on the visitor's disk.
    pub fn original(self) -> Option<&'static str> {
        match self {
            Program::Broken(example) => Some(example.broken),
            Program::Fixed(example) => Some(example.fixed),
            Program::Own => Some("import numpy as np\nimport tensorflow as tf\n"),
            Program::File(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_states_its_target_and_has_a_key_of_its_own() {
        for example in EXAMPLES {
            for program in [Program::Broken(example), Program::Fixed(example)] {
                assert!(
                    program.original().unwrap().starts_with("# tpulab: target="),
                    "{}",
                    program.key()
                );
                assert_eq!(Program::from_key(&program.key()), Some(program));
            }
        }
    }

    #[test]
    fn every_rule_of_an_example_has_a_page() {
        let pages = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content/rules");
        for rule in EXAMPLES.iter().flat_map(|example| example.rules) {
            assert!(pages.join(format!("{rule}.md")).exists(), "{rule} has no page");
        }
    }
}
