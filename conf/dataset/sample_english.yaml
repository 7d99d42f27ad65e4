defaults: [file, _self_]

name: sample_english
# Model-written, for trying the commands. Its scores are not evidence.
language: en
origin: native
licence: MIT
languages: [en]
splits:
  test:
    sample: english.json
