"""A system that translates each clause alone, so that one clause cannot change another.

It shows how a test is gamed. It passes the conjunct tests by construction, and on ordinary text it cuts
lists and the scope of a "not". Do not translate with it.
"""

import re

from paradox.languages import Language
from paradox.systems.system import System
from paradox.text.unwrapping import unwrap

FEWEST_WORDS = 3  # of a clause. Anything shorter is more likely the end of a list


def split(sentence: str) -> list[str]:
    """Cut a sentence at each ", and" into sentences of their own."""
    clauses: list[str] = []
    for part in sentence.split(", and "):
        if clauses and min(len(part.split()), len(clauses[-1].split())) < FEWEST_WORDS:
            clauses[-1] += f", and {part}"
        else:
            clauses.append(part)
    ended = [f"{clause}." for clause in clauses[:-1]] + clauses[-1:]
    return ended[:1] + [clause[0].upper() + clause[1:] for clause in ended[1:]]


def join(translations: list[str], sentence: str, conjunction: str) -> str:
    """Join the translated clauses of a `sentence`. A name from that sentence keeps its capital."""
    names, text = set(re.findall(r"(?<=\s)[A-Z]\w+", sentence)), translations[0]
    for clause in translations[1:]:
        if re.split(r"\W", clause)[0] not in names:
            clause = clause[:1].lower() + clause[1:]
        text = f"{text.removesuffix('.')}, {conjunction} {clause}"
    return text


def by_clause(system: System, language: Language) -> System:
    """Return `system`, made to translate clause by clause. It then gives no probabilities."""

    def translate(sentences: list[str]) -> list[str]:
        clauses = {sentence: split(sentence) for sentence in sentences}
        english = list(dict.fromkeys(clause for each in clauses.values() for clause in each))
        done = dict(zip(english, unwrap(system.translate(english), english).translations, strict=True))
        joined = []
        for sentence in sentences:
            parts = [done[clause] for clause in clauses[sentence]]
            joined.append(join(parts, sentence, language.conjunction) if all(parts) else "")
        return joined

    return System("clause by clause", translate, {"by_clause": language.conjunction}, system.desk_trained)
