defaults: [custom, _self_]

language: en
trained_as: xlmr_squad
made_by: nativegap train dataset=squad
