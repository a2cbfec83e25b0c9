# Pasted at the top of each Python file in which an edit is tried. See repair/counting.rs.
import os as grader_os

grader_steps = int(grader_os.environ["GRADER_STEPS"])


def grader_step() -> None:
    global grader_steps
    grader_steps -= 1
    if grader_steps < 0:
        grader_os._exit(86)
