"""Run the stand-in until the process is stopped."""

import argparse
import signal
from pathlib import Path

from deploy.standin import StandIn

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deploy.standin", description=__doc__)
    parser.add_argument("--port", type=int, required=True, help="on 127.0.0.1")
    parser.add_argument("--data", type=Path, required=True, help="where the books are kept")
    parser.add_argument("--secret-key", required=True, help="the one API key to accept")
    parser.add_argument("--webhook-url", required=True)
    parser.add_argument("--webhook-secret", required=True)
    parser.add_argument("--account-webhook-secret", default="", help="for thin account events")
    # Blocked before any thread starts, so that they all leave these signals to sigwait.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    with StandIn(**vars(parser.parse_args())) as standin:
        print(f"The Stripe stand-in is at {standin.url}/", flush=True)
        signal.sigwait(STOP_SIGNALS)


if __name__ == "__main__":
    main()
