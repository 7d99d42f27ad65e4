name: translate_test # translate, answer in the model's language, carry the answer back
