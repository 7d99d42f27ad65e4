# Tables 2 and 3 with 776 training questions in each language
defaults:
  - evaluate
  - override aligner: simalign
  - _self_

hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      model: xlmr_squad_776,xlmr_estqa
      dataset: xquad_et,estqa,estqa_en,xquad_en
