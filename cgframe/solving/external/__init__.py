"""Retrograde analysis in external memory: it values a game that only a disk can hold.

The work is cut into tasks, each of which reads some files and writes new ones, within a fixed
amount of memory. So tasks can run on any machine that sees the folder, and can be run again.

    forward     lists the states breadth first, and finds duplicates by sorting (after Korf)
    backward    values them in rounds, in which `shards` send each other mail (after Romein and Bal)
    distances   values the game of best moves in the same way, if moves in mid-game gain
    sorting     merges the states into one sorted list

`analysis` runs these phases in turn, and `journal` lets it go on after a stop.
"""
