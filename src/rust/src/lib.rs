//! The bindings between R and `vfold-core`. R checks the arguments; this crate only converts them.

mod candidates;
mod choose;
mod compare;
mod fit;
mod request;
mod saved;
mod session;

use extendr_api::prelude::*;

extendr_module! {
    mod vfoldrobust;
    use candidates;
    use choose;
    use compare;
    use fit;
}
