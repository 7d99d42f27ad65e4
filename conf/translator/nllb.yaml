defaults:
  - /local_translator@_here_
  - _self_

_target_: nativegap.translation.families.NllbTranslator
model: facebook/nllb-200-distilled-600M
