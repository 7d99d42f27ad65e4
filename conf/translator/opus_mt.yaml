defaults:
  - /local_translator@_here_
  - _self_

_target_: nativegap.translation.families.OpusMtTranslator
model: Helsinki-NLP/opus-mt-{source}-{target}
models: # pairs whose model is named otherwise
  el-en: Helsinki-NLP/opus-mt-tc-big-el-en
  en-tr: Helsinki-NLP/opus-mt-tc-big-en-tr
  ro-en: Helsinki-NLP/opus-mt-ROMANCE-en
