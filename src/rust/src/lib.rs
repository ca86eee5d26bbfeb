//! The bindings between R and `vfold-core`. R checks the arguments; this crate only converts them.

mod compare;
mod fit;
mod session;

use extendr_api::prelude::*;

extendr_module! {
    mod vfoldrobust;
    use compare;
    use fit;
}
