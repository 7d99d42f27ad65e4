defaults: [file, _self_]

name: my_questions
path: questions.csv
language: de
origin: native
