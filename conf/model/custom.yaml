# Any Hugging Face model. The named models start from these keys too.
_target_: nativegap.reading.source.ModelSource
name: null # a Hub id or a folder
revision: null
language: null # null: what a trained folder says, else default_language
default_language: en
max_length: null # null: what a trained folder says, else 384 tokens
stride: null # likewise, else 128
max_answer_length: null # likewise, else 30
precision: auto # int8 for DistilBERT on a CPU, else float32
trained_as: null # in place of a name: the newest training run of this name in output_dir
seed: null # with trained_as: only a run that had this seed
made_by: null # the command to suggest if there is no such run
output_dir: ${output_dir}
