"""Our output, read by other people's programs: `deploy/test --outside`.

The files are named check_*.py, so the default run does not collect them.
"""
