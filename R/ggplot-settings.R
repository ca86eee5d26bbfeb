# From the parameters of a ggplot2 layer to the settings of its fits and curves.

# For a layer that names the stat. `aligned` groups share their points, so that they can stack.
layer_defaults <- list(
  candidates = NULL, bounds = c(-Inf, Inf), n = 512, trim = FALSE, aligned = TRUE, one_axis = FALSE,
  two_axes = FALSE, se = FALSE, level = 0.95, quantiles = NULL, quantile_lines = FALSE, scale = NULL,
  width = NULL, fills = FALSE
)

kernel_params <- c("bw", "kernel", "adjust")

fit_params <- setdiff(names(shared_arguments), c("folds", "weights", "counts", "bounds", "na.rm"))

layer_settings <- function(params) {
  params <- Filter(Negate(is.null), params)
  given <- function(names) params[names(params) %in% names]
  own <- utils::modifyList(layer_defaults, given(names(layer_defaults)))
  options <- given(fit_params)
  do.call(check_fit_options, c(list(x = 0:1), options))
  list(
    candidates = layer_candidates(own$candidates, given(kernel_params)),
    adjust = if (is.null(params$adjust)) 1 else check_number(params$adjust, "adjust", 0, open = TRUE),
    options = options,
    bounds = check_bounds(own$bounds, double()),
    n = check_count(own$n, "n", 2, limits$bins),
    trim = check_flag(own$trim, "trim"),
    aligned = own$aligned,
    fills = own$fills,
    se = check_flag(own$se, "se"),
    level = check_number(own$level, "level", 0, 1, open = TRUE),
    quantiles = layer_quantiles(own$quantiles, check_flag(own$quantile_lines, "quantile_lines")),
    quantile_lines = own$quantile_lines,
    width = if (!is.null(own$width)) check_number(own$width, "width", 0, open = TRUE),
    # A number is the `scale` of ggridges, which is not the stat's affair.
    is_violin = is.character(own$scale),
    scale = check_choice(if (is.character(own$scale)) own$scale else "area", violin_scales, "scale")
  )
}

violin_scales <- c("area", "count", "width")

# With `quantile_lines`, as in ggridges, a whole number cuts the law into so many parts.
layer_quantiles <- function(quantiles, quantile_lines) {
  if (quantile_lines && (is.null(quantiles) || length(quantiles) == 1L && isTRUE(quantiles > 1))) {
    parts <- check_count(c(quantiles, 4)[1L], "quantiles", 2, 100)
    return(seq_len(parts - 1) / parts)
  }
  if (!is.null(quantiles)) check_probabilities(quantiles, "quantiles")
}

check_fit_options <- with_shared_arguments(function(x, ...) {
  check_request(environment(), match.call())
})

# Any of geom_density()'s own `bw`, `kernel` and `adjust` asks for a kernel estimate.
layer_candidates <- function(candidates, for_kernel) {
  candidates <- if (is.null(candidates)) est_auto() else new_candidates(flatten_specs(candidates))
  if (length(for_kernel) == 0L) {
    return(candidates)
  }
  if (!identical(candidates, est_auto())) {
    abort(
      "argument", "`", names(for_kernel)[1L], "` asks for a plain kernel estimate, so it cannot go ",
      "with `candidates`. Give only one of them."
    )
  }
  est_kernel(for_kernel$bw, c(for_kernel$kernel, "gaussian")[1L])
}
