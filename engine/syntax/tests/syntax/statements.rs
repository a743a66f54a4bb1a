//! Statements, layout, scopes and notebook lines.

use std::rc::Rc;

use tpulab_syntax::{
    LineIndex,
    ast::{FunctionDef, ParamKind, StmtKind},
    parse,
};

use crate::outline::assert_outlines;

fn function(source: &str) -> Rc<FunctionDef> {
    let module = parse(source);
    assert_eq!(module.errors, []);
    let StmtKind::Function { def, .. } = &module.body[0].kind else { panic!("not a function") };
    def.clone()
}

#[test]
fn simple_statements() {
    assert_outlines(&[
        ("a = b = 1; del a, b[0];", "a b = 1; del a b[0]"),
        ("x: List[int] | None = []", "x: (BitOr List[int] None) = []"),
        ("raise A from b\nraise\nassert a, b", "raise A b; raise _ _; assert a b"),
        ("import a.b as c, d\nfrom ..e import *", "import a.b d; from ..e []"),
        ("from __future__ import (division,)", "from __future__ [division]"),
    ]);
}

#[test]
fn compound_statements() {
    assert_outlines(&[
        ("if a: b; c\nelif lambda: d:\n  e\nelse: f", "if a {b; c} {if (lambda return d) {e} {f}}"),
        ("for a, b in c, d:\n  break\nelse:\n  e", "for (tuple a b) (tuple c d) {Break} {e}"),
        ("while x := f(): continue", "while (x := f()) {Continue} {}"),
        (
            "try: a\nexcept (A, B) as e: b\nexcept: c\nelse: d\nfinally: f",
            "try {a} except (tuple A B) e {b} except _ _ {c} {d} {f}",
        ),
        ("with a if b else c as d, e: f", "with (if b a c) as d e as _ {f}"),
        ("with (a as b,\n  c as (d, e)): f", "with a as b c as (tuple d e) {f}"),
        ("with (a as b): f", "with a as b {f}"),
        ("@a.b\n@c(1)\ndef f() -> int: pass", "def f [a.b c(1)] {Pass}"),
        ("class A(B, metaclass=C):\n  x = 1", "class A [B metaclass=C] {x = 1}"),
    ]);
}

#[test]
fn unsupported_statements_keep_their_names() {
    assert_outlines(&[
        ("async def f():\n  async with a as b: return await b", "async?[f]"),
        ("match p:\n  case P(x) | [x]:\n    y = 1\nz", "match[x y]; z"),
        ("type Pair = tuple[int, int]", "type?[Pair]"),
        ("try: a = 1\nexcept* E as e: pass", "except*?[a e]"),
    ]);
}

#[test]
fn layout() {
    assert_outlines(&[
        (
            "\u{feff}if a:\r\n\tb = 1 + \\\r\n2\r\n\r\n# c\r\n\tc\rd",
            "if a {b = (Add 1 2); c} {}; d",
        ),
        ("if a:\n    (b. # why\nc)\n    d", "if a {b.c; d} {}"),
        ("", ""),
    ]);
}

#[test]
fn notebook_lines() {
    assert_outlines(&[
        (
            "%%time\n!pip install \\\n  it's (x\ny",
            "_ <- %%time; _ <- !pip install \\\n  it's (x; y",
        ),
        ("if a:\n  files = !ls\n  t=%timeit f()", "if a {files <- !ls; t <- %timeit f()} {}"),
        ("(a\n % b\n != c)", "((Modulo a b) NotEqual c)"),
        ("a \\\n% b\n'''\n!ls'''", r#"(Modulo a b); "\n!ls""#),
    ]);
}

#[test]
fn spans_and_comments() {
    let source = "é = f(1, # one\n  '#') # two\nif é:\n  x = !ls\n# three";
    let module = parse(source);
    let texts: Vec<_> = module.body.iter().map(|statement| statement.span.text(source)).collect();
    assert_eq!(texts, ["é = f(1, # one\n  '#')", "if é:\n  x = !ls"]);
    let comments: Vec<_> = module.comments.iter().map(|span| span.text(source)).collect();
    assert_eq!(comments, ["# one", "# two", "# three"]);
}

#[test]
fn bindings() {
    let def = function(
        "def f(a):\n global g\n nonlocal n\n g = n = b = [c for c in a if (d := c)]\n import e.x\n \
         for h.i, j in a: del k\n class L: m = 1\n o = lambda: (p := (yield))",
    );
    assert_eq!(def.bindings.locals.join(" "), "a b d e j k L o");
    assert_eq!(
        (def.bindings.globals.join(" "), def.bindings.nonlocals.join(" ")),
        ("g".into(), "n".into())
    );
    assert!(!def.is_generator);
    assert!(function("def f():\n with a: x = yield from b").is_generator);
}

#[test]
fn parameters() {
    use ParamKind::*;
    let def = function("def f(a, /, b: int = 1, *c: str, d, e=2, **g): pass");
    let kinds: Vec<_> = def.params.iter().map(|param| param.kind).collect();
    assert_eq!(
        kinds,
        [PositionalOnly, Ordinary, ExtraPositional, KeywordOnly, KeywordOnly, ExtraKeywords]
    );
    let defaulted = def.params.iter().filter(|param| param.default.is_some());
    assert_eq!(defaulted.map(|param| &*param.name).collect::<String>(), "be");
}

#[test]
fn line_index_counts_characters() {
    let index = LineIndex::new("\u{feff}aé=\r\nb\rc\n");
    let positions = [0, 3, 5, 6, 9, 11, 99].map(|offset| index.position(offset));
    assert_eq!(positions, [(1, 1), (1, 1), (1, 2), (1, 3), (2, 1), (3, 1), (4, 1)]);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|line| index.text(line)), ["", "aé=", "b", "c", "", ""]);
}
