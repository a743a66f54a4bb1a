//! The members that are written in Python. In each file, the body of `_Numpy` holds functions, that
//! of `_Array` methods, and that of `_Methods` what is both.

use tpulab_python::{Member, ModuleDef, Source, composed};

static ARRANGING: Source = Source(include_str!("composed/arranging.py"));
static CALCULUS: Source = Source(include_str!("composed/calculus.py"));
static CHECKING: Source = Source(include_str!("composed/checking.py"));
static FILES: Source = Source(include_str!("composed/files.py"));
pub(crate) static LINEAR: Source = Source(include_str!("composed/linear.py"));
static MAKING: Source = Source(include_str!("composed/making.py"));
static PRODUCTS: Source = Source(include_str!("composed/products.py"));
pub(crate) static SAMPLING: Source = Source(include_str!("composed/sampling.py"));
static SEARCHING: Source = Source(include_str!("composed/searching.py"));
static STATISTICS: Source = Source(include_str!("composed/statistics.py"));

pub(crate) static FUNCTIONS: &[Member] = &[
    composed!(ARRANGING, "_Numpy"),
    composed!(CALCULUS, "_Numpy"),
    composed!(CHECKING, "_Numpy"),
    composed!(FILES, "_Numpy"),
    composed!(MAKING, "_Numpy"),
    composed!(PRODUCTS, "_Numpy"),
    composed!(SEARCHING, "_Numpy"),
    composed!(STATISTICS, "_Numpy"),
    Member::run_only(&[
        Member::Module("_core", &CORE),
        Member::Module("char", &CHAR),
        Member::Module("lib", &LIB),
        Member::Module("testing", &TESTING),
    ]),
];

pub(crate) static METHODS: &[Member] = &[
    composed!(ARRANGING, "_Methods"),
    composed!(SEARCHING, "_Methods"),
    composed!(STATISTICS, "_Methods"),
];

pub(crate) static OWN_METHODS: &[Member] = &[composed!(ARRANGING, "_Array")];

static CORE: ModuleDef = ModuleDef {
    name: "numpy._core",
    members: &[
        crate::primitives::FUNCTIONS,
        crate::bytes::PRIMITIVES,
        &[composed!(STATISTICS, "_Core")],
    ],
};

static CHAR: ModuleDef =
    ModuleDef { name: "numpy.char", members: &[&[composed!(CHECKING, "_Char")]] };

static TESTING: ModuleDef =
    ModuleDef { name: "numpy.testing", members: &[&[composed!(CHECKING, "_Testing")]] };

static LIB: ModuleDef =
    ModuleDef { name: "numpy.lib", members: &[&[Member::Module("stride_tricks", &STRIDE_TRICKS)]] };

static STRIDE_TRICKS: ModuleDef = ModuleDef {
    name: "numpy.lib.stride_tricks",
    members: &[&[composed!(ARRANGING, "_StrideTricks")]],
};
