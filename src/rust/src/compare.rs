//! Losses and tests between densities.

use extendr_api::prelude::*;

extendr_module! {
    mod compare;
}
