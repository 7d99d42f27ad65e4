defaults: [custom, _self_]

default_language: et
trained_as: xlmr_estqa
made_by: nativegap train dataset=estqa
