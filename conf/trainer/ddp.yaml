defaults: [auto, _self_]

devices: null # every GPU, or two processes on a CPU
