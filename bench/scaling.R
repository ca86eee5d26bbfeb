# CPU time and extra memory on very large samples, each in a new process. Linux only.
# Usage: Rscript bench/scaling.R [LARGEST]

source("bench/common.R")
sizes <- 10^(6:log10(argument(1, 1e8)))

measure <- function(call, density, n) {
  kilobytes <- function(field) {
    as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
  }
  set.seed(22)
  x <- switch(density, normal = stats::rnorm(n), Cauchy = stats::rcauchy(n), Pareto = stats::runif(n)^-2)
  gc()
  # Resets the process's peak to what it holds now.
  cat("5", file = "/proc/self/clear_refs")
  before <- kilobytes("VmRSS")
  seconds <- sum(system.time(match.fun(call)(x))[c("user.self", "sys.self")])
  sprintf("%.0f ms, %.0f MB", 1e3 * seconds, (kilobytes("VmHWM") - before) / 1024)
}

in_new_process <- function(...) parallel::mccollect(parallel::mcparallel(measure(...)))[[1]]

cases <- expand.grid(
  density = c("normal", "Cauchy", "Pareto"), call = c("bw.vfold", "vfold_density"), stringsAsFactors = FALSE
)
for (n in sizes) {
  cases[[size_names(n)]] <- mapply(in_new_process, cases$call, cases$density, n)
  message(paste(cases[[size_names(n)]], collapse = "; "))
}
show_table("CPU time, and memory beyond the 8 bytes of each value", cases)
