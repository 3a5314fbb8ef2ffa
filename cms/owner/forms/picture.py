"""The form behind every upload of a photo."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from wagtail.images.fields import WagtailImageField
from wagtail.images.forms import BaseImageForm

from festivals.pictures import LARGE, as_jpeg, opened
from festivals.refusals import Refusal

LONGEST_SIDE = 4000
_KEPT_AS = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "AVIF": ".avif", "GIF": ".gif"}


class WholePictureField(WagtailImageField):
    """Wagtail trusts the name, and reads only the header. It is given a file that deserves that."""

    def to_python(self, data: Any) -> Any:
        if forms.FileField.to_python(self, data) is None:
            return None
        self.check_image_file_size(data)
        data.seek(0)
        content = data.read()
        try:
            with opened(content, most_pixels=self.max_image_pixels) as picture:
                suffix = _KEPT_AS.get(picture.format or "")
                if suffix and picture.width * picture.height <= LARGE:
                    picture.load()  # a file cut short would break each page that shows it
                else:
                    content, suffix = as_jpeg(picture, LONGEST_SIDE), ".jpg"
        except Refusal as refusal:
            raise ValidationError(f"{data.name}: {refusal.message.for_staff()}") from None
        return super().to_python(SimpleUploadedFile(PurePath(data.name).stem + suffix, content))


class PictureForm(BaseImageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if usual := self.fields.get("file"):
            kept = {name: getattr(usual, name) for name in ("label", "required", "widget")}
            self.fields["file"] = WholePictureField(**kept)
