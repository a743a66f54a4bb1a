//! Literals and operators.

use crate::outline::assert_outlines;

#[test]
fn numbers() {
    assert_outlines(&[
        ("0xFF, 0o17, 0b1_01, 1_000, 00", "(tuple 255 15 5 1000 0)"),
        ("1., .5, 1e-3, 1_0.5E2", "(tuple Float(1.0) Float(0.5) Float(0.001) Float(1050.0))"),
        ("9223372036854775808", "BigInt(9223372036854775808)"),
        ("2j", "2j"),
    ]);
}

#[test]
fn strings() {
    assert_outlines(&[
        (r#"'a\n\x41\101\u00e9\U0001F600\q\'' "b""#, r#""a\nAAé😀\\q'b""#),
        (r#"r'\n\'' R"\\""#, r#""\\n\\'\\\\""#),
        (r"b'\xff\u1' rb'\0'", "Bytes([255, 92, 117, 49, 92, 48])"),
        ("'''a\r\n# b\\\r\nc'''", r#""a\n# bc""#),
        ("'{x}}', ''", r#"(tuple "{x}}" "")"#),
        (r"'\N{DEGREE SIGN}'", "\\N{…} escapes?"),
    ]);
}

#[test]
fn formatted_strings() {
    assert_outlines(&[
        ("f'{{{x}}}' '{y}'", r#"f("{" {x!_:} "}{y}")"#),
        ("f'{x!r:>{width}.{n}f}'", r#"f({x!r:">" {width!_:} "." {n!_:} "f"})"#),
        ("f'{x = } {y=:.2f}'", r#"f("x = " {x!r:} " y=" {y!_:".2f"})"#),
        ("f'{x:=10}{a != b:#x}'", r##"f({x!_:"=10"} {(a NotEqual b)!_:"#x"})"##),
        (r#"f"{d["}"]}""#, r#"f({d["}"]!_:})"#),
        (r"rf'\{x}\n'", r#"f("\\" {x!_:} "\\n")"#),
        ("f'{x:}é{f\"{y}\"}'", r#"f({x!_:} "é" {f({y!_:})!_:})"#),
    ]);
}

#[test]
fn precedence_is_pythons() {
    assert_outlines(&[
        ("a | b ^ c & d", "(BitOr a (BitXor b (BitAnd c d)))"),
        ("a & b ^ c", "(BitXor (BitAnd a b) c)"),
        ("a &= b", "a BitAnd= b"),
        ("-a ** -b", "(Negative (Power a (Negative b)))"),
        ("a ** -b * c", "(Multiply (Power a (Negative b)) c)"),
        ("not a < b is not c or d", "(Or (Not (a Less b IsNot c)) d)"),
        ("a not  in b", "(a NotIn b)"),
        ("(x := a if b else c)", "(x := (if b a c))"),
        ("lambda: a if b else c", "(lambda return (if b a c))"),
    ]);
}

#[test]
fn unpacking_takes_the_whole_operand() {
    assert_outlines(&[
        ("f(*a.b(), *c + d, k=1, **e)", "f(*a.b() *(Add c d) k=1 **e)"),
        ("x = *a.b(), *[1], *(2,)", "x = (tuple (* a.b()) (* [1]) (* (tuple 2)))"),
        ("[*a[0], *(b or c)]", "[(* a[0]) (* (Or b c))]"),
        ("a, *b = (c) = d", "(tuple a (* b)) c = d"),
    ]);
}

#[test]
fn displays_and_indices() {
    assert_outlines(&[
        ("{a: b, **c}, {a}, ()", "(tuple {a:b _:c} (set a) (tuple ))"),
        ("x[1:, ::2, ...][a,][:b]", "x[(tuple 1:_:_ _:_:2 Ellipsis)][(tuple a)][_:b:_]"),
        ("{k: v for k, v in d if k}", "(Dict (tuple k v) for (tuple k v) d [k])"),
        ("sum(x for y in z for x in y)", "sum((Generator x for y z [] for x y []))"),
    ]);
}

#[test]
fn soft_keywords_are_names() {
    assert_outlines(&[
        ("type(x).y = 1", "type(x).y = 1"),
        ("match = exec(print)", "match = exec(print)"),
        ("print(*a, sep='')", r#"print(*a sep="")"#),
    ]);
}
