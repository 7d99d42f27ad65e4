defaults: [custom, _self_]

trained_as: xlmr_squad_776
made_by: nativegap train dataset=squad_776
