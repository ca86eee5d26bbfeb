//! Density estimators, and their choice by V-fold cross-validation on robust Hellinger tests.
//!
//! A [`sample`] is split into folds and laid on [`cells`]. Each of the [`families`] turns a training
//! set into a [`law`], hence into a mass for each cell, perhaps through [`adapters`]. The
//! [`criteria`] see only those masses, and [`select`] joins the parts. [`infer`] answers questions
//! about the fit. In the order sample, cells, law, families, adapters, criteria, select, infer, each
//! part uses only those before it.

mod adapters;
pub mod cells;
pub mod criteria;
mod dense;
pub mod error;
pub mod families;
pub mod infer;
pub mod law;
pub mod loss;
mod numeric;
pub mod runner;
pub mod sample;
pub mod select;
#[cfg(test)]
mod testing;

pub use error::{Error, Result};
