//! Programs that ask for too much are stopped by a limit that names itself, and reach nothing real.

use std::rc::Rc;

use tpulab_engine::{Limits, Settings, check, run_trial};

use crate::programs::*;

const IMPORTS: &str = "import numpy as np, tensorflow as tf, math\n";

/// How a run under these limits ends; empty if it finishes.
fn ending(source: &str, steps: u64, memory_bytes: u64) -> String {
    let (mut limits, settings) = (Limits::EXERCISE, Settings::default());
    (limits.python_steps, limits.memory_bytes) = (steps, memory_bytes);
    let trial = run_trial("a.py", source, &settings, "", limits, Rc::new(Printed::default()));
    pollster::block_on(trial).unwrap().run.error.map(|error| error.message).unwrap_or_default()
}

#[test]
fn a_run_names_the_limit_and_a_check_goes_on() {
    let brackets = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    let excesses = [
        ("10**10**10", "an integer would have more than 1048576 bits"),
        ("1 << 10**12", "an integer would have more than 1048576 bits"),
        ("'a' * 10**12", "one value would take more than 256 MiB"),
        ("list(range(10**12))", "one value would take more than 256 MiB"),
        ("t = ()\nfor _ in range(31): t = (t,) * 9\n{t: 1}", "more than 256 MiB"),
        ("tf.zeros([10**6, 10**6])", "limit of 512 GiB for one array"),
        ("np.ones((10**6, 10**6))", "limit of 512 GiB for one array"),
        ("tf.random.normal([10**5, 10**5])", "memory limit of 1073741824 bytes"),
        (&brackets, "nests deeper than the 200 levels"),
        ("def f(n): return f(n + 1)\nif tf: f(0)", "maximum recursion depth exceeded"),
        ("for _ in range(10**9): print('x' * 10**5)", "printed more than 16 MiB"),
        ("for _ in range(10**9): print()", "printed more than 500000 times"),
    ];
    for (program, limit) in excesses {
        let source = format!("{IMPORTS}{program}\n{BAD_CAST}");
        let error = run(&[], "a.py", &source).1.unwrap();
        assert!(error.message.contains(limit), "{program:.60}: {}", error.message);
        let last = check_script(&source).findings.pop().map(|finding| finding.rule);
        assert_eq!(last.as_deref(), Some("string-cast-to-float"), "{program:.60}");
    }
}

#[test]
fn a_check_joins_unknown_branches_or_says_where_it_stopped() {
    let branch = |at| format!("if mystery.a{at}:\n    x += {at}\nelse:\n    x *= 2\n");
    let branches: String = (0..50).map(branch).collect();
    let report = check_script(&format!("import mystery\nx = 0\n{branches}{BAD_CAST}"));
    assert_eq!(places(&report), [("string-cast-to-float", None, 203)]);
    let report = check_script("import math\nmath.factorial(10**9)");
    assert!(report.unfollowed[0].message.ends_with("more than 2000000 steps"), "{report:?}");
}

#[test]
fn whatever_piles_up_meets_the_limit_on_memory() {
    let piles = [
        "while True: kept.append('a' * 10**6)",
        "while True: kept.append([0] * 10**4)",
        "while True: kept = [kept]",
        "while True: kept.append('a' * 200 + str(len(kept)))",
        "while True: kept.append(np.arange(10**5))",
        "while True: cycle = ['a' * 10**5]; cycle.append(cycle)",
        "def g(): yield\nwhile True: kept.append(g()); next(kept[-1])",
        "@tf.function\ndef f(x):\n    for _ in range(10**9): x = x + 1\nf(tf.ones([]))",
        "x = v = tf.Variable(1.0)\nwith tf.GradientTape():\n    while True: x = x + v",
    ];
    for pile in piles {
        let ending = ending(&format!("{IMPORTS}kept = []\n{pile}"), 100_000_000, 8 << 20);
        assert!(ending.ends_with("would hold more than 8 MiB of memory"), "{pile}: {ending}");
    }
    assert_eq!(ending("for _ in range(100): text = 'a' * 10**6", 100_000_000, 8 << 20), "");
}

#[test]
fn work_on_large_values_costs_steps() {
    let large = "import re\ns, t = 'ab' * 10**5, 'ab' * 10**5\nb = s.encode()\nn = 1 << 2**17\n\
        p = (0,) * 20000\nl, m = list(p), [1, *p[1:]]\ne = set(range(2000))\n";
    let laps =
        |work: &str| ending(&format!("{large}for _ in range(4000): {work}"), 400_000, 1 << 28);
    assert_eq!(laps("pass"), "");
    let works = "len(s); 'c' in s; b'c' in b; s == t; [s] == [t]; {s: 1}; {p: 1}; s[1]; b[1:]; \
        l < m; e == e; repr(s); f'{s:.1}'; -n, -n; n == n, n < n; l[:1] = [0]; re.search('c', s)";
    for work in works.split("; ") {
        assert!(laps(work).ends_with("more than 400000 steps"), "{work}");
    }
}

#[test]
fn too_much_code_is_refused_and_saved_outputs_are_not_counted() {
    let code = "#".repeat(2_000_001);
    for (path, source) in [("a.py", code.clone()), ("a.ipynb", notebook(&[&code[1..], "x"]))] {
        let refusal = check(path, &source, &Settings::default()).unwrap_err();
        assert_eq!(refusal.to_string(), "its code is larger than tpulab's limit of 2 MB");
    }
    let mut cell = code_cell(BAD_CAST);
    cell["outputs"] = serde_json::json!([{"data": {"image/png": code.repeat(5)}}]);
    assert!(check_notebook(&notebook_of(&[cell], serde_json::json!({}))).has_error());
}

#[test]
fn a_program_reaches_nothing_real() {
    let folder = env!("CARGO_MANIFEST_DIR");
    let source = format!(
        "import os\nprint(os.getenv('CARGO_MANIFEST_DIR'), os.path.exists({folder:?}))\n\
         os.makedirs({folder:?})\nopen({folder:?} + '/escaped', 'w').write('x')"
    );
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    assert_eq!(run(&[], "a.py", &source), ("None False\n".into(), None));
    assert!(!std::path::Path::new(folder).join("escaped").exists());
    for call in ["socket.socket", "subprocess.run", "urllib.request.urlopen", "os.system"] {
        let (module, _) = call.rsplit_once('.').unwrap();
        let error = run(&[], "a.py", &format!("import {module}\n{call}()")).1.unwrap();
        assert!(error.message.starts_with("tpulab does not emulate"), "{}", error.message);
    }
}
