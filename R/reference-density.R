#' Reference densities
#'
#' The 28 test densities of Berlinet and Devroye (1994) and the 15 normal mixtures of Marron and
#' Wand (1992), for simulation with [risk_study()] and [density_loss()].
#'
#' The parameters are those of the packages benchden and nor1mix. The skewed bimodal, the claw and
#' the smooth comb belong to both sets, and `"Gaussian"` is `"normal"`. The Matterhorn puts 0.27% of
#' its mass closer to 0 than a double can be, so that share of its draws are exactly 0.
#'
#' @param name A name from the list, in any letter case, or an id from `"bd1"` to `"bd28"` and
#'   `"mw1"` to `"mw15"`. Leave it out for the list.
#' @returns With a name, a list of class `reference_density`. It holds `id`, `name`, `support`, and
#'   the density, distribution, quantile and random functions `d(x)`, `p(q)`, `q(p)` and `r(n)`.
#'
#'   With no name, a data frame with a row for each density: `id`, `name`, whether it is `bounded`
#'   and `square_integrable`, and its `tails`. These are `"none"` (compact support), `"light"` (at
#'   most exponential), `"moderate"` (heavier, with all moments finite) or `"heavy"` (no mean).
#' @references
#' Berlinet, A. and Devroye, L. (1994). A comparison of kernel density estimates. *Publications de
#' l'Institut de Statistique de l'Université de Paris*, 38, 3-59.
#'
#' Marron, J. S. and Wand, M. P. (1992). Exact mean integrated squared error. *The Annals of
#' Statistics*, 20, 712-736.
#' @family comparisons
#' @examples
#' head(reference_density())
#'
#' claw <- reference_density("claw")
#' set.seed(1)
#' x <- claw$r(1000)
#' plot(density(x, bw = bw.vfold(x)), ylim = c(0, 0.6))
#' curve(claw$d(x), add = TRUE, n = 500, lty = 2)
#' @export
reference_density <- function(name = NULL) {
  if (is.null(name)) {
    return(reference_catalogue)
  }
  find_reference(name, "name")
}

# Each reference density is built and tabulated when it is first asked for.
built_references <- new.env()

find_reference <- function(name, argument) {
  row <- if (is.character(name) && length(name) == 1L) reference_rows[name_key(name)] else NA
  if (is.na(row)) {
    abort(
      "density", "`", argument, "` must name one reference density, not ", describe_value(name),
      ". `reference_density()` lists them."
    )
  }
  id <- reference_catalogue$id[row]
  if (is.null(built_references[[id]])) {
    law <- reference_builders[[row]]()
    built_references[[id]] <- structure(
      c(reference_catalogue[row, c("id", "name")], law, table_of_law(law, argument)),
      class = "reference_density"
    )
  }
  built_references[[id]]
}

name_key <- function(name) {
  gsub("[ _-]", "", tolower(name))
}

# The catalogue's row for each id, each name, and each name without its parameters.
reference_rows <- local({
  names <- reference_catalogue$name
  keys <- name_key(c(reference_catalogue$id, names, sub("[(].*", "", names)))
  stats::setNames(rep(seq_along(names), 3L), keys)
})

#' @export
print.reference_density <- function(x, ...) {
  cat(
    "Reference density ", x$id, ": ", x$name, "\n",
    "Support from ", format(x$support[1L]), " to ", format(x$support[2L]), "\n",
    "Functions: $d, $p, $q, $r\n",
    sep = ""
  )
  invisible(x)
}
