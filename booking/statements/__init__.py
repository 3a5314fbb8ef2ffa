"""Ticking off deposits against the bank's statement.

`reading` gives the lines of money in, `matching` says whose each may be, and `recording` enters
those that are sure or were picked. `uploads` takes a statement from the admin through all three.
"""
