"""No term or symbol of the built-in course is used before it is explained."""

import re
from collections import Counter
from pathlib import Path

import pytest

from infotiles_explorer.course.catalogue import BUILT_IN, Course
from infotiles_explorer.course.glossary import Glossary, Term, read_terms
from infotiles_explorer.course.lessons import Lesson, Step
from infotiles_explorer.course.markup import mentions, pieces_of

COURSE = Course(folder=BUILT_IN)
LESSONS = [(track, name) for track in COURSE.tracks for name in track.lessons]
GREEK = "alpha beta gamma delta Delta epsilon theta lambda mu rho sigma Sigma tau phi Phi chi psi omega"
LETTER = re.compile(r"\\(?:text|mathrm|operatorname)\{[^}]*\}|\\([a-zA-Z]+)|([a-zA-Z])")


def texts_of(step):
    return [step.text, step.question, *step.choices, step.answer]


def early_terms(lesson, glossary, known):
    """Bold type marks an explanation. A title or a summary may name what stands explained under it."""
    known, early = set(known), []

    def check(text):
        early.extend(term.name for term, _ in mentions(text, glossary) if term not in known)

    for step in lesson.steps:
        for text in texts_of(step):
            for sentence in re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n\n", text):
                known |= {term for term, is_bold in mentions(sentence, glossary) if is_bold}
                check(sentence)
        check(step.title)
    check(f"{lesson.title}\n\n{lesson.summary}")
    return early, known


def letters_in(tex):
    return {letter or name for name, letter in LETTER.findall(tex) if letter or name in GREEK.split()}


def unnamed_letters(lesson):
    """Each letter of a displayed formula stands within a sentence of that step's text, or an earlier one."""
    named, unnamed = set(), set()
    for step in lesson.steps:
        for text in texts_of(step):
            formulas = [token for token in pieces_of(text) if token.type.startswith("math")]
            named.update(*(letters_in(each.content) for each in formulas if each.type == "math_inline"))
            unnamed.update(*(letters_in(each.content) - named for each in formulas))
    return unnamed


@pytest.mark.parametrize(("track", "name"), LESSONS, ids=[name for _, name in LESSONS])
def test_each_track_explains_a_term_before_it_uses_it(track, name):
    known = set()
    for earlier in filter(None, map(COURSE.lesson, track.lessons[: track.lessons.index(name)])):
        known = early_terms(earlier, COURSE.glossary, known)[1]
    lesson = COURSE.lesson(name)
    assert lesson, COURSE.problems
    assert not early_terms(lesson, COURSE.glossary, known)[0]
    assert not unnamed_letters(lesson)


@pytest.mark.parametrize("name", COURSE.files)
def test_a_lesson_names_its_panels_asks_for_predictions_and_has_what_it_explains_in_the_glossary(name):
    steps = COURSE.lesson(name).steps
    assert all(step.panels for step in steps if step.view)
    asked = [step for step in steps if step.question]
    assert len(asked) >= 2
    assert all(step.quantity or step.right is not None for step in asked)
    bold = re.findall(
        r"\*\*.+?\*\*", " ".join(" ".join(text for step in steps for text in texts_of(step)).split())
    )
    assert not [words for words in bold if not list(mentions(words, COURSE.glossary))]


def test_the_checks_of_order_can_fail():
    glossary = Glossary([Term("bit", ""), Term("entropy", "", symbols=("H",))])
    steps = (Step("Bits", "It has two bits. The **entropy** $H$ is in **bits**.\n\n$$H = \\tau \\ln n$$"),)
    assert early_terms(Lesson("Entropy", "", steps), glossary, ())[0] == ["bit"]
    assert unnamed_letters(Lesson("", "", steps)) == {"tau", "n"}


def test_no_spelling_means_two_terms_and_each_term_is_explained_in_a_lesson():
    terms = [term for file in (BUILT_IN.parent / "glossary").iterdir() for term in read_terms(file)]
    spellings = [each.lower() for term in terms for each in (term.name, *term.forms)]
    spellings += [f"${tex}$" for term in terms for tex in term.symbols]
    assert not [each for each, count in Counter(spellings).items() if count > 1]
    explained = set().union(
        *(early_terms(COURSE.lesson(name), COURSE.glossary, ())[1] for name in COURSE.files)
    )
    assert not [term.name for term in terms if term not in explained]


def test_every_lesson_is_in_a_track_and_has_its_claims_measured():
    tests = "".join(file.read_text("utf-8") for file in Path(__file__).parents[1].rglob("test_*claims*.py"))
    assert sorted(re.findall(r'@claim\("(.+)"\)', tests)) == sorted(COURSE.files)
    assert set(COURSE.files) <= set(COURSE.order)
    assert not COURSE.problems
