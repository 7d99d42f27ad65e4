"""Writing a folder that plain transformers loads."""

from pathlib import Path
from typing import Any

from huggingface_hub import ModelCardData

from nativegap.reading.model_card import CONFIG_KEY, FILE_NAME, ModelCard
from nativegap.storage import replacing, write_text
from nativegap.training.history import History


def export_model(
    folder: Path, network: Any, tokenizer: Any, card: ModelCard, history: History
) -> None:
    with replacing(folder) as scratch:
        setattr(network.config, CONFIG_KEY, True)
        network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        card.save(scratch)
        write_text(scratch / "README.md", _readme(card, history))


def _readme(card: ModelCard, history: History) -> str:
    header = ModelCardData(
        language=sorted({dataset["language"] for dataset in card.datasets}),
        library_name="transformers",
        pipeline_tag="question-answering",
    )
    datasets = "\n".join(
        f"- {each['name']} ({each['language']}, {each['origin'] or 'origin not given'}, "
        f"licence {each['licence'] or 'not given'}): {each['questions']} questions"
        for each in card.datasets
    )
    recipe = "\n".join(f"- {k}: {v}" for k, v in history.recipe.without_hardware().items())
    return f"""---
{header.to_yaml()}
---

# {card.name}

{card.base_model}, fine-tuned for extractive question answering with nativegap. It reads windows
of {card.windows.max_length} tokens that overlap by {card.windows.stride}.

## Data

{datasets}

It was trained on {len(card.trained_on.ids)} question ids and validated on \
{len(card.validated_on.ids)} others.
`{FILE_NAME}` lists both, so that overlap with a test set can be found.

## Training

{history.summary()}

- seed: {card.seed}
{recipe}
"""
