defaults: [custom, _self_]

trained_as: xlmr_estqa
made_by: nativegap train dataset=estqa
