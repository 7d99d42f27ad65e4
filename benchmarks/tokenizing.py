"""Turning 90,000 questions into labelled windows, beside run_qa.py's call of the tokenizer.

python benchmarks/tokenizing.py DATA_DIR
"""

import resource
import sys
import time
from dataclasses import replace
from itertools import cycle, islice

from transformers import AutoTokenizer

from nativegap import load_dataset
from nativegap.models.tokens import Tokenizer
from nativegap.reading.windows import WindowSettings
from nativegap.training.features import make_features

if __name__ == "__main__":
    given = load_dataset("squad", split="train", data_dir=sys.argv[1]).examples
    # Where the set is smaller, each repeat gets paragraphs of its own.
    examples = [
        replace(example, context=f"{example.context} {number // len(given)}")
        for number, example in enumerate(islice(cycle(given), 90_000))
    ]
    original = AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base")
    tokenizer = Tokenizer.from_transformers(original)
    started = time.perf_counter()
    make_features(examples, tokenizer, WindowSettings())
    ours = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    started = time.perf_counter()
    for first in range(0, len(examples), 1000):
        texts = zip(
            *((each.question, each.context) for each in examples[first : first + 1000]), strict=True
        )
        original(
            *map(list, texts), truncation="only_second", max_length=384, stride=128,
            return_overflowing_tokens=True, return_offsets_mapping=True,
        )  # fmt: skip
    peer = time.perf_counter() - started
    print(f"nativegap: {ours:.1f} s, {peak:.2f} GB; run_qa.py's call: {peer / ours:.1f} times")
