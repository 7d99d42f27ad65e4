"""Writing small sets and predictions."""

import json


def row(name, context, answer, question="What?", title="Article", start=None):
    start = context.index(answer) if start is None else start
    answers = [{"text": answer, "answer_start": start}]
    return {
        "id": name,
        "title": title,
        "context": context,
        "question": question,
        "answers": answers,
    }


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
    return path


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def numbered(count, articles=10, prefix="q"):
    """Questions whose answer is the year in their paragraph."""
    return [
        row(
            f"{prefix}{n}",
            f"{'Today ' * (n % 5)}the park {prefix} opened in {1000 + n} in New York.",
            str(1000 + n),
            "When did the park open?",
            f"{prefix} article {n % articles}",
        )
        for n in range(count)
    ]
