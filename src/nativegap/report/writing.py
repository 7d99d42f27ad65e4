"""Writing a report's files, and its summary for the terminal and W&B."""

import io
import shutil
import textwrap
from pathlib import Path

from nativegap.report.figures import plots_of
from nativegap.report.findings import Findings
from nativegap.report.formats import as_csv, as_latex, as_markdown, as_terminal
from nativegap.report.own_files import make_room
from nativegap.report.page import render_page
from nativegap.report.tables import tables_of
from nativegap.runs.tracking import Tracker
from nativegap.storage import replacing, write_json, write_text

_TABLE_FORMS = {".md": as_markdown, ".csv": as_csv, ".tex": as_latex}


def write_report(
    findings: Findings, folder: Path, tracker: Tracker | None = None, overwrite: bool = False
) -> str:
    """Write everything into `folder`, report.json last, and return the text for the terminal."""
    tables, plots = tables_of(findings.values), plots_of(findings)
    texts = {f"tables/{t.name}{end}": form(t) for t in tables for end, form in _TABLE_FORMS.items()}
    texts["report.html"] = render_page(findings, tables, plots)
    figures = {f"figures/{plot.name}.pdf": plot for plot in plots}
    make_room(folder, [*texts, *figures], overwrite)
    for name, text in texts.items():
        write_text(folder / name, text)
    for name, plot in figures.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(plot.render("pdf"))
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
