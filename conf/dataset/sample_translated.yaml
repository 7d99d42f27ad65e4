defaults: [file, _self_]

name: sample_translated
# Model-written, for trying the commands. Its scores are not evidence.
language: de
origin: machine_translated
licence: MIT
original_path: english.json
languages: [de]
splits:
  test:
    sample: translated.json
