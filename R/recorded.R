# The chance that a value is recorded as a given number.

# The mass of the atom at each of the `points`, or 0.
atom_masses <- function(points, fit) {
  fit_values(fit, points, "atom")
}

# The mass of the continuous part in cells of this `width`, from the end that keeps its digits.
cell_masses <- function(points, width, fit) {
  by_height <- width * fit_values(fit, points, "density", atoms = FALSE)
  if (!has_curve(fit)) {
    return(by_height)
  }
  smooth <- continuous_part(fit)
  change <- function(name) {
    abs(fit_values(smooth, points + width / 2, name) - fit_values(smooth, points - width / 2, name))
  }
  is_upper <- points > fit_values(smooth, 0.5, "quantile")
  masses <- (1 - sum(fit$atoms$mass)) * ifelse(is_upper, change("survival"), change("cdf"))
  # Deep in a gap, both levels are one number.
  ifelse(masses > 0, masses, by_height)
}

recorded_masses <- function(points, fit) {
  if (isTRUE(fit$resolution_varies)) {
    abort(
      "argument", "The data were rounded to a step that varies, so a value's cell is not known. ",
      "Take differences of `pvfold()` at the borders of your cells."
    )
  }
  units <- c(fit$resolution, fit$heaps$unit)
  shares <- c(1 - sum(fit$heaps$share), fit$heaps$share)
  origins <- c(lattice_point(fit), attr(fit$heaps, "origin"))
  masses <- atom_masses(points, fit)
  for (i in which(units > 0)) {
    steps <- (points - origins[i]) / units[i]
    is_on_lattice <- is.finite(steps) & abs(steps - round(steps)) < 0.3
    masses <- masses + shares[i] * is_on_lattice * cell_masses(points, units[i], fit)
  }
  masses
}

# An end of the data that is no atom, since an atom may lie off the lattice.
lattice_point <- function(fit) {
  c(setdiff(fit$range, fit$atoms$value), fit$range)[1L]
}
