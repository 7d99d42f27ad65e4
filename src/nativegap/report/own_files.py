"""Telling a report's files from the user's, since its folder may well be that of a paper."""

from pathlib import Path

from nativegap.errors import UserError
from nativegap.storage import check_version, read_json, write_json

FORMAT_VERSION = 1
_LIST = ".nativegap-report"


def make_room(folder: Path, names: list[str], overwrite: bool) -> None:
    """Remove the last report, whose tables would pass for this one's, and list the new files."""
    earlier = []
    if (listing := folder / _LIST).is_file():
        check_version(stored := read_json(listing), FORMAT_VERSION, listing)
        earlier = stored["files"]
    elif (folder / "report.json").is_file():  # copied without its hidden files
        earlier = names
    taken = [name for name in names if name not in earlier and (folder / name).exists()]
    if taken and not overwrite:
        raise UserError(
            f"{folder / taken[0]} is not from a report, and this one would replace it. Pass "
            "hydra.run.dir= another folder, or overwrite=true."
        )
    (folder / "report.json").unlink(missing_ok=True)
    for path in folder.glob("*/*"):
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    write_json(listing, {"format_version": FORMAT_VERSION, "files": names})
