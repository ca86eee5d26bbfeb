# Checks of single arguments. Each returns its argument in the form that the code expects.

# Stated in ?vfold_density, under Limits.
limits <- list(
  values = 2e9, table_total = 1e8, candidates = 2000, folds = 1e5, repeats = 1000, threads = 256,
  bins = 1e5, irregular_bins = 500, terms = 1e4, components = 40, knots = 60
)

# One finite number from `min` to `max`; with `open`, strictly between them.
check_number <- function(x, name, min = -Inf, max = Inf, whole = FALSE, open = FALSE) {
  x <- without_wide_integers(x)
  is_number <- is.numeric(x) && !inherits(x, "units") && length(x) == 1L && is.finite(x)
  if (is_number && (!whole || x == trunc(x))) {
    inside <- if (open) x > min && x < max else x >= min && x <= max
    if (inside) {
      return(as.double(x))
    }
  }
  abort(
    "argument", "`", name, "` must be one ", if (whole) "whole" else "finite", " number",
    describe_range(min, max, open), ", not ", describe_value(x), "."
  )
}

# Comparisons with an integer64 would round the other side.
without_wide_integers <- function(x) {
  if (inherits(x, "integer64")) as.double(x) else x
}

# A whole number from `min` up to one of the stated `limits`.
check_count <- function(x, name, min, limit) {
  x <- check_number(x, name, min, whole = TRUE)
  if (x > limit) {
    abort_limit(paste0("`", name, "`"), x, limit)
  }
  x
}

abort_limit <- function(what, value, limit) {
  abort(
    "limit", what, " is ", format_count(value), ", past the limit of ", format_count(limit),
    ". Ask for fewer."
  )
}

check_seed <- function(seed) {
  check_number(seed, "seed", -.Machine$integer.max, .Machine$integer.max, whole = TRUE)
}

# As in quantile.default(), NA is allowed, and rounding may have carried a value just past 0 or 1.
check_probabilities <- function(p, name) {
  p <- without_wide_integers(p)
  is_numeric <- is.numeric(p) && !is.object(p) || is.logical(p) && all(is.na(p))
  if (!is_numeric || any(abs(p - 0.5) > 0.5 + 100 * .Machine$double.eps, na.rm = TRUE)) {
    abort("argument", "`", name, "` must be numbers from 0 to 1.")
  }
  pmin(pmax(as.double(p), 0), 1)
}

check_flag <- function(x, name) {
  if (!is.logical(x) || length(x) != 1L || is.na(x)) {
    abort("argument", "`", name, "` must be TRUE or FALSE, not ", describe_value(x), ".")
  }
  x
}

# The full names of the `choices` that `value` picks, which it may abbreviate. As in match.arg(),
# all of them stand for the first, unless `several` may be picked.
check_choice <- function(value, choices, name, several = FALSE) {
  if (is.character(value) && length(value) > 0L) {
    picked <- choices[pmatch(value, choices, duplicates.ok = TRUE)]
    if (!anyNA(picked)) {
      if (length(picked) == 1L) {
        return(picked)
      }
      if (several) {
        return(unique(picked))
      }
      if (identical(picked, choices)) {
        return(choices[1L])
      }
    } else {
      value <- value[is.na(picked)][1L]
    }
  }
  abort(
    "argument", "`", name, "` must be ", if (several) "among " else "one of ", quote_all(choices),
    ", not ", describe_value(value), "."
  )
}

# Refuses whatever reached `...`, so that a misspelt argument is never ignored.
check_no_dots <- function(..., .known = character()) {
  if (...length() > 0L) {
    abort_extra_argument(c(...names(), "")[1L], .known)
  }
}

# What to do instead of giving vfold_density() these arguments of density().
density_habits <- local({
  for_kernel <- "Give `candidates = est_kernel(bw, kernel)` for a kernel estimate of your own."
  for_grid <- "Use `dvfold()` for the density at any points, and `bounds` for known ends of the support."
  c(bw = for_kernel, kernel = for_kernel, adjust = for_kernel, n = for_grid, from = for_grid, to = for_grid)
})

abort_extra_argument <- function(name, known) {
  if (is.na(name) || !nzchar(name)) {
    abort("argument", "There is an extra argument with no name. Name it in full, or remove it.")
  }
  distance <- utils::adist(name, known, ignore.case = TRUE)
  close <- known[distance <= nchar(name) / 3 | startsWith(known, name)]
  remedy <- if (name %in% names(density_habits) && "candidates" %in% known) {
    density_habits[[name]]
  } else if (length(close) > 0L) {
    paste0("Did you mean `", close[1L], "`?")
  } else {
    "Remove it."
  }
  abort("argument", "`", name, "` is not an argument of this function. ", remedy)
}

describe_range <- function(min, max, open) {
  if (is.finite(min) && is.finite(max)) {
    if (open) paste(" strictly between", min, "and", max) else paste(" from", min, "to", max)
  } else if (is.finite(min)) {
    paste(if (open) " above" else " of at least", min)
  }
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (!is.atomic(x) || is.object(x)) {
    paste("an object of class", class(x)[1L])
  } else if (length(x) != 1L) {
    paste(length(x), mode(x), "values")
  } else if (is.character(x) && !is.na(x)) {
    quote_all(x)
  } else {
    format(x)
  }
}

quote_all <- function(words) {
  paste0("\"", words, "\"", collapse = ", ")
}

format_count <- function(count) {
  format(count, big.mark = ",", scientific = count >= 1e15)
}
