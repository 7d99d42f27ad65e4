defaults: [custom, _self_]

trained_as: xlmr_squad
made_by: nativegap train dataset=squad
