//! Files that are not UTF-8.

use std::fs;

use crate::{BAD_CAST, Folder};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

#[test]
fn a_file_is_checked_run_and_fixed_in_its_own_encoding() {
    let script = format!("print('café'); x = {BAD_CAST}\r\n");
    let clean = Folder::with(&[("a.py", &script)]);
    let findings = clean.tpulab("check a.py --format json").of_files("findings");
    assert_eq!(clean.tpulab("check --fix a.py").stderr, "made 1 fix\n");
    for encode in [utf16, latin1] {
        let folder = Folder::with(&[]);
        let path = folder.0.path().join("a.py");
        fs::write(&path, encode(&script)).unwrap();
        let checked = folder.tpulab("check a.py --format json");
        assert_eq!(checked.of_files("findings"), findings);
        assert!(checked.of_files("tidied").to_string().contains("Python would refuse"));
        assert_eq!(folder.tpulab("check --fix a.py").status, 0);
        assert_eq!(fs::read(&path).unwrap(), encode(&clean.read("a.py")));
        fs::write(&path, encode("print('café')")).unwrap();
        let ran = folder.tpulab("run a.py");
        assert!(ran.stdout == "café\n" && ran.stderr.contains("Python would refuse"));
    }
}
