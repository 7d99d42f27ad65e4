_target_: nativegap.alignment.span.aligner.SpanAligner
model: labse # labse, mbert, xlmr, minilm, or any encoder's Hub id or folder
revision: null
layer: null # null: 6 for labse, else two thirds of the way up
precision: auto # int8 on a CPU where the architecture allows, else float32
device: ${device}
cache_dir: ${cache_dir}
