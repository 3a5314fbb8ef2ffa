"""What a keyboard or a paste adds to a value without its owner knowing."""

import re
import unicodedata

# Beside Unicode's format characters, these show as nothing: fillers and variation selectors.
_BLANKS = re.compile("[\u034f\u115f\u1160\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def plain(typed: object) -> str:
    """Without invisible marks or spare spaces, and with full-width characters made ordinary."""
    text = str(typed)
    if not text.isascii():
        text = _BLANKS.sub("", unicodedata.normalize("NFKC", text))
        text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return " ".join(text.split())
