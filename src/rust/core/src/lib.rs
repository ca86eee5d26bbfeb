//! Density estimators, and their choice by V-fold cross-validation on robust Hellinger tests.
//!
//! A [`sample`] is split into folds and laid on a [`mesh`] of cells. Each of the [`estimators`]
//! turns a training set into a [`law`], hence into a mass for each cell. The [`criteria`] see
//! only those masses. [`select`] joins the parts.

pub mod criteria;
mod dense;
pub mod error;
pub mod estimators;
pub mod law;
pub mod loss;
pub mod mesh;
mod numeric;
pub mod runner;
pub mod sample;
pub mod select;

pub use error::{Error, Result};
