# Table 3: an Estonian model on translated and native English
defaults:
  - evaluate
  - override model: xlmr_estqa
  - override aligner: simalign
  - _self_

diagnostics: true

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      dataset: estqa_en,xquad_en
