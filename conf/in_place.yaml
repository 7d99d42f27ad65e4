# For commands that work on existing folders and make none of their own.
defaults:
  - shared
  - _self_

writes_run_folder: false

hydra:
  run:
    dir: .
