template:
  bootstrap: 5

reference:
  - title: Choosing
    contents:
      - vfoldrobust-package
      - vfold_density
      - vfold_data
      - vfold_list
      - bw.vfold
      - vfold_breaks
      - vfold_scores
      - plot.vfold_scores
  - title: Candidates
    contents:
      - starts_with("est_")
  - title: Using a fit
    contents:
      - dvfold
      - predict.vfold_density
      - mean.vfold_density
      - vfold_modes
      - plot.vfold_density
      - summary.vfold_density
  - title: ggplot2 and tidy tables
    contents:
      - geom_vfold
      - matches("autoplot|tidy|glance")
  - title: Comparing
    contents:
      - robust_test
      - density_loss
      - reference_density
      - matches("risk_study")

# docs/ holds pages written by hand.
destination: out/site
