defaults:
  - /local_translator@_here_
  - _self_

_target_: nativegap.translation.families.T5Translator
model: google-t5/t5-small # a weak translator, which without a beam invents whole sentences
template: "translate {source} to {target}: "
names: {de: German, en: English, fr: French, ro: Romanian}
pairs: [en-de, en-fr, en-ro]
