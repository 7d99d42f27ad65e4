_target_: nativegap.translation.recorded.ReplayTranslator
path: ??? # a translations.jsonl, or a run or sweep folder
