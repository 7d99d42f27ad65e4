# Machine-translated, human-translated and native German
defaults:
  - evaluate
  - _self_

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      dataset: xquad_de_mt,xquad,germanquad
