defaults: [custom, _self_]

name: FacebookAI/xlm-roberta-base # not yet trained to answer
