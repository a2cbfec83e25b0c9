"""Runs before a student's program, and makes `input` print its prompts to standard output."""

import os
import sys

# On a terminal, `input` prints its prompt to stderr, so the judge would miss the message in
# `input("No tour. Press Enter")`. It prints to `sys.stdout` instead if that has a different file
# descriptor. The name `STDOUT` keeps the stream open if the program replaces `sys.stdout` with its
# own wrapper around `sys.stdout.buffer`.
STDOUT = open(os.dup(1), "w", 1, "utf-8", "replace")
sys.stdout = STDOUT
