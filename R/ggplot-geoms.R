# How the ggplot2 layers draw: ggplot2's own shapes, with varying fills, bands, quantiles and atoms.

vfold_geom <- function() {
  ggplot2::ggproto("GeomVfold", ggplot2::GeomDensity,
    optional_aes = c("atom", "density", "lwr", "upr"),
    setup_data = function(self, data, params) {
      data <- ggplot2::ggproto_parent(ggplot2::GeomDensity, self)$setup_data(data, params)
      ggplot2::flip_data(with_band(ggplot2::flip_data(data, params$flipped_aes)), params$flipped_aes)
    },
    # The labels of all groups are drawn together, so that none overprints another.
    draw_panel = function(self, data, panel_params, coord, lineend = "butt", linejoin = "round",
                          linemitre = 10, na.rm = FALSE, flipped_aes = FALSE, outline.type = "upper") {
      canvas <- list(panel_params = panel_params, coord = coord, flipped = flipped_aes)
      data <- ggplot2::flip_data(data, flipped_aes)
      area <- function(rows, outline.type) {
        ggplot2::GeomDensity$draw_group(
          ggplot2::flip_data(rows, flipped_aes), panel_params, coord, lineend = lineend, linejoin = linejoin,
          linemitre = linemitre, na.rm = na.rm, flipped_aes = flipped_aes, outline.type = outline.type
        )
      }
      curves <- lapply(split(data, data$group), function(rows) {
        marks <- rows[which(!is.na(rows[["quantile"]])), , drop = FALSE]
        grid::grobTree(
          varying_fill(rows, rows$x, rows$ymin, rows$x, rows$ymax, canvas),
          area(evenly_filled(rows), outline.type),
          band_grob(rows, canvas),
          segments_grob(marks, marks$x, marks$ymin, marks$x, marks$ymax, canvas)
        )
      })
      do.call(grid::grobTree, c(unname(curves), list(spikes_grob(data, canvas))))
    }
  )
}

violin_geom <- function() {
  ggplot2::ggproto("GeomVfoldViolin", ggplot2::GeomViolin,
    # Atoms come last and together, so that no violin or label covers another's label.
    draw_panel = function(self, data, panel_params, coord, flipped_aes = FALSE) {
      canvas <- list(panel_params = panel_params, coord = coord, flipped = flipped_aes)
      violins <- lapply(split(data, data$group), self$draw_group, panel_params, coord, flipped_aes)
      atoms <- ggplot2::flip_data(data[which(data$atom > 0), , drop = FALSE], flipped_aes)
      reach <- atoms$violinwidth * (atoms$xmax - atoms$xmin) / 2
      spikes <- atoms_grob(atoms, atoms$x - reach, atoms$y, atoms$x + reach, atoms$y, canvas)
      do.call(grid::grobTree, c(unname(violins), list(spikes)))
    },
    draw_group = function(self, data, panel_params, coord, flipped_aes = FALSE) {
      canvas <- list(panel_params = panel_params, coord = coord, flipped = flipped_aes)
      rows <- ggplot2::flip_data(data, flipped_aes)
      reach <- rows$violinwidth * (rows$xmax - rows$xmin) / 2
      left <- rows$x - reach
      right <- rows$x + reach
      marks <- which(!is.na(rows$quantile))
      outline <- evenly_filled(rows)[c(seq_along(reach), rev(seq_along(reach))), ]
      outline$x <- c(left, rev(right))
      grid::grobTree(
        varying_fill(rows, left, rows$y, right, rows$y, canvas),
        draw_with(ggplot2::GeomPolygon, outline, canvas),
        segments_grob(rows[marks, ], left[marks], rows$y[marks], right[marks], rows$y[marks], canvas)
      )
    }
  )
}

draw_with <- function(geom, rows, canvas) {
  geom$draw_panel(ggplot2::flip_data(rows, canvas$flipped), canvas$panel_params, canvas$coord)
}

varies <- function(rows) {
  nrow(unique(rows[c("fill", "alpha")])) > 1L
}

evenly_filled <- function(rows) {
  if (varies(rows)) {
    rows[c("fill", "alpha")] <- NA
  }
  rows
}

# A strip from the points (x0, y0) to the points (x1, y1) for each run of one fill, unless there is only one.
varying_fill <- function(rows, x0, y0, x1, y1, canvas) {
  if (!varies(rows)) {
    return(NULL)
  }
  ends <- cumsum(rle(paste(rows$fill, rows$alpha))$lengths)
  starts <- c(1L, utils::head(ends, -1L) + 1L)
  # Opaque strips overlap a little, or the device would show seams between them.
  overlap <- if (all(rows$alpha %in% c(NA, 1))) 4L else 1L
  corners <- Map(function(from, to) c(from:to, -(to:from)), starts, pmin(ends + overlap, nrow(rows)))
  strips <- rows[rep(starts, lengths(corners)), ]
  index <- unlist(corners)
  strips$x <- ifelse(index > 0L, x0[abs(index)], x1[abs(index)])
  strips$y <- ifelse(index > 0L, y0[abs(index)], y1[abs(index)])
  strips$group <- rep(seq_along(corners), lengths(corners))
  strips$colour <- NA
  draw_with(ggplot2::GeomPolygon, strips, canvas)
}

