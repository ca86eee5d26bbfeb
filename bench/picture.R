# Draws the README's picture from the gallery. Usage: Rscript bench/picture.R

grDevices::pdf(NULL)
code <- parse(knitr::purl("vignettes/gallery.Rmd", tempfile(), quiet = TRUE))
plots <- Filter(function(value) inherits(value, "ggplot"), lapply(code, eval, globalenv()))

grDevices::png("docs/fits.png", width = 1100, height = 660, res = 105)
for (index in seq_along(plots)) {
  centre <- c(0.25 + 0.5 * (index - 1) %% 2, 0.75 - 0.5 * (index - 1) %/% 2)
  print(plots[[index]], vp = grid::viewport(centre[1], centre[2], 0.5, 0.5))
}
invisible(grDevices::dev.off())
