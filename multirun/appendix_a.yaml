# Appendix A: translate-test by the aligner's embeddings and method
defaults:
  - evaluate
  - override model: xlmr_squad
  - override dataset: xquad_et
  - override aligner: simalign
  - _self_

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      aligner.model: mbert,xlmr,minilm
      aligner.method: itermax,argmax,match
