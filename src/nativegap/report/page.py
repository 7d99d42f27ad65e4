"""report.html: one file that needs nothing from the network."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from nativegap.report.figures import Plot
from nativegap.report.findings import Findings
from nativegap.report.tables import Table


def render_page(findings: Findings, tables: Sequence[Table], plots: Sequence[Plot]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    images = {p.name: (p.caption, base64.b64encode(p.render("svg")).decode()) for p in plots}
    return environment.get_template("report.html").render(
        **findings.values,
        tables=tables,
        interval_plot=images.pop("gaps", None),
        other_plots=images.values(),
        questions=_questions(findings),
    )


def _questions(findings: Findings) -> dict[str, Any]:
    """Every question of every run. Texts repeat across runs, so rows refer to them by number."""
    texts: dict[str | None, int] = {}

    def row(item: dict[str, Any]) -> list[Any]:
        seen = item["translated"] or {}
        own = [
            *(
                item["id"],
                item["question"],
                item["context"],
                " | ".join(dict.fromkeys(item["answers"])),
            ),
            *(item["prediction"], seen.get("question"), seen.get("context")),
            ", ".join(filter(None, [item["failure"], *item["flags"]])),
        ]
        numbers = [texts.setdefault(text, len(texts)) for text in own]
        gold = next(filter(None, item["answer_spans"]), None)
        return [numbers, round(item.get("f1", 0)), gold, item["span"], seen.get("span")]

    runs = [
        {
            "name": f"{each.name} on {each.dataset}" + f", seed {seed}" * (len(each.runs) > 1),
            "rows": list(map(row, run.items)),
        }
        for each in findings.series
        for seed, run in each.runs.items()
    ]
    return {"texts": list(texts), "runs": runs}
