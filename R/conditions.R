# Classed conditions, and their passage to and from Rust.

new_condition <- function(type, kind, message, ...) {
  classes <- c(paste0("vfoldrobust_", type, c(paste0("_", kind), "")), type, "condition")
  structure(list(message = message, call = NULL, ...), class = classes)
}

# Signals an error of class vfoldrobust_error_<kind>. The dots are pasted into its message.
abort <- function(kind, ..., parent = NULL) {
  stop(new_condition("error", kind, paste0(...), parent = parent))
}

warn <- function(kind, ...) {
  warning(new_condition("warning", kind, paste0(...)))
}

inform <- function(kind, ...) {
  message(new_condition("message", kind, paste0(..., "\n")))
}

# The value of a call to Rust, which returns its failures as data.
from_rust <- function(result) {
  if (!inherits(result, "rust_failure")) {
    return(result)
  }
  if (inherits(result$cause, "error")) {
    stop(result$cause)
  }
  if (result$kind %in% c("callback", "interrupt")) {
    resume_interrupt()
  }
  abort(result$kind, result$message)
}

# Wraps a function that Rust will call, so that it returns its error or interrupt. from_rust()
# signals it again once Rust has wound up.
for_rust <- function(f) {
  force(f)
  function(...) tryCatch(f(...), error = identity, interrupt = identity)
}

# Does what R does on Ctrl-C: tells the handlers, then returns to the top level.
resume_interrupt <- function() {
  signalCondition(structure(list(), class = c("interrupt", "condition")))
  invokeRestart("abort")
}
