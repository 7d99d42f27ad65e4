defaults:
  - in_place
  - _self_

command: export
path: ??? # the folder of a translate run
