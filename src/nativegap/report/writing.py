"""Writing a report's files, and its summary for the terminal and W&B."""

import io
import shutil
import textwrap
from pathlib import Path

from nativegap.report.figures import PLOT_PATTERNS, plots_of
from nativegap.report.findings import Findings
from nativegap.report.formats import as_csv, as_latex, as_markdown, as_terminal
from nativegap.report.page import render_page
from nativegap.report.tables import table_names, tables_of
from nativegap.runs.tracking import Tracker
from nativegap.storage import replacing, write_json, write_text

_TABLE_FORMS = {".md": as_markdown, ".csv": as_csv, ".tex": as_latex}


def write_report(findings: Findings, folder: Path, tracker: Tracker | None = None) -> str:
    """Write everything into `folder`, report.json last, and return the text for the terminal."""
    tables, plots = tables_of(findings.values), plots_of(findings)
    _remove_report(folder)
    for table in tables:
        for suffix, form in _TABLE_FORMS.items():
            write_text(folder / "tables" / f"{table.name}{suffix}", form(table))
    for plot in plots:
        with replacing(folder / "figures" / f"{plot.name}.pdf") as scratch:
            scratch.write_bytes(plot.render("pdf"))
    write_text(folder / "report.html", render_page(findings, tables, plots))
    write_json(folder / "report.json", findings.values)
    if tracker and tracker.run:
        for table in tables:
            tracker.log_table(table.name, table.columns, table.rows)
        for plot in plots:
            tracker.log_image(f"plot_{plot.name}", io.BytesIO(plot.render("png")), plot.caption)

    shown = [
        as_terminal(t) for t in tables if t.name in ("scores", "gaps", "published", "training")
    ]
    sentences = [
        " ".join([f"{g['system']}.", g["sentence"], *g["cautions"]])
        for g in findings.values["gaps"]
    ]
    sentences += findings.values["not_compared"] + findings.values["notes"]
    width = min(100, shutil.get_terminal_size().columns)
    wrapped = [textwrap.fill(sentence, width, break_long_words=False) for sentence in sentences]
    return "\n\n".join([f"The report is {folder / 'report.html'}", *shown, *wrapped])


def _remove_report(folder: Path) -> None:
    """An earlier report's tables would pass for this one's. Other files there are the user's."""
    tables = [f"tables/{name}{suffix}" for name in table_names() for suffix in _TABLE_FORMS]
    for pattern in ["report.json", *tables, *(f"figures/{each}.pdf" for each in PLOT_PATTERNS)]:
        for path in folder.glob(pattern):
            path.unlink()
