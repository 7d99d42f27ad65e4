defaults: [auto, _self_]

strategy: ddp_spawn # plain ddp would start a whole sweep again in each process
devices: null # every GPU, or two processes on a CPU
