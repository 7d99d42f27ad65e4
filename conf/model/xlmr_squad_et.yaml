defaults: [custom, _self_]

default_language: et
trained_as: xlmr_squad_et
made_by: nativegap train dataset=squad_et
