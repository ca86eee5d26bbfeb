# Builds the study vignette at full size on two cores, and prints its tables.
# Usage: Rscript bench/study.R [SAMPLES] [DIRECTORY]
# Each finished run is kept in the directory, so an interrupted study resumes.

arguments <- commandArgs(trailingOnly = TRUE)
reps <- as.integer(c(arguments, 1000)[1L])
directory <- if (length(arguments) > 1L) arguments[2L] else file.path("out", paste0("study-", reps))
dir.create(directory, showWarnings = FALSE, recursive = TRUE)
stopifnot(file.copy("vignettes/study.Rmd", directory, overwrite = TRUE))
setwd(directory)

is_run <- function(options) startsWith(options$label, "run-")
knitr::opts_hooks$set(label = function(options) {
  if (is_run(options)) {
    options[c("cache", "cache.path", "cache.extra", "timed")] <- list(3, "cache/", reps, TRUE)
  }
  options
})

started <- NULL
knitr::knit_hooks$set(timed = function(before, options) {
  if (before) {
    started <<- Sys.time()
  } else {
    minutes <- as.double(Sys.time() - started, units = "mins")
    write(sprintf("%s: %.1f minutes", options$label, minutes), "times.txt", append = TRUE)
  }
  NULL
})

future::plan("multicore", workers = 2L)
results <- new.env()
rmarkdown::render("study.Rmd", params = list(reps = reps), envir = results, quiet = TRUE)
writeLines(readLines("times.txt"))
print(knitr::kable(results$claims))
print(knitr::kable(results$overview))
