defaults:
  - shared
  - dataset: file
  - tracking: offline
  - _self_

command: score
predictions: ??? # {id: answer} as JSON, or rows of id and prediction
system: external # the report pairs runs that have the same name
seed: null # tells apart several runs of one system, which the report then averages
