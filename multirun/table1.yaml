# Table 1: four ways to answer EstQA, and an ensemble
defaults:
  - evaluate
  - override dataset: estqa
  - override aligner: simalign
  - _self_

# A model that reads Estonian is always used directly, so its three jobs give one result.
hydra:
  mode: MULTIRUN
  searchpath: ["file://${nativegap_conf:}"]
  sweeper:
    params:
      model: xlmr_squad,xlmr_squad_et,xlmr_estqa
      setting: translate_test,direct,ensemble
