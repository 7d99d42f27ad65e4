# Any file. The named sets start from these keys too.
_target_: nativegap.data.sources.DatasetSource
path: null
name: null # null: the file's name
language: null
origin: null # native, human_translated or machine_translated
licence: null
split: null # null: train for training, else the set's test split
limit: null # keep a sample of this many questions
seed: 0 # of that sample
repair_offsets: false # move a misplaced answer if its text occurs exactly once
skip_unanswerable: false
min_confidence: null # of a machine-translated set, keep answers placed at least this surely
original_path: null # the set that this one was translated from, for diagnostics
data_dir: ${data_dir}
