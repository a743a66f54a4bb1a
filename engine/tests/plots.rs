//! What `matplotlib.pyplot` shows. What it returns and raises is in the conformance programs.

mod support;

use support::{Outcome, run};

fn plot(code: &str) -> Outcome {
    run(&format!("import numpy as np, matplotlib.pyplot as plt\n{code}"))
}

fn descriptions(code: &str) -> Vec<String> {
    let outcome = plot(code);
    assert_eq!(outcome.error, None);
    outcome.figures.into_iter().map(|figure| figure.description).collect()
}

#[test]
fn each_figure_appears_once_whether_shown_saved_or_left_open() {
    let code = "plt.plot([1, 2, 3], label='loss'); plt.title('A'); plt.savefig('a.png'); plt.show()
plt.hist([1, 2, 2], bins=4); plt.show()
plt.plot([1]); plt.close()
plt.imshow(np.ones((2, 3)))";
    let expected = ["A: a line of 3 points (loss)", "Plot: 4 bars", "Plot: an image of 3 by 2"];
    assert_eq!(descriptions(code), expected);
}

#[test]
fn a_line_runs_through_its_data_and_breaks_at_nan() {
    let code = "plt.plot([0, 1, 2, 3, 4], [0, 4, np.nan, 1, 2]); plt.axis('off')";
    let svg = &plot(code).figures[0].svg;
    let path = svg.split_once("<path d=\"").unwrap().1.split_once('"').unwrap().0;
    assert_eq!(path.replace(|it: char| !it.is_alphabetic(), ""), "MLML");
    let numbers: Vec<f64> = path.split(['M', 'L', ' ']).filter_map(|it| it.parse().ok()).collect();
    let share = |index: usize, of: usize| {
        (numbers[index] - numbers[index % 2]) / (numbers[of] - numbers[index % 2])
    };
    let shares = [share(2, 6), share(4, 6), share(5, 3), share(7, 3)];
    assert_eq!(shares.map(|share| (share * 100.0).round()), [25.0, 75.0, 25.0, 50.0]);
    assert!(numbers[3] < numbers[1], "greater values are higher on the page");
}

#[test]
fn the_programs_text_stays_text() {
    let code =
        "plt.bar(['<script>'], [1], label='\"><b>'); plt.legend(); plt.title('a & <i>\\x00')";
    let svg = &plot(code).figures[0].svg;
    assert!(["<script", "<b>", "<i>", "\0"].iter().all(|markup| !svg.contains(markup)), "{svg}");
    assert!(svg.contains("a &amp; &lt;i&gt;") && svg.contains("&lt;script&gt;"));
}

#[test]
fn odd_data_draws_without_failing() {
    let code = "for y in ([], [5], [0, 0], [np.nan], [np.inf, 1], [1e308, -1e308], [1e-320, 0]):
    plt.plot(y, 'o-'); plt.show(); plt.semilogy(y); plt.xlim(1, 1); plt.grid(); plt.show()
plt.imshow(np.zeros((0, 4))); plt.colorbar()";
    assert_eq!(descriptions(code).len(), 15);
}

#[test]
fn an_argument_that_is_not_drawn_is_refused_by_name() {
    for (code, name) in [("plt.plot([1], zorder=2)", "zorder"), ("plt.hist([1], log=True)", "log")]
    {
        let message = plot(code).error.unwrap().message;
        assert!(message.starts_with(&format!("tpulab does not emulate the argument `{name}`")));
    }
}
