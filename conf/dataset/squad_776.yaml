# As many questions as EstQA has for training (paper, section 5.3).
defaults: [squad, _self_]

limit: 776
