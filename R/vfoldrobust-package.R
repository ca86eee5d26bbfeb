#' @keywords internal
#' @useDynLib vfoldrobust, .registration = TRUE
"_PACKAGE"
