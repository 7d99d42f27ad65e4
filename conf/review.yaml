defaults:
  - in_place
  - _self_

command: review
path: ??? # the folder of a translate run
reviewer: null # null: your login name
blind: null # mark a random sample of this many answers without seeing the automatic span
port: 8765 # 0: any free one
open_browser: true
