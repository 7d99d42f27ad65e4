# A Slurm job for each job of the sweep. One that is pre-empted or runs out of time is requeued,
# and goes on from its checkpoint or the cache.
defaults: [submitit_slurm, _self_]

partition: null
account: null
timeout_min: 240
max_num_timeout: 10
cpus_per_task: 4
gpus_per_node: 1
mem_gb: 32
array_parallelism: 16
