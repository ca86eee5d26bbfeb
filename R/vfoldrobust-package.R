#' @section Which function for what:
#'
#' | To | Use |
#' |---|---|
#' | get the best density estimate, with no tuning | [vfold_density()] |
#' | fit censored, binned or periodic data | [vfold_data] |
#' | fit many groups, columns or MCMC chains at once | [vfold_list] |
#' | choose a bandwidth for [density()] | [bw.vfold()] |
#' | choose the breaks for [hist()] | [vfold_breaks()] |
#' | draw densities, violins or ridgelines in ggplot2 | [geom_vfold()], [geom_vfold_violin()] |
#' | get probabilities, quantiles or draws from a fit | [dvfold()], [predict.vfold_density()] |
#' | get its mean, modes or highest-density regions | [mean.vfold_density()], [vfold_modes()] |
#' | say which estimators compete | [est_auto()], [est_kernel()] and the other families |
#' | enter an estimator of your own | [est_custom()] |
#' | see how every candidate scored | [vfold_scores()] |
#' | test one density against another | [robust_test()] |
#' | measure estimators on known densities | [risk_study()], [density_loss()] |
#'
#' `vignette("vfoldrobust")` is the place to start.
#'
#' @section What may change:
#' [est_auto()], the default grids and the default criterion may improve from release to release.
#' To keep a result fixed, name the candidates, their grids and the criterion, or save the fit.
#'
#' @section Conditions and options:
#' Errors inherit from `vfoldrobust_error`, and warnings from `vfoldrobust_warning`. A second class
#' gives the kind, as in `vfoldrobust_error_data` or `vfoldrobust_warning_edge`.
#'
#' The option `vfoldrobust.threads` sets the most threads that a call uses. The default is 2.
#'
#' @inherit vfold_density references
#' @examples
#' density(faithful$eruptions, bw = bw.vfold(faithful$eruptions))
#' plot(vfold_density(precip))
#' @useDynLib vfoldrobust, .registration = TRUE
"_PACKAGE"

#' @importFrom graphics lines
#' @importFrom stats coef logLik median nobs predict quantile simulate
NULL
