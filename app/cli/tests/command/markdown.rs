//! The Python in Markdown files.

use serde_json::{Value, json};

use crate::{BAD_CAST, Folder};

/// Each finding's line and column, and where it ends.
fn places(markdown: &str) -> Value {
    let folder = Folder::with(&[("a.md", &markdown.replace("BAD", BAD_CAST))]);
    let outcome = folder.tpulab("check a.md --format json");
    assert_eq!(outcome.of_files("path"), json!(["a.md"]), "{}", outcome.stderr);
    let place = |it: &Value| json!([it["line"], it["column"], it["end_column"]]);
    outcome.of_files("findings")[0].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn blocks_are_found_wherever_documentation_puts_them() {
    let pages = [
        ("# é\n\n```python\nBAD\n```\n", 4, 1),
        ("\u{feff}~~~ {.py title='a'}\r\nx = 1\r\nBAD\r\n~~~\r\n", 3, 1),
        ("1. Try\n\n   ```py\n   é = BAD\n   ```\n", 4, 8),
        ("> ```python3\n> BAD\n> ```\n", 2, 3),
        ("!!! note\n    ```python\n    BAD\n    ```\n", 3, 5),
        ("???+ tip\n\n    === \"A\"\n\n        ```python\n        BAD\n        ```\n", 6, 9),
        ("```pycon\n>>> print(1)\n1 (it's\n>>> BAD\n```\n", 4, 5),
        ("```python\nx = = 1  # tpulab: ignore\n```\n```{code-block} python\nBAD\n```\n", 5, 1),
        ("<tpu-lab>\n```python\nBAD\n```\n</tpu-lab>\n", 3, 1),
        ("<tpu-lab><pre><code>x = 1\n\nif x &lt; 2: BAD</code></pre></tpu-lab>\n", 3, 14),
        ("- a\n\n  <tpu-lab\n  readonly><pre><code>x = 1\n  BAD\n  </code></pre></tpu-lab>", 5, 3),
    ];
    for (page, line, column) in pages {
        assert_eq!(places(page), json!([[line, column, column + BAD_CAST.len()]]), "{page}");
    }
}

#[test]
fn what_is_not_python_or_is_only_shown_is_passed_over() {
    let pages = [
        "```\nBAD\n```\n```sh\nBAD\n```\n`BAD`\n\n    BAD\n",
        "````markdown\n```python\nBAD\n```\n````\n",
        "```html\n<tpu-lab><pre>BAD</pre></tpu-lab>\n```\nUse `<tpu-lab>`, BAD and `</tpu-lab>`.",
        "<!-- <tpu-lab>BAD</tpu-lab> -->\n",
        "<!-- tpulab: skip -->\n```python\nBAD\n```\n\n<!-- tpulab: skip -->\n<tpu-lab>BAD</tpu-lab>",
        "<tpu-lab lesson=scope>\n\n```python\nBAD\n```\n\n</tpu-lab>",
    ];
    for page in pages {
        assert_eq!(places(page), json!([]), "{page}");
    }
}

#[test]
fn plain_blocks_share_their_names_and_programs_do_not() {
    let (made, cast) = ("text = tf.constant(['1'])", "tf.cast(text, tf.float32)");
    let page = |second: &str| format!("```python\n{made}\n```\n\n{second}");
    assert_eq!(places(&page(&format!("```python\n{cast}\n```"))), json!([[6, 1, 26]]));
    assert_eq!(places(&page(&format!("```python\n# tpulab: tf=2.15\n{cast}\n```"))), json!([]));
    assert_eq!(places(&page(&format!("<tpu-lab>{cast}</tpu-lab>"))), json!([]));
    let script = format!("<tpu-lab><script type=text/x-python>{made}</script>\n{cast}</tpu-lab>");
    for page in [script, format!("<tpu-lab setup=\"{made}\">\n{cast}</tpu-lab>")] {
        assert_eq!(places(&page), json!([[2, 1, 26]]), "{page}");
    }
}

#[test]
fn a_widgets_attributes_set_its_target() {
    let page =
        "<tpu-lab target=\"tpu-node\" tf='2.4'>x = 1</tpu-lab>\n<tpu-lab tf=2.15>x</tpu-lab>";
    let folder = Folder::with(&[("a.md", page), ("b.markdown", "\n<tpu-lab tf=x></tpu-lab>")]);
    let checked = folder.tpulab("check a.md --format json");
    assert_eq!(
        [checked.of_files("target"), checked.of_files("tf")],
        [json!(["tpu-node"]), json!(["2.4"])]
    );
    assert!(checked.of_files("inferred").to_string().contains("with TensorFlow 2.15"));
    assert_eq!(folder.tpulab("check a.md --tf 2.8 --format json").of_files("tf"), json!(["2.8"]));
    let refused = folder.tpulab("check b.markdown");
    assert!(refused.status == 2 && refused.stderr.contains("<tpu-lab> on line 2"));
    assert_eq!(folder.tpulab("check --format json").of_files("path"), json!([]));
    assert_eq!(folder.tpulab("run a.md").status, 2);
}

#[test]
fn every_format_and_a_fix_use_the_files_own_lines() {
    let model = "m = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])";
    let page = |before: &str, inside: &str| {
        format!(
            "> ```python\n> strategy = tf.distribute.TPUStrategy(resolver)\n{before}> ```\n\n\
             - Then\n  ```py\n  with strategy.scope():\n{inside}      m.compile('sgd', 'mse')\n  ```\n"
        )
    };
    let folder = Folder::with(&[("a.md", &page(&format!(">\n> {model}\n"), ""))]);
    let check =
        |flags: &str| folder.tpulab(&format!("check a.md --tf 2.15 --target tpu-vm {flags}"));
    assert!(check("--format text").stdout.contains("--> a.md:10:7"));
    assert!(check("--format github").stdout.contains("file=a.md,line=10,endLine=10,col=7,"));
    let sarif = check("--format sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["region"]["startLine"], 10);
    assert_eq!(check("--fix").status, 0);
    assert_eq!(folder.read("a.md"), page("", &format!("      {model}\n")));
}
