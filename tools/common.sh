# Sourced by the other scripts. On Debian, with its own R or none, `needs` installs what is
# missing; elsewhere it names it, and stops.

PATH="$PATH:$HOME/.cargo/bin"

# The help pages are in UTF-8, which R cannot check in the plain C locale.
[ "$(locale charmap 2>/dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8

uses_debians_r() {
  [ -f /etc/debian_version ] || return 1
  ! command -v R >/dev/null || [ "$(readlink -f "$(command -v R)")" = /usr/bin/R ]
}

debian_package() {
  case $1 in
    R | make | cc) echo r-base-dev r-recommended ;;
    xz) echo xz-utils ;;
    checkbashisms) echo devscripts ;;
    r:*) echo "r-cran-${1#r:}" | tr '[:upper:]' '[:lower:]' ;;
    *) echo "$1" ;;
  esac
}

# Prints those of its arguments that are missing: programs, and R packages written as r:NAME.
missing() {
  installed=$(Rscript -e 'cat("", .packages(all.available = TRUE), "")' 2>/dev/null || true)
  for need in "$@"; do
    case $need in
      r:*) case $installed in *" ${need#r:} "*) ;; *) echo "$need" ;; esac ;;
      *) command -v "$need" >/dev/null || echo "$need" ;;
    esac
  done
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_from_debian() {
  [ $# -gt 0 ] || return 0
  packages=$(for need in "$@"; do debian_package "$need"; done | sort -u)
  echo "Installing" $packages
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends $packages >/dev/null
}

needs() {
  if ! command -v cargo >/dev/null; then
    echo "Rust is missing. Install it from https://rustup.rs, then run this again." >&2
    exit 1
  fi
  if uses_debians_r; then
    # R comes first, because some packages are part of it.
    install_from_debian $(missing R make cc)
    install_from_debian $(missing "$@")
  fi
  absent=$(missing R make cc "$@" | sort -u)
  if [ -n "$absent" ]; then
    echo "Install these, then run this again:" >&2
    echo "$absent" | sed -e 's/^r:/the R package /' -e 's/^/  /' >&2
    exit 1
  fi
}

# The packages under Suggests in DESCRIPTION, as arguments for `needs`. Where they cannot be
# installed, the peers may be absent: their vignette then shows its code without running it.
suggested_packages() {
  sed -n '/^Suggests:/,/^[^ ]/s/^  *\([A-Za-z0-9.]*\).*/r:\1/p' DESCRIPTION |
    if uses_debians_r; then cat; else grep -v -x -e r:logspline -e r:mclust; fi
}

# Copies the checkout to a new directory, without what git ignores.
copy_sources() {
  mkdir -p "$1"
  git ls-files --cached --others --exclude-standard | while read -r file; do
    [ ! -e "$file" ] || echo "$file"
  done | tar cf - -T - | tar xf - -C "$1"
}
