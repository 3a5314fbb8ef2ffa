"""Reading any spreadsheet that staff bring. Nothing here knows what a booking is.

`sheets.read_sheets` gives rows of text, a `headings.Vocabulary` finds their headings and says
which column means what, and whatever could mean two things is put to `questions.Answers`.
"""
