defaults:
  - in_place
  - _self_

command: upload
path: ??? # the folder of a run or a sweep
dry_run: false # only list the runs
