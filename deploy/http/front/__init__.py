"""What stands between the network and Django, so that a slow visitor waits on no thread.

An event loop reads each request whole, has one of a few threads answer it, and sends the answer
at the visitor's pace. It imports nothing of Django's, so the benchmark's floor can use it too.
"""
