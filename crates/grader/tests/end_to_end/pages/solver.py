"""A correct submission: backtracking that tries the tightest square first."""

Square = tuple[int, int]
MOVES = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x * y) == 2]


def onward(square: Square) -> list[Square]:
    reached = [(square[0] + x, square[1] + y) for x, y in MOVES]
    return [other for other in reached if board.get(other) == 0]


def solve(square: Square, number: int) -> bool:
    board[square] = number
    choices = sorted(onward(square), key=lambda other: len(onward(other)))
    if number == len(board) or any(solve(other, number + 1) for other in choices):
        return True
    board[square] = 0
    return False


rows, cols = int(input()), int(input())
start_x, start_y = map(int, input().strip("()").split(","))
board = {(x, y): 0 for x in range(cols) for y in range(rows)}
if solve((start_x, start_y), 1):
    for y in reversed(range(rows)):
        print(*(board[x, y] for x in range(cols)))
else:
    print("No tour is possible.")
