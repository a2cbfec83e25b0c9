"""Accepts any board of n queens on which no two queens attack each other."""

import itertools
import re
import sys
from pathlib import Path

RIGHT, WRONG = 42, 43
SIZES_WITH_NO_SOLUTION = (2, 3)
# A prompt that ends with a colon may share its line with the first row.
ROW = re.compile(r"(?:^|[:?>])\s*([Q.][Q.\s]*)$")


def mistake_in(output: str, size: int) -> str:
    """Return what is wrong with the output, or an empty string if it is right."""
    found = (ROW.search(line) for line in output.splitlines())
    rows = ["".join(row[1].split()) for row in found if row]
    if "no solution" in output.lower():
        if size not in SIZES_WITH_NO_SOLUTION:
            return f"it prints No solution, but {size} queens can be placed"
        return "it prints a board as well as No solution" if rows else ""
    if size in SIZES_WITH_NO_SOLUTION:
        return f"{size} queens cannot be placed, so the output must be No solution"
    if [len(row) for row in rows] != [size] * size:
        return f"the output has no {size} by {size} board"
    queens = [(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "Q"]
    if len(queens) != size:
        return f"the number of queens is {len(queens)}, and it must be {size}"
    for (y1, x1), (y2, x2) in itertools.combinations(queens, 2):
        if y1 == y2 or x1 == x2 or y2 - y1 == abs(x2 - x1):
            return (
                f"the queen in row {y1 + 1}, column {x1 + 1} "
                f"attacks the queen in row {y2 + 1}, column {x2 + 1}"
            )
    return ""


def main() -> int:
    input_file, _answer_file, feedback_folder = sys.argv[1:4]
    output = sys.stdin.buffer.read().decode(errors="replace")
    mistake = mistake_in(output, int(Path(input_file).read_text()))
    Path(feedback_folder, "teammessage.txt").write_text(mistake)
    return WRONG if mistake else RIGHT


sys.exit(main())
