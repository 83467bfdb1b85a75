"""From a file that a solver printed to the series in it. docs/tables.md gives the rules.

1. `lines` is the tokeniser, and `numbers` reads a cell.
2. `grids` (with `headers`), `labelled` and `sideways` each turn one arrangement of cells into a `table`.
3. `roles` finds x and the errors, from what the `names` and the `patterns` in the numbers say.
4. `blocks` splits the rows into ladders, and `series` puts the steps together.
"""
