# The paper's settings (section 4.2).
_target_: nativegap.alignment.word_links.SimAligner
model: mbert # mbert, xlmr, minilm, labse, or any encoder's Hub id or folder
revision: null
layer: null # null: two thirds of the way up, so 8 of 12
method: itermax # itermax, argmax or match
distortion: 0.5
precision: float32
device: ${device}
cache_dir: ${cache_dir}
