"""A festival's published words and pictures. All of it is plain text; pictures are image ids."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from festivals.text import Text


class Story(BaseModel):
    type: Literal["story"] = "story"
    heading: Text = Text()
    body: Text = Text()
    image: int | None = None


class Photo(BaseModel):
    image: int
    caption: Text = Text()


class Photos(BaseModel):
    type: Literal["photos"] = "photos"
    heading: Text = Text()
    photos: list[Photo] = []


class Question(BaseModel):
    question: Text
    answer: Text


class Questions(BaseModel):
    type: Literal["questions"] = "questions"
    heading: Text = Text()
    questions: list[Question] = []


class Directions(BaseModel):
    type: Literal["directions"] = "directions"
    heading: Text = Text()
    body: Text = Text()


Block = Annotated[Story | Photos | Questions | Directions, Field(discriminator="type")]


class Copy(BaseModel):
    theme: Literal["lantern", "jade", "ink"] = "lantern"
    headline: Text = Text()
    intro: Text = Text()
    hero: int | None = None
    blocks: list[Block] = []

    @property
    def questions(self) -> list[Question]:
        blocks = (block for block in self.blocks if isinstance(block, Questions))
        return [question for block in blocks for question in block.questions]
