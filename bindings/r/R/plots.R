# Figures of results, as ggplot objects.

utils::globalVariables(".data")

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

wastenot_plot_volcano <- function(result, comparison = NULL, fdr = NULL, label = 10) {
  story <- attr(result, "story")
  fdr <- fdr %||% story$fdr %||% 0.05
  is_odds <- "odds_ratio" %in% names(result)
  effect <- if (is_odds) "log2 odds ratio" else "log2 fold change"
  rows <- as.data.frame(result)
  rows$x <- if (is_odds) log2(rows$odds_ratio) else rows$log2_fold_change
  rows$y <- -log10(pmax(rows$p_value, 1e-300))
  rows <- rows[!is.na(rows$x) & !is.na(rows$y), ]
  if (length(unique(rows[["term"]])) > 1) { # two terms may have levels of the same names
    rows$comparison <- paste0(rows$term, ": ", rows$comparison)
  }
  choices <- unique(rows$comparison)
  if (length(choices) == 0) {
    fail("no row of the result has both a change and a p-value")
  }
  if (!all(comparison %in% choices)) {
    fail("`comparison` must be among ", toString(quoted(choices)))
  }
  rows$comparison <- factor(rows$comparison, comparison %||% choices)
  rows <- rows[!is.na(rows$comparison), ]
  rows <- rows[order(rows$p_value), ]
  hit <- (rows$q_value < fdr) %in% TRUE
  rows$verdict <- factor(ifelse(hit, ifelse(rows$x < 0, "down", "up"), "no hit"), c("up", "down", "no hit"))

  named <- rows[hit, ]
  named <- named[stats::ave(named$y, named$comparison, FUN = seq_along) <= label, ]
  known <- match(named$feature, names(story$labels))
  named$label <- replace(named$feature, !is.na(known), story$labels[stats::na.omit(known)])
  named$label <- sub("^(.{29}).{3,}$", "\\1...", named$label)
  new_plot(rows[rev(seq_len(nrow(rows))), ]) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey80", linewidth = 0.3) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$verdict), size = 1.3) +
    ggplot2::geom_text(
      ggplot2::aes(label = paste0("  ", .data$label, "  ")), named,
      hjust = "inward", size = 2.8, check_overlap = TRUE
    ) +
    ggplot2::scale_colour_manual(values = c(up = colours[2], down = colours[1], "no hit" = "grey73")) +
    ggplot2::facet_wrap("comparison") +
    ggplot2::labs(x = effect, y = "-log10 p", colour = paste("q <", fdr))
}

