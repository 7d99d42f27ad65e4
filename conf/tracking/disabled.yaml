mode: disabled
project: nativegap
entity: null
