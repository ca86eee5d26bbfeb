# The chance that a value is recorded as a given number.

# The number of the atom at each of the `points`, or 0. An atom takes in the values that differ from
# it only by the noise of arithmetic.
atom_numbers <- function(points, atoms) {
  noise <- 2e-13 * abs(atoms)
  last_started <- findInterval(points, cummax(atoms - noise))
  last_started * (points <= c(Inf, atoms + noise)[last_started + 1L])
}

# The mass of the atom at each of the `points`, or 0.
atom_masses <- function(points, fit) {
  c(0, fit$atoms$mass)[atom_numbers(points, fit$atoms$value) + 1L]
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
  continuous <- 1 - sum(fit$atoms$mass)
  smooth <- list(shape = fit$shape)
  for (i in which(units > 0 & length(fit$shape$mass) > 0L)) {
    level <- function(side) from_rust(rust_fit_cdf(smooth, points + side * units[i] / 2))
    steps <- (points - origins[i]) / units[i]
    is_on_lattice <- is.finite(steps) & abs(steps - round(steps)) < 0.3
    masses <- masses + continuous * shares[i] * is_on_lattice * (level(1) - level(-1))
  }
  masses
}

# An end of the data that is no atom, since an atom may lie off the lattice.
lattice_point <- function(fit) {
  c(setdiff(fit$range, fit$atoms$value), fit$range)[1L]
}
