#' A fit as tidy data
#'
#' Methods for the `tidy()` and `glance()` of the packages generics and broom.
#'
#' @param x A result of [vfold_density()].
#' @param ... Not used.
#' @returns `tidy()` returns a data frame with a row for each point of the curve and each atom:
#'   `x`, the density `y`, the distribution function `cdf`, and the mass of the `atom` there, or 0.
#'
#'   `glance()` returns one row: the winner's `family`, `label`, `parameter` and `bw`; the
#'   `criterion` and its `score`; the numbers of `candidates`, `folds` and `repeats`; the
#'   `resolution`; the number of `atoms` and their total `atom_mass`; and the sample size `nobs`.
#' @inherit density_loss references
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fits <- lapply(split(iris$Sepal.Width, iris$Species), vfold_density)
#' head(generics::tidy(fits$setosa))
#' do.call(rbind, lapply(fits, generics::glance))
#' @exportS3Method generics::tidy
tidy.vfold_density <- function(x, ...) {
  fit <- check_fit(x)
  points <- sort(union(fit$x, fit$atoms$value))
  data.frame(
    x = restore_class(points, fit$template),
    y = dvfold(points, fit, atoms = FALSE),
    cdf = pvfold(points, fit),
    atom = atom_masses(points, fit)
  )
}

#' @rdname tidy.vfold_density
#' @exportS3Method generics::glance
glance.vfold_density <- function(x, ...) {
  fit <- check_fit(x)
  fields <- c(
    "family", "label", "parameter", "bw", "criterion", "score", "candidates", "folds", "repeats",
    "resolution"
  )
  data.frame(fit[fields], atoms = nrow(fit$atoms), atom_mass = sum(fit$atoms$mass), nobs = fit$n)
}
