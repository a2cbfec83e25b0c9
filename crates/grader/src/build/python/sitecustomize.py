"""Run before a student's program, so that it talks as it does at a terminal."""

import os
import sys

# On a terminal `input` prompts on stderr, where the judge would miss `input("No tour. Press
# Enter")`. It prompts on `sys.stdout` once that has another descriptor. The second name keeps the
# stream open for a program that wraps `sys.stdout.buffer` in one of its own.
STDOUT = open(os.dup(1), "w", 1, "utf-8", "replace")
sys.stdout = STDOUT
