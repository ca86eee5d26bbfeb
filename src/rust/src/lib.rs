//! The bindings between R and `vfold-core`.
