# Data on a circle.

# The two ends of the circle that a `circular` object lies on, or NULL.
own_period <- function(x) {
  settings <- if (inherits(x, "circular")) attr(x, "circularp")
  if (!is.null(settings)) {
    c(0, full_turn(settings) / if (identical(settings$modulo, "pi")) 2 else 1)
  }
}

full_turn <- function(settings) {
  switch(settings$units, radians = 2 * pi, degrees = 360, hours = 24)
}

# A `circular` object in the units, and from the zero, of the data.
converted_angles <- function(x, template) {
  from <- attr(x, "circularp")
  to <- attr(template, "circularp")
  angles <- plain_numbers(x)
  if (is.null(from) || is.null(to) || identical(from, to)) {
    return(angles)
  }
  sense <- function(settings) if (settings$rotation == "clock") -1 else 1
  # The zero is kept in radians, whatever the units.
  turns <- sense(from) * angles / full_turn(from) + (from$zero - to$zero) / (2 * pi)
  sense(to) * turns * full_turn(to)
}

check_period <- function(period, template) {
  if (length(period) == 1L) {
    period <- c(0, if (is.object(period)) check_unit(period, template) else if (is.numeric(period)) period)
  } else if (is.object(period)) {
    period <- as_numbers(period, "period", template)
  }
  if (!is.numeric(period) || length(period) != 2L || !is.finite(diff(period)) || diff(period) <= 0) {
    abort("argument", "`period` must be the length of the circle, such as 24, or its two ends in order.")
  }
  as.double(period)
}

# Checks that the period goes with the rest of a `request`, and brings its values onto the circle.
on_circle <- function(request) {
  if (!is.null(request$uppers)) {
    abort("data", "`period` cannot go with censored or binned data. Give each bin's middle, with `counts`.")
  }
  if (any(is.finite(request$bounds))) {
    abort("bounds", "`bounds` cannot go with periodic data, since a circle has no ends. Leave it out.")
  }
  period <- request$period
  request$x <- wrapped(request$x, period, keeps_end = FALSE)
  if (!is.null(request$atoms)) {
    request$atoms <- sort(wrapped(request$atoms, period, keeps_end = FALSE))
  }
  request
}

# Only the points outside the `period` are touched, so that the others keep every digit.
wrapped <- function(points, period, keeps_end = TRUE) {
  if (is.null(period)) {
    return(points)
  }
  outside <- which(points < period[1L] | if (keeps_end) points > period[2L] else points >= period[2L])
  outside <- outside[is.finite(points[outside])]
  if (length(outside) > 0L) {
    inside <- period[1L] + (points[outside] - period[1L]) %% diff(period)
    points[outside] <- ifelse(inside < period[2L], inside, period[1L])
  }
  points
}
