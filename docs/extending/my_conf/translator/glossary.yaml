_target_: my_parts.Glossary
words: {Wo: Where, wohnt: lives}