segments_grob <- function(rows, x0, y0, x1, y1, canvas) {
  if (nrow(rows) > 0L) {
    rows[c("x", "y", "xend", "yend", "alpha")] <- list(x0, y0, x1, y1, NA)
    draw_with(ggplot2::GeomSegment, rows, canvas)
  }
}

# How a curve's height follows its density: on an axis that is linear, of roots or of logarithms.
axis_law <- function(rows) {
  height <- if (is.null(rows$unstacked)) rows$y else rows$unstacked
  shown <- which(is.finite(height) & rows$density > 1e-6 * max(rows$density))
  ends <- shown[c(which.min(rows$density[shown]), which.max(rows$density[shown]))]
  law_for <- function(transform, is_log) {
    # A power's line goes through zero, so that a flat curve fixes it too.
    along <- if (is_log) transform(rows$density[ends]) else c(0, transform(rows$density[ends[2L]]))
    heights <- if (is_log) height[ends] else c(0, height[ends[2L]])
    slope <- diff(heights) / diff(along)
    at <- function(density) heights[1L] + slope * (transform(density) - along[1L])
    list(at = at, sign = sign(slope), is_log = is_log, error = sum(abs(at(rows$density) - height)[shown]))
  }
  laws <- list(law_for(identity, FALSE), law_for(sqrt, FALSE), law_for(log, TRUE))
  best <- which.min(vapply(laws, `[[`, 0, "error"))
  if (length(shown) > 0L && length(best) > 0L) laws[[best]] else list(at = identity, sign = 1, is_log = FALSE)
}

# Puts any band on the curve's own axis, in columns that the scale makes room for.
with_band <- function(data) {
  data$unstacked <- data$y
  if (all(is.na(data$upr))) {
    return(data)
  }
  data[c("lower", "upper")] <- NA_real_
  for (own in split(seq_len(nrow(data)), list(data$PANEL, data$group), drop = TRUE)) {
    at <- axis_law(data[own, ])$at
    data$lower[own] <- at(pmax(data$lwr[own], 1e-3 * data$density[own]))
    data$upper[own] <- at(data$upr[own])
  }
  data
}

band_grob <- function(rows, canvas) {
  if (any(is.finite(rows[["upper"]]))) {
    band <- rows[c(seq_len(nrow(rows)), rev(seq_len(nrow(rows)))), ]
    band$y <- band$y - band$unstacked + c(rows$lower, rev(rows$upper))
    band[c("fill", "colour", "alpha")] <- list(ink(rows)[1L], NA, 0.2)
    draw_with(ggplot2::GeomPolygon, band[is.finite(band$y), ], canvas)
  }
}

ink <- function(rows) {
  ifelse(is.na(rows$colour), rows$fill, rows$colour)
}

# Each atom's spike takes its share of the room between the base and the edge that its curve rises towards.
spikes_grob <- function(data, canvas) {
  axis <- ggplot2::flipped_names(canvas$flipped)$y
  room <- range(canvas$coord$backtransform_range(canvas$panel_params)[[axis]])
  data <- data[data$group %in% data$group[which(data$atom > 0)], , drop = FALSE]
  spikes <- lapply(split(data, data$group), function(rows) {
    law <- axis_law(rows)
    ends <- if (law$sign < 0) rev(room) else room
    foot <- if (law$is_log) ends[1L] else min(max(0, room[1L]), room[2L])
    atoms <- rows[which(rows$atom > 0), , drop = FALSE]
    # ggplot2 leaves a twentieth of the axis free beyond the data.
    cbind(atoms, foot = foot, head = foot + atoms$atom * (ends[2L] - foot) / 1.05)
  })
  if (length(spikes) > 0L) {
    atoms <- do.call(rbind, spikes)
    atoms_grob(atoms, atoms$x, atoms$foot, atoms$x, atoms$head, canvas)
  }
}

# Lines from (x0, y0) to dots at (x1, y1), with labels. The heavier atom's label wins a clash.
atoms_grob <- function(atoms, x0, y0, x1, y1, canvas) {
  if (nrow(atoms) == 0L) {
    return(NULL)
  }
  first <- order(-atoms$atom)
  placed <- function(x, y) {
    canvas$coord$transform(ggplot2::flip_data(data.frame(x, y)[first, ], canvas$flipped), canvas$panel_params)
  }
  foot <- placed(x0, y0)
  head <- placed(x1, y1)
  colour <- ink(atoms)[first]
  grid::grobTree(
    grid::segmentsGrob(foot$x, foot$y, head$x, head$y, gp = grid::gpar(lwd = 2)),
    grid::circleGrob(head$x, head$y, grid::unit(0.8, "mm")),
    # A label leans away from the nearer edge of the panel.
    grid::textGrob(
      atom_labels(atoms$atom[first]), head$x, head$y,
      hjust = ifelse(head$x < 0.9, -0.3, 1.3), vjust = ifelse(head$y < 0.9, -0.3, 1.3), check.overlap = TRUE
    ),
    gp = grid::gpar(col = colour, fill = colour, fontsize = 9), name = "atoms"
  )
}
