#' @keywords internal
#' @useDynLib vfoldrobust, .registration = TRUE
"_PACKAGE"

#' @importFrom graphics lines
#' @importFrom stats predict quantile simulate
NULL
