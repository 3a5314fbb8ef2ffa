"""The sections of a festival's page. They hold plain text, and turn into `festivals.copy`'s."""

import re
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import BadRequest
from django.utils.translation import gettext_lazy as _
from wagtail import blocks
from wagtail.images.blocks import ImageChooserBlock

from festivals import copy
from festivals.text import Text

Values = Mapping[str, Any]
_BLOCK_ID = re.compile(r"[0-9a-f-]{0,36}")


def _text(values: Values, name: str) -> Text:
    return Text(values[name] or "", values[f"{name}_zh"] or "")


def paired(name: str, text: Text) -> dict[str, str]:
    return {name: text.en, f"{name}_zh": text.zh}


class Section(blocks.StructBlock):
    heading = blocks.CharBlock(label=_("Heading in English"), max_length=120)
    heading_zh = blocks.CharBlock(label=_("Heading in Chinese"), max_length=60, required=False)

    class Meta:
        label_format = "{heading_zh} {heading}"


class Prose(Section):
    body = blocks.TextBlock(label=_("Text in English"), max_length=3000)
    body_zh = blocks.TextBlock(label=_("Text in Chinese"), max_length=1500, required=False)


class StoryBlock(Prose):
    image = ImageChooserBlock(label=_("Photo"), required=False)

    def as_copy(self, values: Values) -> copy.Story:
        return copy.Story(
            heading=_text(values, "heading"),
            body=_text(values, "body"),
            image=values["image"] and values["image"].pk,
        )


class DirectionsBlock(Prose):
    def as_copy(self, values: Values) -> copy.Directions:
        return copy.Directions(heading=_text(values, "heading"), body=_text(values, "body"))


class PhotoBlock(blocks.StructBlock):
    image = ImageChooserBlock(label=_("Photo"))
    caption = blocks.CharBlock(label=_("Caption in English"), max_length=160, required=False)
    caption_zh = blocks.CharBlock(label=_("Caption in Chinese"), max_length=80, required=False)


class PhotosBlock(Section):
    photos = blocks.ListBlock(PhotoBlock(label=_("Photo")), label=_("Photos"), max_num=12)

    def to_python(self, value: Values) -> Any:
        return self.bulk_to_python([value])[0]

    def bulk_to_python(self, values: list[Values]) -> Any:
        """A deleted photo goes, or its empty place would stop the page from being published."""
        galleries = super().bulk_to_python(values)
        for kept, gallery in zip(values, galleries, strict=True):
            for n, item in reversed(list(enumerate(kept.get("photos", [])))):
                if item.get("value", item).get("image") and not gallery["photos"][n]["image"]:
                    del gallery["photos"][n]
        return galleries

    def as_copy(self, values: Values) -> copy.Photos:
        photos = [
            copy.Photo(image=each["image"].pk, caption=_text(each, "caption"))
            for each in values["photos"]
            if each["image"]  # a draft may have none yet
        ]
        return copy.Photos(heading=_text(values, "heading"), photos=photos)


class QuestionBlock(blocks.StructBlock):
    question = blocks.CharBlock(label=_("Question in English"), max_length=200)
    question_zh = blocks.CharBlock(label=_("Question in Chinese"), max_length=100, required=False)
    answer = blocks.TextBlock(label=_("Answer in English"), max_length=1000)
    answer_zh = blocks.TextBlock(label=_("Answer in Chinese"), max_length=500, required=False)

    class Meta:
        label_format = "{question_zh} {question}"


class QuestionsBlock(Section):
    questions = blocks.ListBlock(
        QuestionBlock(label=_("Question")), label=_("Questions"), max_num=40, collapsed=True
    )

    def as_copy(self, values: Values) -> copy.Questions:
        questions = [
            copy.Question(question=_text(each, "question"), answer=_text(each, "answer"))
            for each in values["questions"]
        ]
        return copy.Questions(heading=_text(values, "heading"), questions=questions)


class Sections(blocks.StreamBlock):
    story = StoryBlock(label=_("Story"), icon="pilcrow")
    photos = PhotosBlock(label=_("Photos"), icon="image")
    questions = QuestionsBlock(label=_("Questions"), icon="help")
    directions = DirectionsBlock(label=_("Directions"), icon="site")

    class Meta:
        collapsed = True
        max_num = 12

    def value_from_datadict(self, data: Values, files: Any, prefix: str) -> Any:
        """Wagtail trusts its script's ids, which it stores, and that no two share a place."""
        ids = (data[name] for name in data if name.startswith(prefix) and name.endswith("-id"))
        if not all(map(_BLOCK_ID.fullmatch, ids)):
            raise BadRequest("A section's id is not a UUID.")
        try:
            return super().value_from_datadict(data, files, prefix)
        except TypeError as error:  # it sorts them by place, and then by their values
            raise BadRequest("Two sections are in the same place.") from error


def stored(model: Any) -> dict[str, Any]:
    """One of `festivals.copy`'s models, as Wagtail stores the matching block."""
    values: dict[str, Any] = {}
    for name, value in model:
        if isinstance(value, Text):
            values |= paired(name, value)
        elif name != "type":
            values[name] = [stored(each) for each in value] if isinstance(value, list) else value
    return values
