defaults:
  - shared
  - dataset: file
  - tracking: offline
  - _self_

command: score
predictions: ??? # {id: answer} as JSON, or rows of id and prediction
system: external # the report pairs runs that have the same name
