//! The sample data that every run finds in `sample_data/`.

use std::rc::Rc;

macro_rules! samples {
    ($($name:literal),*) => {
        &[$((concat!("sample_data/", $name), include_bytes!(concat!("../../content/data/", $name)))),*]
    };
}

const SAMPLES: &[(&str, &[u8])] = match tpulab_python::CAN_RUN {
    true => samples!("README.md", "flowers.csv", "houses.csv", "reviews.csv", "weather.csv"),
    false => &[],
};

pub(crate) fn files() -> impl Iterator<Item = (String, Rc<[u8]>)> {
    SAMPLES.iter().map(|(path, bytes)| ((*path).into(), (*bytes).into()))
}
