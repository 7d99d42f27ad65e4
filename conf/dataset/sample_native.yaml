defaults: [file, _self_]

name: sample_native
# Model-written, for trying the commands. Its scores are not evidence.
language: de
origin: native
licence: MIT
languages: [de]
splits:
  test:
    sample: native.json
