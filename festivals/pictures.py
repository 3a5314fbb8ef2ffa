"""Pictures as phones and cameras make them, judged by their content and never by their name."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO

from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from festivals.refusals import Code, Refusal
from festivals.text import Text

MOST_MEGABYTES = 40
LARGE = 30_000_000  # pixels

# A JPEG is decoded at a fraction of its size. The others take memory for every pixel.
_MOST_PIXELS = {"JPEG": 210_000_000, "MPO": 210_000_000, "HEIF": 110_000_000}
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF")
_one_large = threading.Lock()

_UNREADABLE = Text(
    "That file cannot be read: it is not an image, or it is damaged. Try a screenshot of it.",
    "无法读取此文件：它不是图片，或已损坏。请改用截图。",
)
_TOO_MANY_PIXELS = Text(
    "That picture has too many pixels. Try a smaller one, or a screenshot of it.",
    "图片像素过高。请改用较小的图片或截图。",
)

register_heif_opener()
Image.MAX_IMAGE_PIXELS = max(_MOST_PIXELS.values())  # its own limit is below a phone's camera


@contextmanager
def opened(content: bytes, *, most_pixels: int = LARGE, field: str = "") -> Iterator[Image.Image]:
    """The picture, not yet decoded. `most_pixels` is for the formats that no camera writes."""
    try:
        with Image.open(BytesIO(content), formats=_FORMATS) as picture:
            pixels = picture.width * picture.height
            if pixels > _MOST_PIXELS.get(picture.format or "", most_pixels):
                raise Image.DecompressionBombError
            with _one_large if pixels > LARGE else nullcontext():
                yield picture
    except Image.DecompressionBombError:
        raise Refusal(Code.INVALID_INPUT, _TOO_MANY_PIXELS, field=field) from None
    except OSError, ValueError, SyntaxError, EOFError, RuntimeError:  # each decoder has its own
        raise Refusal(Code.INVALID_INPUT, _UNREADABLE, field=field) from None


def as_jpeg(picture: Image.Image, longest_side: int) -> bytes:
    """Upright, on white, no larger than this, and without its metadata."""
    picture.thumbnail((longest_side, longest_side), reducing_gap=1.0)
    upright = ImageOps.exif_transpose(picture).convert("RGBA")
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    page.save(jpeg := BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()
