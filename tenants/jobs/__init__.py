"""The job queue: rows written in the transaction that causes them, and run by any worker.

A job runs inside its restaurant, outside any transaction, and at least once. So it rereads what
it acts on, and is safe to repeat. Recurring work is a job that enqueues its successor with
`enqueue_once`, and stops doing so when nothing is left to watch.
"""
