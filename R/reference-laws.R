# The parts from which the reference densities are made. A law is a list of its d, p, q and r
# functions, and `breaks`: the jumps, kinks, poles and bumps of its density.

# `d` and `p` need only be right inside the `support`.
new_law <- function(d, p, q = NULL, r = NULL, support = c(-Inf, Inf), breaks = NULL) {
  cdf <- function(q) {
    inside <- which(q > support[1L] & q < support[2L])
    replace(as.double(q >= support[2L]), inside, p(q[inside]))
  }
  density <- function(x) {
    inside <- which(is.finite(x) & x >= support[1L] & x <= support[2L])
    replace(ifelse(is.na(x), x, 0), inside, d(x[inside]))
  }
  invert <- if (is.null(q)) function(p) bisect(cdf, p, support[1L], support[2L]) else q
  quantile <- function(p) {
    inside <- which(p > 0 & p < 1)
    replace(support[match(p, 0:1)], inside, invert(p[inside]))
  }
  # runif() has 32 bits, which would tie in large samples.
  draw <- if (is.null(r)) function(n) quantile(stats::pnorm(stats::rnorm(n))) else r
  list(
    d = density, p = cdf, q = quantile, r = draw,
    support = support, breaks = c(support[is.finite(support)], breaks)
  )
}

# The least points from `lower` to `upper` at which `cdf` reaches the `levels`.
bisect <- function(cdf, levels, lower, upper) {
  lower <- rep_len(lower, length(levels))
  upper <- rep_len(upper, length(levels))
  for (step in seq_len(.Machine$double.digits + 10L)) {
    middle <- (lower + upper) / 2
    reached <- cdf(middle) >= levels
    upper[reached] <- middle[reached]
    lower[!reached] <- middle[!reached]
  }
  upper
}

# One of R's own laws, such as "norm", with the parameters in `...`.
stats_law <- function(name, ..., breaks = NULL) {
  parameters <- list(...)
  with_parameters <- function(prefix) {
    f <- getExportedValue("stats", paste0(prefix, name))
    function(x) do.call(f, c(list(x), parameters))
  }
  q <- with_parameters("q")
  # Inversion keeps all the digits that rnorm() has, and runif() or rexp() lack.
  new_law(with_parameters("d"), with_parameters("p"), q, support = q(0:1), breaks = breaks)
}

# The law of `centre` plus or minus a draw of the law `size`, with equal chances.
symmetric_law <- function(size, centre = 0) {
  new_law(
    d = function(x) size$d(abs(x - centre)) / 2,
    p = function(x) (1 + sign(x - centre) * size$p(abs(x - centre))) / 2,
    q = function(p) centre + ifelse(p > 0.5, 1, -1) * size$q(abs(2 * p - 1)),
    support = centre + c(-1, 1) * size$support[2L],
    breaks = centre + c(-size$breaks, size$breaks)
  )
}

mixture_law <- function(weights, parts) {
  weights <- rep_len(weights, length(parts))
  weights <- weights / sum(weights)
  each <- function(field, x) lapply(parts, function(part) part[[field]](x))
  blend <- function(field) function(x) Reduce(`+`, Map(`*`, weights, each(field, x)))
  draw <- function(n) {
    picks <- sample.int(length(parts), n, replace = TRUE, prob = weights)
    x <- double(n)
    for (part in seq_along(parts)) {
      x[picks == part] <- parts[[part]]$r(sum(picks == part))
    }
    x
  }
  invert <- function(p) {
    bounds <- each("q", p)
    bisect(blend("p"), p, do.call(pmin, bounds), do.call(pmax, bounds))
  }
  new_law(
    blend("d"), blend("p"), invert, draw,
    support = range(lapply(parts, `[[`, "support")),
    breaks = unlist(lapply(parts, `[[`, "breaks"))
  )
}

normal_mixture <- function(weights, means, sds) {
  normal <- function(mean, sd) stats_law("norm", mean, sd, breaks = mean + sd * c(-4, 0, 4))
  mixture_law(weights, Map(normal, means, sds))
}

uniform_mixture <- function(weights, from, to) {
  mixture_law(weights, Map(stats_law, "unif", from, to))
}

triangle_law <- function(centre = 0) {
  symmetric_law(stats_law("beta", 1, 2), centre)
}

# The Pareto law of index 1/2, moved to begin at `start`.
pareto_law <- function(start) {
  new_law(
    d = function(x) (x + (1 - start))^-1.5 / 2,
    p = function(x) 1 - (x + (1 - start))^-0.5,
    q = function(p) (1 - p)^-2 - (1 - start),
    support = c(start, Inf)
  )
}

# The law of a product of two uniform variables.
log_peak_law <- function() {
  new_law(
    d = function(x) -log(x),
    p = function(x) x * (1 - log(x)),
    q = function(p) exp(-stats::qgamma(p, 2, lower.tail = FALSE)),
    support = c(0, 1)
  )
}

# The law of 1 - X, for X on [0, 1].
reflected_law <- function(law) {
  new_law(
    d = function(x) law$d(1 - x),
    p = function(x) 1 - law$p(1 - x),
    q = function(p) 1 - law$q(1 - p),
    support = c(0, 1)
  )
}
