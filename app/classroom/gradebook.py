"""A teacher's own exported gradebook, given back as it came with a column for each kind of work."""

import codecs
import csv
import io
from collections import Counter, defaultdict
from pathlib import Path

from ..errors import UserError
from ..files.tables import Table, heading
from ..files.writing import as_cell
from .columns import Columns
from .marks import KINDS, kinds_marked, unmarked_questions
from .roster import Match, Roster, cells_by_line
from .students import Names, identifying_columns, key_of, read_student_table, text_in
from .work import Marks


def read_gradebook(path: Path) -> Table:
    table = read_student_table(path, Columns(), verbatim=True)
    if not table.rows:
        raise UserError(f"{path} has no students; give --into a gradebook as your course site exports it")
    return table


def roster_in(gradebook: Table) -> Roster:
    """Its students, who have no worlds."""
    names, places, students = Names(gradebook, None, is_roster=True), identifying_columns(gradebook), {}
    counts = Counter(key_of(names.of(row)) for row in gradebook.rows)
    for row in gradebook.rows:
        name = names.of(row)
        if not name or counts[key_of(name)] > 1:
            name = f"{name or 'no name'} (line {row.line})"
        students[name] = [text for place in places if (text := text_in(row, place))]
    return Roster(students, {})


def with_marks(gradebook: Table, roster: Roster, report: Marks) -> str:
    """The gradebook as CSV. Each student who is left out of it gets a note in the report."""
    kinds, place = kinds_marked(report), len(gradebook.header.cells)
    headings = [f"nudgelab {KINDS[kind].title}" for kind in kinds]
    unmarked = unmarked_questions(report)
    texts = [f"nudgelab answer {name}" for name in unmarked]
    # Brightspace ends each row with a #, and knows a column of marks by these words.
    if all(row.cells[-1] == "#" for row in gradebook.rows):
        headings, place = [f"{name} Points Grade" for name in headings], place - 1
        texts = [f"{name} Text Grade" for name in texts]
    headings += texts
    if taken := gradebook.where(set(map(heading, headings)).__contains__):
        raise UserError(f"{gradebook.path} has {gradebook.names(taken)} already; rename or delete that column")

    added: dict[int, list[object]] = {gradebook.header.line: list(headings)}
    found = _rows_of_students(gradebook, roster)
    for entry in report["students"]:
        rows = found.get(entry["assigned_as"], {})
        for line, match in rows.items():
            added[line] = [entry[kind] and entry[kind][KINDS[kind].numbers[0]] for kind in kinds]
            added[line] += [entry["lesson"] and as_cell(entry["lesson"]["unmarked"].get(name)) for name in unmarked]
            if match.note:
                entry["notes"].append(f"line {line} of the gradebook {match.note}")
        if not rows and any(entry[kind] for kind in kinds):
            entry["notes"].append("is left out of the gradebook, where no row is this student's for certain")

    original, sheet = gradebook.path.read_bytes(), io.StringIO()
    separator = gradebook.separator if len(gradebook.places) > 1 else ","  # One column shows none.
    writer = csv.writer(sheet, delimiter=separator, lineterminator="\r\n" if b"\r\n" in original else "\n")
    for line, cells in gradebook.records:
        if cells and line >= gradebook.header.line:
            cells = cells + [""] * (place - len(cells))
            cells = [*cells[:place], *added.get(line, [""] * len(headings)), *cells[place:]]
        writer.writerow(cells)
    return ("\ufeff" if original.startswith(codecs.BOM_UTF8) else "") + sheet.getvalue()


def _rows_of_students(gradebook: Table, roster: Roster) -> dict[str, dict[int, Match]]:
    """Where two rows have a student's name, only one with her address or number is hers."""
    found: dict[str, dict[int, Match]] = defaultdict(dict)
    for line, cells in cells_by_line(gradebook).items():
        if (match := roster.match(cells)).student:
            found[match.student][line] = match
    return {
        student: {line: match for line, match in rows.items() if match.is_exact or len(rows) == 1}
        for student, rows in found.items()
    }
