# The one conversion of anything that is a density into a table: the `shape` and `atoms` that a
# fit has. A table made from a function keeps that function too, as `d`.

# `name` is the argument that held the `density`. `hints` say where a function's mass may lie.
as_table <- function(density, name, hints = double()) {
  if (inherits(density, "vfold_density")) {
    check_fit(density)
  } else if (inherits(density, c("reference_density", "density_table"))) {
    density
  } else if (is.character(density)) {
    find_reference(density, name)
  } else if (inherits(density, "histogram")) {
    table_of_histogram(density, name)
  } else if (is.list(density) && all(c("x", "y") %in% names(density))) {
    table_of_curve(density, name)
  } else if (is.function(density)) {
    table_of_function(density, name, hints)
  } else if (has_functions(density, c("d", "p"))) {
    c(table_of_law(density, name), d = density[["d"]])
  } else {
    abort(
      "density", "`", name, "` must be a density, not ", describe_value(density), ". Give a ",
      "function, a fit, a result of `density()` or `hist()`, or a reference density."
    )
  }
}

# The tables of two densities. A function is searched first where the other one has its mass.
as_tables <- function(first, second, names, hints = double()) {
  if (is.function(first) && !is.function(second)) {
    return(rev(as_tables(second, first, rev(names), hints)))
  }
  first <- as_table(first, names[1L], hints)
  list(first, as_table(second, names[2L], c(hints, thinned(first$shape$knots))))
}

# Up to `most` of the sorted `points`, ends included.
thinned <- function(points, most = 100L) {
  points[round(seq(1, length(points), length.out = min(length(points), most)))]
}

has_functions <- function(x, names) {
  is.list(x) && all(vapply(names, function(name) is.function(x[[name]]), NA))
}

table_of_histogram <- function(histogram, name) {
  breaks <- as.double(histogram$breaks)
  counts <- as.double(histogram$counts)
  check_steps(breaks, counts, length(breaks) - 1L, name)
  from_rust(rust_table_of_histogram(breaks, counts / max(counts)))
}

table_of_curve <- function(curve, name) {
  points <- as.double(curve$x)
  heights <- pmax(as.double(curve$y), 0)
  check_steps(points, heights, length(points), name)
  from_rust(rust_table_of_polygon(points, heights / max(heights)))
}

check_steps <- function(points, values, count, name) {
  is_grid <- length(points) >= 2L && all(is.finite(points)) && !is.unsorted(points, strictly = TRUE)
  is_mass <- length(values) == count && all(is.finite(values) & values >= 0) && any(values > 0)
  if (!is_grid || !is_mass) {
    abort(
      "density", "`", name, "` does not describe a density. Its points must be finite and ",
      "increasing, and its heights finite, not negative and not all zero."
    )
  }
}

table_of_function <- function(f, name, hints) {
  table <- rust_table_of_density(for_rust(guarded(f, name)), hints, paste0("`", name, "`"))
  c(from_rust(table), d = f)
}

# A distribution function hides no mass, however narrow, so it makes the better table.
table_of_law <- function(law, name) {
  cdf <- for_rust(guarded(law[["p"]], name))
  from_rust(rust_table_of_cdf(cdf, as.double(law[["breaks"]]), paste0("`", name, "`")))
}

# `f`, checked to give a number for each point. It is read outside its support too, where a
# formula may warn and give NaN, which counts as 0. With `is_log`, `f` gives logarithms.
guarded <- function(f, name, is_log = FALSE) {
  function(points) {
    values <- tryCatch(suppressWarnings(f(points)), error = function(error) {
      abort("density", "`", name, "` failed: ", conditionMessage(error), parent = error)
    })
    if (!(is.numeric(values) || is.logical(values)) || length(values) != length(points)) {
      abort(
        "density", "`", name, "` does not give one number for each point. Wrap it in `Vectorize()`."
      )
    }
    values <- as.double(values)
    if (is_log) {
      return(replace(values, is.na(values), -Inf))
    }
    # An FFT leaves noise just below zero.
    if (min(values, 0, na.rm = TRUE) < -1e-9 * max(values[is.finite(values)], 0)) {
      abort("density", "`", name, "` takes negative values. Give a density, which has none.")
    }
    pmax(values, 0, na.rm = TRUE)
  }
}

# The logarithm of the function behind a table, or NULL. A `log` argument, as dnorm() has, reaches
# tails where the density underflows.
log_density_of <- function(table, name) {
  f <- table[["d"]]
  if (is.null(f)) {
    NULL
  } else if ("log" %in% names(formals(f))) {
    guarded(function(points) f(points, log = TRUE), name, is_log = TRUE)
  } else {
    function(points) log(guarded(f, name)(points))
  }
}
