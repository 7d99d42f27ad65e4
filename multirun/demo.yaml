# Two small German sets, which are model-written and not evidence
defaults:
  - evaluate
  - _self_

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      dataset: sample_translated,sample_native
