//! What a check knows of arrays, and what a run refuses. The conformance programs cover the rest.

mod support;

use support::Evaluator;
use tpulab_python::Mode;

const CHECK: Evaluator =
    Evaluator { modules: &[&tpulab_numpy::NUMPY], mode: Mode::Check, major_version: 2 };
const RUN: Evaluator = Evaluator { mode: Mode::Run, ..CHECK };

const ARRAYS: &str = "
images = np.zeros((60000, 28, 28), 'uint8')
single = np.zeros((unknown, 3), 'float32')
small = np.arange(3)";

#[test]
fn a_check_keeps_dtypes_and_shapes() {
    CHECK.expect(
        ARRAYS,
        &[
            ("images.reshape(-1, 784) / 255", "float64 (60000, 784)"),
            ("images[..., None].astype('float32') / 255.0", "float32 (60000, 28, 28, 1)"),
            ("np.zeros(unknown, 'float32')", "float32 (...)"),
            ("np.array(unknown, dtype='float64')", "float64 (...)"),
            ("np.asarray(unknown).astype(np.float32) / 255", "float32 (...)"),
            ("np.asarray(unknown, 'float32').reshape(-1, 4)", "float32 (?, 4)"),
            ("np.array([unknown, unknown], 'int32')", "int32 (...)"),
            ("np.zeros(3, unknown)", "? (3,)"),
            ("single.shape[1]", "3"),
            ("single.shape[0]", "?"),
            ("single[0, 1]", "float32 ()"),
            ("float(single[0, 1])", "?"),
            ("(single - single.mean(0)) / single.std(0)", "float32 (?, 3)"),
            ("single[single[:, 0] > 0]", "float32 (?, 3)"),
            ("images[np.random.permutation(60000)[:100]]", "uint8 (100, 28, 28)"),
            ("images[:unknown]", "uint8 (?, 28, 28)"),
            ("images[unknown]", "uint8 (...)"),
            ("np.eye(10)[np.random.randint(0, 10, 5000)]", "float64 (5000, 10)"),
            ("np.concatenate([single, np.ones((2, 3))])", "float64 (?, 3)"),
            ("np.stack(unknown, -1)", "? (...)"),
            ("single @ np.ones((3, 2), 'float32')", "float32 (?, 2)"),
            ("np.unique(images)", "uint8 (?,)"),
            ("np.arange(unknown)", "? (?,)"),
            ("np.linspace(0, 1, unknown)", "float64 (?,)"),
            ("for row in single: last = row; last", "float32 (3,)"),
            ("small * 2", "int64 (3,) [0 2 4]"),
        ],
    );
}

#[test]
fn an_unknown_operand_hides_the_dtype_unless_it_cannot_matter() {
    CHECK.expect(
        ARRAYS,
        &[
            ("single * unknown", "? (..., 3)"),
            ("np.ones(3) * unknown", "float64 (..., 3)"),
            ("np.greater(single, unknown)", "bool (..., 3)"),
            ("np.sqrt(2) * unknown", "?"),
            ("np.sqrt(unknown)", "?"),
            ("single *= unknown; single", "float32 (?, 3)"),
        ],
    );
}

#[test]
fn numpy_1_promotes_by_value_only_where_a_check_can_tell() {
    Evaluator { major_version: 1, ..CHECK }.expect(
        ARRAYS,
        &[
            ("single - np.random.rand(5).mean()", "float32 (?, 3)"),
            ("single * images.sum()", "? (?, 3)"),
            ("np.asarray(unknown, 'float32') / 255", "float32 (...)"),
            ("single * np.asarray(unknown, 'float64')", "? (..., 3)"),
        ],
    );
}

#[test]
fn a_check_drops_data_that_may_have_changed() {
    CHECK.expect(
        ARRAYS,
        &[
            ("small[1:][0] = 7; small", "int64 (3,) [0 7 2]"),
            ("small[0] = unknown; small", "int64 (3,)"),
            ("small[unknown] = 0; small", "int64 (3,)"),
            ("small[unknown][0] = 5; small", "int64 (3,)"),
            ("small += unknown; small", "int64 (3,)"),
            ("unknown(small[1:]); small", "int64 (3,)"),
            ("view = small[1:]; unknown(small); view", "int64 (2,)"),
            ("small.partition(1); small", "int64 (3,)"),
            ("np.random.shuffle(small); small", "int64 (3,)"),
            ("if unknown: small[0] = 9; small", "int64 (3,)"),
            ("small.shape = (1, 3); small", "int64 (...)"),
            ("items = [1, 2]; np.random.shuffle(items); items[0]", "?"),
            ("items = [1, 2]; np.random.shuffle(items); len(items)", "2"),
            ("np.random.seed(0); np.random.rand(2)", "float64 (2,)"),
            ("np.random.default_rng(0).integers(3)", "int64 ()"),
            ("np.random.rand()", "?"),
        ],
    );
}

#[test]
fn astype_gives_an_unknown_value_a_dtype_and_nothing_else() {
    CHECK.expect(
        "x = unknown.astype('float64')",
        &[
            ("x", "float64 (...)"),
            ("x[:100].reshape(-1, 2).values", "float64 (...)"),
            ("unknown.astype(np.float32) / 255", "float32 (...)"),
            ("x.columns", "?"),
            ("x.shape", "?"),
            ("len(x)", "?"),
            ("isinstance(x, np.ndarray)", "?"),
            ("x + unknown", "?"),
            ("x['label'] = unknown; x", "? (...)"),
            ("unknown.astype('category')", "?"),
        ],
    );
}

#[test]
fn a_dtype_is_blamed_on_the_expression_that_chose_it() {
    CHECK.expect(
        ARRAYS,
        &[
            ("origin((images / 255)[:10].reshape(-1) * 2)", "images / 255"),
            ("origin(2.0 * np.random.rand(9, 3).T)", "np.random.rand(9, 3)"),
            ("origin(single + np.ones(3))", "np.ones(3)"),
            ("origin(np.concatenate([single, np.ones((1, 3))]))", "np.ones((1, 3))"),
            ("x = np.zeros(3); x[0] = 1; x /= small; origin(np.exp(x))", "np.zeros(3)"),
            ("origin(np.array([0.5, 1.5]))", "np.array([0.5, 1.5])"),
            ("origin(unknown.astype(float)[1:])", "unknown.astype(float)"),
        ],
    );
}

#[test]
fn a_run_refuses_what_it_cannot_do() {
    RUN.expect(
        "x = np.arange(6).reshape(2, 3)",
        &[
            ("x.sum(where=x > 1)", "lacks the argument `where` of `sum`"),
            ("x.reshape(3, 2, order='A')", "lacks `order='A'`"),
            ("np.array([1, {}])", "lacks a NumPy array of `dict` objects"),
            (
                "x.T.reshape(-1)[0] = 1; x",
                "lacks writing to memory that a reshaped, non-contiguous NumPy array may share",
            ),
            ("np.random.rand(10**6, 10**6)", "limit"),
            ("np.arange(10**15)", "limit"),
            ("np.zeros(10**6).repeat(10**12)", "limit"),
            ("np.zeros((10**9, 0)).tolist()", "limit"),
            ("np.zeros(-1)", "ValueError: negative dimensions are not allowed"),
            (
                "nest = []; nest.append(nest); np.array(nest)",
                "ValueError: maximum supported dimension for an ndarray is 64, found 65",
            ),
        ],
    );
}
