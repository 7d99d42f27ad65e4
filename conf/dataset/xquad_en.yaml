# For sweeps over sets in several languages.
defaults: [xquad, _self_]

language: en
