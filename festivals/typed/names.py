"""What is written around a name, and is no part of it."""

import re

TITLES = re.compile(
    r"(?<![\w'’-])(?:mrs?|ms|miss|mdm|madam|dr|dat(?:o['’]?|uk|in)|encik|puan)(?:\.|(?![\w'’-]))"
    r"|\(?(?:先生|小姐|女士|太太)\)?",
    re.IGNORECASE,
)
