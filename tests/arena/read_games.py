"""Prints the plies and the result of each game of a PGN file, as python-chess sees them."""

import sys

import chess.pgn


def main(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            if game.errors:
                sys.exit(str(game.errors))
            board = game.end().board()
            ended_on_board = game.headers["Termination"] == "normal"
            result = board.result(claim_draw=True) if ended_on_board else game.headers["Result"]
            print(len(board.move_stack), result)


if __name__ == "__main__":
    main(sys.argv[1])
