defaults:
  - /local_translator@_here_
  - _self_

_target_: nativegap.translation.families.M2m100Translator
model: facebook/m2m100_418M
