# Table 2: an English model on translated and native Estonian
defaults:
  - evaluate
  - override model: xlmr_squad
  - override aligner: simalign
  - _self_

diagnostics: true

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      dataset: xquad_et,estqa
