# Appendix A on the gold spans of two parallel sets
defaults:
  - project
  - override aligner: simalign
  - _self_

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      aligner.model: mbert,xlmr,minilm
      aligner.method: itermax,argmax,match
