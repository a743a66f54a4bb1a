//! What a check knows of frames, and what a run refuses. The conformance programs cover the rest.

#[path = "../../numpy/tests/support/mod.rs"]
mod support;

use support::Evaluator;
use tpulab_python::Mode;

const CHECK: Evaluator = Evaluator {
    modules: &[&tpulab_numpy::NUMPY, &tpulab_pandas::PANDAS],
    mode: Mode::Check,
    major_version: 2,
};

const FRAME: &str = "
import pandas as pd
rng = np.random.default_rng(0)
df = pd.DataFrame({'n': rng.integers(0, 9, 2048), 'x': rng.normal(size=2048)})";

#[test]
fn a_check_follows_each_column() {
    CHECK.expect(
        FRAME,
        &[
            ("df", "float64 (2048, 2)"),
            ("df.pop('x'); df.values", "int64 (2048, 1)"),
            ("df.astype('float32').to_numpy()", "float32 (2048, 2)"),
            ("(df - df.mean()) / df.std()", "float64 (2048, 2)"),
            ("df = df.astype('float32'); (df - df.mean()) / df.std()", "float32 (2048, 2)"),
            ("(df['x'] + 10 * df.n > 1).astype('float32')", "float32 (2048,)"),
            ("df[df.n > 3]", "float64 (?, 2)"),
            ("df = df.dropna(); df.n / df.x", "float64 (?,)"),
            ("df.iloc[:100, 0]", "int64 (100,)"),
            ("df.sample(frac=0.5, random_state=unknown)", "float64 (1024, 2)"),
            ("df.sum(axis=1)", "float64 (2048,)"),
            ("np.log1p(df.n).values", "float64 (2048,)"),
            ("dict(df)['n']", "int64 (2048,)"),
            ("df['flag'] = df.n > 1; df.values.dtype", "object"),
            ("df.describe(); df.head(); df.n", "int64 (2048,)"),
            ("df.n = df.n / 2; df['n']", "float64 (2048,)"),
            ("'absent' in df", "False"),
            ("origin(df.values)", "rng.normal(size=2048)"),
        ],
    );
}

#[test]
fn a_check_lets_go_of_what_may_have_changed() {
    CHECK.expect(
        FRAME,
        &[
            ("pd.read_csv('train.csv')", "?"),
            ("pd.read_csv('train.csv').astype('float64').values", "float64 (...)"),
            ("pd.DataFrame(unknown)", "?"),
            ("df['y'] = unknown; df", "? (2048, 3)"),
            ("df['y'] = unknown; df.n", "int64 (2048,)"),
            ("df[unknown] = 1; df.n", "?"),
            ("df.n.map(unknown)", "? (2048,)"),
            ("unknown(df); df['absent']", "?"),
            ("unknown(df); df.astype('float32')", "float32 (...)"),
            ("df.interpolate(inplace=True); df.n", "?"),
            ("df.columns = unknown; df['absent']", "?"),
            ("df.loc[unknown, 'n'] = 0.5; df.n", "?"),
            ("if unknown: df['n'] = df.n / 2; df.n", "? (2048,)"),
            ("if unknown: df['y'] = 1; df['y']", "?"),
        ],
    );
}

#[test]
fn a_run_refuses_what_it_cannot_do() {
    Evaluator { mode: Mode::Run, ..CHECK }.expect(
        FRAME,
        &[
            (
                "pd.read_csv('train.csv')",
                "lacks outside data: there is no file `train.csv` in this run",
            ),
            (
                "pd.read_csv('train.csv', memory_map=True)",
                "lacks the argument `memory_map` of `read_csv`",
            ),
            ("df.sum(min_count=1)", "lacks the argument `min_count` of `sum`"),
            ("df.astype('Int64')", "lacks the pandas dtype `Int64`"),
            ("df.groupby('n').ohlc()", "lacks `GroupBy.ohlc`"),
        ],
    );
}
