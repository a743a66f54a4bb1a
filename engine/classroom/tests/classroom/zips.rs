//! Zips as systems make them, and as they should not be.

use crate::*;

fn replaced((path, mut bytes): File<'static>, old: &[u8], new: &[u8]) -> File<'static> {
    while let Some(start) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[start..start + old.len()].copy_from_slice(new);
    }
    (path, bytes)
}

#[test]
fn litter_is_left_out_and_old_names_are_read() {
    let class = zipped(
        "class.zip",
        &[
            file("class\\Zo?.py", solution(SCOPE)),
            file("class/bo.py", solution(SCOPE)),
            file("__MACOSX/class/._bo.py", "\0\u{5}"),
            file("class/.DS_Store", "\0"),
            file("class/.ipynb_checkpoints/bo-checkpoint.ipynb", "{}"),
        ],
    );
    // `ë` in the code page of a zip made by an old Windows.
    assert_eq!(roll(&grade(&[replaced(class, b"Zo?", b"Zo\x89")])), ["bo 2", "Zoë 2"]);
}

#[test]
fn zips_nest_three_deep() {
    let nested = |depth| {
        let wrap = |inner, _| zipped("ada.zip", &[inner]);
        only_row(&[(0..depth).fold(file("main.py", solution(SCOPE)), wrap)])
    };
    assert_eq!(nested(3).score, Some(2.0));
    assert!(nested(4).flags[0].message.contains("too many other zips"));
}

#[test]
fn a_damaged_member_costs_only_its_own_grade() {
    let (path, mut bytes) =
        zipped("class.zip", &[file("ada.py", solution(SCOPE)), file("bo.py", solution(SCOPE))]);
    bytes[80] ^= 0xff;
    assert_eq!(roll(&grade(&[(path, bytes)])), ["ada - Unreadable", "bo 2"]);
}

#[test]
fn a_member_that_claims_to_be_huge_is_not_unpacked() {
    let size = 70_001_u32;
    let class = zipped("ada.zip", &[file("main.py", "#".repeat(size as usize))]);
    let row =
        only_row(&[replaced(class, &size.to_le_bytes(), &u32::MAX.div_ceil(2).to_le_bytes())]);
    assert!(row.flags[0].message.contains("larger than 50 MB"), "{:?}", row.flags);
}

#[test]
fn one_student_s_bomb_leaves_room_for_the_next() {
    let names = Vec::from_iter((0..110).map(|number| format!("{number}.pdf")));
    let inner = zipped("", &Vec::from_iter(names.iter().map(|name| file(name, "")))).1;
    let names = Vec::from_iter((0..110).map(|number| format!("{number}.zip")));
    let bomb = zipped("", &Vec::from_iter(names.iter().map(|it| (it.as_str(), inner.clone())))).1;
    let members = [("ada_1_9001_a.zip", bomb), file("bo_2_9002_a.py", solution(SCOPE))];
    let rows = grade(&[zipped("class.zip", &members)]).students;
    assert_eq!((rows[0].score, rows[1].score), (None, Some(2.0)));
    assert!(rows[0].flags[0].message.contains("unpacks to too much"), "{:?}", rows[0].flags[0]);
    assert!(rows[0].files.len() <= 5100, "{}", rows[0].files.len());
}
