//! `keras.datasets`. A check knows the arrays' dtypes and shapes; a run makes up their contents.

use tpulab_python::{Member, ModuleDef, Source, Value, composed};
use tpulab_tensor::{DType, Shape, Spec};
use tpulab_tensorflow::{Out, Tf, tf};

static STAND_INS: Source = Source(include_str!("stand_ins.py"));

macro_rules! datasets {
    ($($module:ident $name:literal $section:literal => $examples:literal $image:expr, $label:expr, $dtype:ident;)*) => {
        $(static $module: ModuleDef = ModuleDef {
            name: concat!("keras.datasets.", $name),
            members: &[&[composed!(STAND_INS, $section), tf!("load_data(*args, **kwargs)", |tf, _| load(tf, $examples, &$image, &$label, DType::$dtype))]],
        };)*

        pub(crate) static DATASETS: ModuleDef =
            ModuleDef { name: "keras.datasets", members: &[&[$(Member::Module($name, &$module)),*], OF_A_RUN] };
    };
}

datasets! {
    MNIST "mnist" "_Mnist" => 60_000 [28, 28], [], U8;
    FASHION_MNIST "fashion_mnist" "_FashionMnist" => 60_000 [28, 28], [], U8;
    CIFAR_10 "cifar10" "_Cifar10" => 50_000 [32, 32, 3], [1], U8;
    CIFAR_100 "cifar100" "_Cifar100" => 50_000 [32, 32, 3], [1], I64;
}

static IMDB: ModuleDef =
    ModuleDef { name: "keras.datasets.imdb", members: &[&[composed!(STAND_INS, "_Imdb")]] };
static BOSTON: ModuleDef = ModuleDef {
    name: "keras.datasets.boston_housing",
    members: &[&[composed!(STAND_INS, "_BostonHousing")]],
};
static CALIFORNIA: ModuleDef = ModuleDef {
    name: "keras.datasets.california_housing",
    members: &[&[composed!(STAND_INS, "_CaliforniaHousing")]],
};

static OF_A_RUN: &[Member] = &[Member::run_only(&[
    Member::Module("imdb", &IMDB),
    Member::Module("boston_housing", &BOSTON),
    Member::Module("california_housing", &CALIFORNIA),
])];

const TEST_EXAMPLES: usize = 10_000;

fn load(
    tf: &Tf,
    examples: usize,
    image: &[usize],
    label: &[usize],
    label_dtype: DType,
) -> Out<Value> {
    Ok(Value::tuple([examples, TEST_EXAMPLES].map(|count| {
        Value::tuple([(DType::U8, image), (label_dtype, label)].map(|(dtype, sample)| {
            tpulab_numpy::array(
                &tf.vm,
                tf.abstract_tensor(Spec::new(dtype, Shape::known(&[&[count], sample].concat()))),
            )
        }))
    })))
}
