# Keys that the local translation models share.
revision: null
beam_size: 4
max_sentence_tokens: 160 # a longer sentence is translated in pieces
precision: auto # int8 on a CPU, gpu_precision on a GPU
gpu_precision: float16
device: ${device}
cache_dir: ${cache_dir}
