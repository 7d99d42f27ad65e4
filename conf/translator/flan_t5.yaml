defaults:
  - /local_translator@_here_
  - _self_

_target_: nativegap.translation.families.T5Translator
model: google/flan-t5-base # a weak translator
template: "Translate {source} to {target}: "
names: {de: German, en: English, es: Spanish, fr: French, ro: Romanian}
pairs: [de-en, es-en, fr-en, ro-en, en-de, en-es, en-fr, en-ro]
beam_size: 1
gpu_precision: float32 # its activations overflow float16
