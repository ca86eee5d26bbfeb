//! Both directions of the border with the R session. Neither side ever unwinds through the other:
//! a failure crosses as data, and R raises the condition.

use extendr_api::prelude::*;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;
use vfold_core::runner::Runner;
use vfold_core::{Error, Result};

thread_local! {
    /// The condition that stopped the latest call into R.
    static CAUSE: RefCell<Option<Robj>> = const { RefCell::new(None) };
}

/// The result of `work`, or a failure for R's `from_rust()` to raise.
pub fn to_r<T: Into<Robj>>(work: impl FnOnce() -> Result<T>) -> Robj {
    caught(work).map_or_else(failure_to_r, Into::into)
}

/// Turns a panic into an error.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::Internal(text.unwrap_or("no reason given").into()))
    })
}

pub fn failure_to_r(error: Error) -> Robj {
    let cause = CAUSE.take().unwrap_or_default();
    let mut failure: Robj = list!(kind = error.kind(), message = error.to_string(), cause = cause).into();
    failure.set_class(["rust_failure"]).expect("a list takes a class");
    failure
}

/// Runs `work` while R's `watch()` shows its progress and listens for Ctrl-C.
pub fn watched<T>(threads: usize, work: impl FnOnce(&Runner) -> Result<T>) -> Result<T> {
    let (started, was_watched) = (Instant::now(), AtomicBool::new(false));
    let report = |share: f64, finished: bool| {
        let watch = find_namespace("vfoldrobust").and_then(|package| package.local(sym!(watch))?.eval());
        let seconds = started.elapsed().as_secs_f64();
        call_r(&watch.map_err(|_| Error::Interrupted)?, pairlist!(share, seconds, finished))
    };
    let watcher = |share: f64| {
        was_watched.store(true, Relaxed);
        report(share, false).is_ok()
    };
    let result = work(&Runner::new(threads, &watcher));
    if was_watched.into_inner() {
        report(1.0, true)?;
    }
    result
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
    Fields::of(list).get(name).cloned().unwrap_or_default()
}

/// `NULL` reads as no values.
pub fn doubles(vector: &Robj) -> &[f64] {
    if vector.is_null() {
        return &[];
    }
    vector.as_real_slice().expect("R passes doubles")
}

/// The elements of a named R list that are not `NULL`. They are read once, because extendr
/// registers every object that it touches.
pub struct Fields(Vec<(&'static str, Robj)>);

impl Fields {
    pub fn of(list: &Robj) -> Self {
        let elements = list.as_list().map(|list| list.iter().filter(|(_, value)| !value.is_null()).collect());
        Self(elements.unwrap_or_default())
    }

    pub fn get(&self, name: &str) -> Option<&Robj> {
        self.0.iter().find(|(found, _)| *found == name).map(|(_, value)| value)
    }

    pub fn numbers(&self, name: &str) -> Option<&[f64]> {
        self.get(name).map(doubles)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.numbers(name)?.first().copied()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name).and_then(Robj::as_bool).unwrap_or(false)
    }

    pub fn counts(&self, name: &str) -> Option<Vec<usize>> {
        Some(self.numbers(name)?.iter().map(|&value| value as usize).collect())
    }

    pub fn words(&self, name: &str) -> Option<Vec<String>> {
        self.get(name)?.as_string_vector()
    }

    pub fn word(&self, name: &str) -> &str {
        self.get(name).and_then(Robj::as_str).expect("R passes one string")
    }
}
