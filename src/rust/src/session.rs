//! Both directions of the border with the R session. Neither side ever unwinds through the other:
//! a failure crosses as data, and R raises the condition.

use extendr_api::prelude::*;
use std::cell::RefCell;
use std::panic::{catch_unwind, AssertUnwindSafe};
use vfold_core::{Error, Result};

thread_local! {
    /// The condition that stopped the latest call into R.
    static CAUSE: RefCell<Option<Robj>> = const { RefCell::new(None) };
}

/// The result of `work`, or a failure for R's `from_rust()` to raise.
pub fn to_r<T: Into<Robj>>(work: impl FnOnce() -> Result<T>) -> Robj {
    let (kind, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return value.into(),
        Ok(Err(error)) => (error.kind(), error.to_string()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
            ("internal", format!("vfoldrobust failed internally ({text}). Please report this with the call."))
        }
    };
    let cause = CAUSE.take().unwrap_or_default();
    let mut failure: Robj = list!(kind = kind, message = message, cause = cause).into();
    failure.set_class(["rust_failure"]).expect("a list takes a class");
    failure
}

/// Calls an R function that was wrapped by R's `for_rust()`, which returns its conditions.
pub fn call_r(function: &Robj, arguments: Pairlist) -> Result<Robj> {
    // Only a jump gets past the wrapper, as when Ctrl-C comes before its handlers are set.
    let value = function.call(arguments).map_err(|_| Error::Interrupted)?;
    if value.inherits("condition") {
        CAUSE.set(Some(value));
        return Err(Error::Callback);
    }
    Ok(value)
}

/// The values at `points` of a wrapped R function that returns one double for each.
pub fn sample_r(function: &Robj, points: &[f64]) -> Result<Vec<f64>> {
    Ok(doubles(&call_r(function, pairlist!(points))?).to_vec())
}

/// The element of an R list called `name`, or `NULL`.
pub fn field(list: &Robj, name: &str) -> Robj {
    let position = list.names().and_then(|mut names| names.position(|found| found == name));
    position.and_then(|position| list.as_list()?.elt(position).ok()).unwrap_or_default()
}

pub fn doubles(vector: &Robj) -> &[f64] {
    if vector.is_empty() {
        return &[];
    }
    vector.as_real_slice().expect("R passes doubles")
}