wastenot_plot_feature <- function(x, feature, by, metadata = NULL, ..., colour = NULL, where = NULL, taxonomy = NULL,
                                  rank = NULL, assay = NULL) {
  flags <- arguments(..., feature = feature)
  study <- as_study(x, NULL, metadata, flags[names(flags) != "colour"], own_design = FALSE, as_measured = TRUE)
  tables <- run("unpack", study, "study", function(folder, story) read_tables(folder))
  ids <- tables$samples$sample
  sheet <- if (is.data.frame(study$metadata)) study$metadata else list2DF(as.list(tables$sheet), length(ids))
  if (!is.data.frame(study$metadata)) {
    rownames(sheet) <- ids
  }
  points <- data.frame(sample = ids, x = column_of(sheet, by, ids), y = 100 * tables$samples$share)
  along <- is.numeric(points$x) || inherits(points$x, c("Date", "POSIXt", "difftime"))
  points$colour <- factor(if (along && is.null(colour)) "" else column_of(sheet, colour %||% by, ids))

  cells <- split(points, list(points$x, points$colour), drop = TRUE)
  medians <- do.call(rbind, c(list(points[0, ]), lapply(cells, function(cell) {
    if (nrow(cell) >= 3) replace(cell[1, ], "y", stats::median(cell$y))
  })))
  plot <- new_plot(points) + ggplot2::aes(colour = .data$colour, group = .data$colour) + group_colours(points$colour)
  layers <- if (along) {
    list(ggplot2::geom_point(alpha = 0.6), ggplot2::geom_line(data = medians))
  } else {
    # A bar is drawn for each cell, so that bars and points are set side by side alike.
    bar <- function(y) if (length(y) >= 3) stats::median(y) else NA
    list(
      ggplot2::geom_point(position = ggplot2::position_jitterdodge(0.4, dodge.width = 0.8, seed = 1), alpha = 0.6),
      ggplot2::stat_summary(
        fun = bar, fun.min = bar, fun.max = bar, geom = "errorbar", colour = "black", width = 0.6,
        position = ggplot2::position_dodge(0.8), na.rm = TRUE
      )
    )
  }
  # The axis is logarithmic above the smallest share, and has room for zeros below it.
  lowest <- floor(log10(min(points$y[points$y > 0], 100)))
  breaks <- c(0, 10^(lowest:2))
  plot + layers +
    ggplot2::scale_y_continuous(
      trans = scales::pseudo_log_trans(10^lowest / 3, 10), breaks = breaks,
      labels = format(breaks, scientific = FALSE, drop0trailing = TRUE, trim = TRUE)
    ) +
    ggplot2::guides(colour = if (is.null(colour)) "none" else "legend") +
    ggplot2::labs(
      x = by, y = "share of the sample (%)", colour = colour, title = tables$features$label,
      caption = "Lines are medians."
    )
}

wastenot_plot_ordination <- function(community, colour = NULL, metadata = NULL, axes = c(1, 2)) {
  shares <- community$axes$share_of_variance[axes]
  if (length(shares) != 2 || anyNA(shares)) {
    fail("`axes` must be two of the ordination's ", nrow(community$axes), " axes")
  }
  axes <- community$axes$axis[axes]
  ids <- community$ordination$sample
  if (inherits(metadata, "phyloseq")) {
    metadata <- phyloseq::sample_data(metadata)
  }
  sheet <- if (is.null(metadata)) {
    `rownames<-`(community$diversity, community$diversity$sample)
  } else {
    with_sample_ids(as_sheet(metadata), list(ids))
  }
  points <- data.frame(
    sample = ids, x = community$ordination[[axes[1]]], y = community$ordination[[axes[2]]],
    colour = column_of(sheet, colour %||% "group", ids)
  )
  labels <- sprintf("%s (%.1f%% of the variance)", axes, 100 * shares)
  plot <- new_plot(points) +
    ggplot2::geom_point(size = 2, alpha = 0.8) +
    ggplot2::coord_equal() + # so that distances on the page are those between the samples
    ggplot2::labs(x = labels[1], y = labels[2], title = paste("Distance:", wastenot_story(community)$distance))
  if (all(is.na(points$colour))) {
    return(plot)
  }
  plot + ggplot2::aes(colour = .data$colour) + group_colours(points$colour) + ggplot2::labs(colour = colour)
}

new_plot <- function(points) {
  if (!requireNamespace("ggplot2", quietly = TRUE)) {
    fail("plots need ggplot2: install.packages(\"ggplot2\")")
  }
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::theme_bw() +
    ggplot2::theme(panel.grid = ggplot2::element_blank())
}

# Numbers, dates and many groups keep ggplot2's own scale.
group_colours <- function(values) {
  if (!is.double(values) && !is.numeric(values) && length(unique(values)) <= length(colours)) {
    ggplot2::scale_colour_manual(values = colours, na.value = "grey60")
  }
}

column_of <- function(sheet, name, ids) {
  if (!is.character(name) || length(name) != 1 || !name %in% names(sheet)) {
    fail("`metadata` has no column ", deparse1(name), "; its columns are ", toString(names(sheet)))
  }
  if (!all(ids %in% rownames(sheet))) {
    fail("the row names of `metadata` must have the ID of every sample")
  }
  sheet[[name]][match(ids, rownames(sheet))]
}
