mode: online
project: nativegap
entity: null
