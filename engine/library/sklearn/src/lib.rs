//! The parts of scikit-learn that surround a Keras model: splitting, scaling, encoding and scoring.
//! They compose NumPy, in Python, and only a run sees them. There are no estimators.

use tpulab_python::{Member, ModuleDef, Source, composed};

macro_rules! modules {
    ($($source:ident $name:literal)*) => {
        $(static $source: Source = Source(include_str!(concat!("composed/", $name, ".py")));)*

        static MODULES: &[Member] = &[$(Member::Module(
            $name,
            &ModuleDef { name: concat!("sklearn.", $name), members: &[&[composed!($source)]] },
        )),*];
    };
}

modules! {
    BASE "base"
    COMPOSE "compose"
    DATASETS "datasets"
    IMPUTE "impute"
    METRICS "metrics"
    MODEL_SELECTION "model_selection"
    PIPELINE "pipeline"
    PREPROCESSING "preprocessing"
}

static SAMPLES: Source = Source(include_str!("composed/samples.py"));

static UTILS: ModuleDef = ModuleDef {
    name: "sklearn.utils",
    members: &[&[composed!(SAMPLES), Member::Module("class_weight", &CLASS_WEIGHT)]],
};

static CLASS_WEIGHT: ModuleDef =
    ModuleDef { name: "sklearn.utils.class_weight", members: &[&[composed!(SAMPLES, "_Weights")]] };

pub static SKLEARN: ModuleDef = ModuleDef {
    name: "sklearn",
    members: &[
        MODULES,
        &[Member::Module("utils", &UTILS), Member::Constant("__version__", |_| Ok("1.9.1".into()))],
    ],
};
