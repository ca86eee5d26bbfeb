# What a long call owes the R session: progress, Ctrl-C, and an untouched random stream.

# Rust calls this some twenty times a second, and once more when it has `finished`.
watch <- for_rust(function(share, seconds, finished) {
  show_progress(share, seconds, finished)
  # Sys.sleep() takes up Ctrl-C and time limits on Unix, and process.events() on Windows.
  Sys.sleep(0)
  utils::process.events()
})

show_progress <- function(share, seconds, finished, wanted = interactive()) {
  if (wanted && seconds > 2) {
    line <- sprintf("vfoldrobust: %3.0f%% after %.0f s", 100 * share, seconds)
    cat("\r", if (finished) c(strrep(" ", nchar(line)), "\r") else line, sep = "", file = stderr())
  }
}

# Evaluates `code`, then puts back the random stream as it was, even if there was none.
keep_seed <- function(code) {
  session <- globalenv()
  seed <- session[[".Random.seed"]]
  kinds <- RNGkind()
  on.exit({
    if (is.null(seed)) {
      suppressWarnings(RNGkind(kinds[1L], kinds[2L], kinds[3L]))
      rm(".Random.seed", envir = session)
    } else {
      session[[".Random.seed"]] <- seed
      # R reads the kind of generator back from the seed only when it is asked.
      RNGkind()
    }
  })
  code
}
