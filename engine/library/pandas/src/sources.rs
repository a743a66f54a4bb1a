//! The members that are written in Python. In each file, the body of `_Frame`, `_Series` or
//! `_Shared` holds methods, that of `_Pandas` functions, and that of `_Inner` what other files use.

use tpulab_python::{Member, Source, composed};

macro_rules! sources {
    ($($name:ident $file:literal)*) => {
        $(pub(crate) static $name: Source = Source(include_str!(concat!("composed/", $file, ".py")));)*

        pub(crate) static FUNCTIONS: &[Member] = &[$(composed!($name, "_Pandas")),*];
        pub(crate) static INNER: &[Member] = &[$(composed!($name, "_Inner")),*];
        pub(crate) static FRAME: &[Member] = &[$(composed!($name, "_Frame")),*];
        pub(crate) static SERIES: &[Member] = &[$(composed!($name, "_Series")),*];
        pub(crate) static SHARED: &[Member] = &[$(composed!($name, "_Shared")),*];
    };
}

sources! {
    APPLYING "applying"
    ARITHMETIC "arithmetic"
    ASSIGNING "assigning"
    BUILDING "building"
    CATEGORIES "categories"
    CLEANING "cleaning"
    COMBINING "combining"
    CORE "core"
    CSV "csv"
    DATE_FIELDS "date_fields"
    DATE_PARSING "date_parsing"
    DATES "dates"
    EXPORTING "exporting"
    FORMATTING "formatting"
    FREQUENCIES "frequencies"
    GROUPING "grouping"
    INDEX_PRINTING "index_printing"
    INDEXES "indexes"
    LABELLING "labelling"
    LOCATING "locating"
    OPTIONS "options"
    ORDERING "ordering"
    PLOTTING "plotting"
    PRINTING "printing"
    QUERYING "querying"
    RESHAPING "reshaping"
    SELECTING "selecting"
    STATISTICS "statistics"
    STRINGS "strings"
    WINDOWS "windows"
}
