# Checks for Rust, then writes src/Makevars from its template. Run by `configure`.
#
# With DEBUG=true, as under devtools, the build is a debug one and is kept for the next time.
# VFOLDROBUST_TARGET_DIR and VFOLDROBUST_PROFILE set Cargo's directory and profile in any case.

requirements <- read.dcf("DESCRIPTION", "SystemRequirements")[[1]]
oldest_rust <- sub(".*rustc \\(>= ([0-9.]+)\\).*", "\\1", requirements)

refuse <- function(problem) {
  message(
    "\nvfoldrobust is compiled with Rust ", oldest_rust, " or later, but ", problem, ".\n",
    "Install Rust from <https://rustup.rs>, or run `rustup update` if you have rustup.\n",
    "Your system's cargo and rustc packages also serve, if they are recent enough.\n",
    "Then install vfoldrobust again.\n"
  )
  quit(status = 1)
}

# rustup installs here, which is often missing from the PATH of a graphical R session.
is_windows <- .Platform$OS.type == "windows"
rustup_bin <- file.path(Sys.getenv(if (is_windows) "USERPROFILE" else "HOME"), ".cargo", "bin")
Sys.setenv(PATH = paste(Sys.getenv("PATH"), rustup_bin, sep = .Platform$path.sep))

for (tool in c("cargo", "rustc")) {
  if (!nzchar(Sys.which(tool))) {
    refuse(paste0("`", tool, "` was not found"))
  }
  banner <- suppressWarnings(system2(tool, "--version", stdout = TRUE))[1]
  version <- numeric_version(sub("^[a-z]+ ([0-9.]+).*", "\\1", banner), strict = FALSE)
  if (is.na(version)) {
    refuse(paste0("`", tool, " --version` failed"))
  }
  if (version < oldest_rust) {
    refuse(paste0("this is ", tool, " ", version))
  }
  message("Using ", banner)
}

windows_target <- if (R.version$arch == "aarch64") "aarch64-pc-windows-gnullvm" else "x86_64-pc-windows-gnu"
if (is_windows) {
  library_dir <- system2("rustc", c("--print", "target-libdir", "--target", windows_target), stdout = TRUE)
  if (!isTRUE(dir.exists(library_dir))) {
    message("\nRust lacks the target that R needs. Run `rustup target add ", windows_target, "`.\n")
    quit(status = 1)
  }
}

is_debug <- Sys.getenv("DEBUG") == "true"
profile <- Sys.getenv("VFOLDROBUST_PROFILE", if (is_debug) "dev" else "release")
settings <- c(
  PROFILE = profile,
  PROFILE_DIR = if (profile == "dev") "debug" else profile,
  TARGET_DIR = Sys.getenv("VFOLDROBUST_TARGET_DIR", if (is_debug) "rust/target" else "rust/target/install"),
  WINDOWS_TARGET = windows_target
)

makevars <- if (is_windows) "src/Makevars.win" else "src/Makevars"
lines <- readLines(paste0(makevars, ".in"))
for (name in names(settings)) {
  lines <- gsub(paste0("@", name, "@"), settings[[name]], lines, fixed = TRUE)
}
# A binary connection keeps the line endings that make expects, on Windows too.
connection <- file(makevars, "wb")
writeLines(lines, connection)
close(connection)
