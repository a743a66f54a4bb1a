//! From a file's bytes to its text, and back.

use tpulab_engine::{Encoding, decode};

#[test]
fn each_encoding_is_read_and_written_back() {
    let files: [(&[u8], &str, bool); 10] = [
        (b"caf\xc3\xa9", "café", false),
        (b"\xef\xbb\xbfcaf\xc3\xa9", "café", false),
        (b"\xff\xfe\xe9\0=\xd8B\xde", "é🙂", true),
        (b"\xfe\xff\0\xe9", "é", true),
        (b"caf\xe9 \x93\x80\x94", "café “€”", true),
        (b"# -*- coding: latin-1 -*-\n\xe9", "\né", false),
        (b"#!/bin/python\r\n# vim: fileencoding=cp1251\r\n\xff", "\nя", false),
        (b"# coding=Shift_JIS\n\x82\xa0", "\nあ", false),
        (b"x = 1\n# coding: cp1251\n\xc3\xa9", "\né", false),
        (b"# Label encoding: one-hot\n\xc3\xa9", "\né", false),
    ];
    for (bytes, ending, is_refused_by_python) in files {
        let (text, encoding) = (decode(bytes).unwrap(), Encoding::of(bytes).unwrap());
        assert!(text.ends_with(ending) && !text.starts_with('\u{feff}'), "{text}");
        assert_eq!(encoding.objection().is_some(), is_refused_by_python, "{text}");
        assert_eq!(encoding.encode(&encoding.decode(bytes).unwrap()).unwrap(), bytes);
    }
}

#[test]
fn what_cannot_be_read_or_written_names_its_cause() {
    let files: [(&[u8], &str); 4] = [
        (b"# coding: utf-8\n\ncaf\xe9", "line 3 is not valid UTF-8"),
        (b"# coding: home-made\n\xe9", "the unknown `home-made`"),
        (b"x\0=\0", "UTF-16 with no byte order mark"),
        (b"\xff\xfex\0=", "line 1 is not valid UTF-16LE"),
    ];
    for (bytes, cause) in files {
        assert!(decode(bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let refusal = Encoding::of(b"\xe9").unwrap().encode("あ").unwrap_err();
    assert!(refusal.to_string().contains("windows-1252 lacks"), "{refusal}");
}
