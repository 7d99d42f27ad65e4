mode: offline
project: nativegap
entity: null
