import re
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import infotiles as it
from infotiles_explorer.course.catalogue import Course
from infotiles_explorer.course.glossary import Glossary, Term
from infotiles_explorer.course.lessons import read_lesson
from infotiles_explorer.course.markup import Markup
from infotiles_explorer.course.stops import MAX_STATES, count_of, stops_of
from infotiles_explorer.views import VIEWS

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
EXAMPLE = textwrap.dedent(re.search(r"```markdown\n(.*?) *```", MANUAL, re.DOTALL)[1])


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "wave.md").write_bytes(text.encode(encoding))
        return read_lesson(tmp_path / "wave.md")

    return from_text


def test_the_manuals_example_is_read_and_true(read):
    lesson = read(EXAMPLE)
    (step,) = lesson.steps
    assert (lesson.title, step.title) == ("Correlation misses a wave", "Look at the cells")
    assert (step.view, step.controls) == ("cells", ("n", "tau"))
    assert step.query == {"distribution": "sinusoid", "n": "500"}
    assert (step.panels, step.stops) == (("right",), {"n": ("500", "2000", "20000")})
    assert (step.choices, step.right) == (("Raise it", "Lower it"), 0)
    assert [step.text[:4], step.text[-2:], step.question[:4], step.answer[:5]] == [
        "Here",
        "$$",
        "Will",
        "Raise",
    ]
    few, many = (it.mutual_information(*it.datasets.sinusoid().sample(n, 0), "tsvq") for n in (500, 20_000))
    assert few.value < many.value


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("\n", "\r\n", "utf-16"),
        ("# Corr", "\n\n#Corr", "utf-8"),
        ("Figure: ", "FIGURE : http://localhost:5006/?theme=dark&present=true&", "utf-8"),
        ("Controls: n (500 | 2000 | 20000), tau", "**Controls:** `N`(500|2000|20000); `tau` ", "utf-8"),
        ("- [x] Raise it\n- [ ]", "\n * [X]  Raise it \n\n * []", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(read, old, new, encoding):
    text = EXAMPLE.replace("noise", "bruit é τ")
    assert read(text.replace(old, new), encoding) == read(text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("# Corr", "Corr", ": the first line must be a title"),
        ("## Look", "Look", ": there is no step"),
        ("Figure:", "Picture:", ", step 1: it needs a line"),
        ("view=cells", "view=lessons", "view must be among bank"),
        ("n=500", "size=500", "cells has no setting “size”"),
        ("n=500", "n=5", "n must be a whole number from 20"),
        (", tau", ", lam", "cells has no control “lam”"),
        ("panels=right", "panels=middle", "cells has no panel “middle”; it has "),
        ("| 2000 ", "| 2 ", "n must be a whole number from 20"),
        ("view=cells&distribution=sinusoid&n=500", "view=bank&data=own", "needs recordings, which --data"),
        ("Answer:", "", "one is missing"),
        ("Answer:", "Predict:", "two “predict:” lines"),
        ("Here", "long " * 20_000, "100 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_file(read, old, new, cause):
    with pytest.raises(it.InputError, match=rf"^wave\.md.*{cause}"):
        read(EXAMPLE.replace(old, new))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(EXAMPLE.splitlines()) | st.text("#$:=&? \nab", max_size=8), max_size=12))
def test_any_lines_give_a_lesson_or_a_message(tmp_path_factory, lines):
    file = tmp_path_factory.getbasetemp() / "any.md"
    file.write_text("\n".join(["# Title", "## Step", *lines]), "utf-8")
    try:
        outcome = {step.view for step in read_lesson(file).steps}
    except it.InputError as error:
        outcome = str(error)[:6]
    assert outcome in ({"cells"}, {""}, {"", "cells"}, "any.md")


@pytest.mark.parametrize(
    ("item", "quantity"),
    [("0.5 ± 0.1 bits", (0.5, 0.1, "bits")), ("−2+-0", (-2, 0, "")), ("12 +/- 3 %", (12, 3, "%"))],
)
def test_a_step_needs_no_figure_and_may_ask_for_a_number(read, item, quantity):
    (step,) = read(f"# A\n## B\nWords.\nPredict: How much?\n- [x] {item}\nAnswer: So much.").steps
    assert (step.view, step.question, step.quantity, step.choices) == ("", "How much?", quantity, ())


@pytest.mark.parametrize("view", VIEWS)
def test_any_two_controls_have_few_states_that_include_the_steps_own(read, view):
    kind = VIEWS[view]
    schema, names = kind.schema({}), (*kind.in_sight, *kind.under_more)
    for chosen in (*pairwise(names), names[:5]):
        (step,) = read(f"# A\n## B\nFigure: view={view}\nControls: {', '.join(chosen)}").steps
        stops = stops_of(step, {})
        assert count_of(stops) <= MAX_STATES
        for name, values in stops.items():
            assert repr(getattr(schema.defaults, name)) in map(repr, values)
            assert [schema.checked(name, value) for value in values] == values
            assert not kind.need_input & set(values)


def test_a_teachers_folder_adds_and_replaces(tmp_path, monkeypatch):
    for name in ("10-last.md", "2 First.MD", "3-first.md", "tau.md", "._tau.md", "notes.txt"):
        (tmp_path / name).touch()
    monkeypatch.setenv("INFOTILES_LESSONS", str(tmp_path))
    course = Course()
    assert course.order[-3:] == ["maps-exercises", "first", "last"]
    assert course.files["tau"].parent == tmp_path
    assert course.problems == ["3-first.md: 2 First.MD already has the name “first”."]
    course = Course(folder=tmp_path / "absent")
    assert course.lesson("tau")
    assert "INFOTILES_LESSONS" in course.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_outline_and_glossary_are_taken(tmp_path, encoding):
    outline, glossary = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    outline = outline.replace('"wave"', '"01-Wave.md"')
    for name, text in [("Course.toml", outline), ("glossary.toml", glossary), ("01-wave.md", EXAMPLE)]:
        (tmp_path / name).write_text(text, encoding, newline="\r\n")
    course = Course(folder=tmp_path)
    assert course.order == ["entropy", "information", "wave", "information-exercises", "packets", "speech"]
    assert course.glossary.of_symbol("f_c") is course.glossary.found_in("Two Carrier waves")[0][2]
    assert course.lesson("tau")
    assert not course.problems


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("course.toml", "title = ", "course.toml: Invalid value"),
        ("course.toml", "title = 'A'", "it needs a [[track]]"),
        ("course.toml", "[[track]]\ntitle = 'A'\nlessons = 'tau'", "track 1 needs a title and a list"),
        ("course.toml", "[[track]]\ntitle = 'A'\nlessons = ['taus']", "there is no lesson “taus”"),
        ("course.toml", "a = " + "[" * 5000, "course.toml: "),
        ("glossary.toml", "[word]\nmeaning = 'A'", "“word” needs a text called means"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_outline_or_glossary_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    (problem,) = Course(folder=tmp_path).problems
    assert cause in problem


def test_markup_stays_text_and_formulas_stay_whole():
    text = "<b>x</b> ![a](a.png) [b](javascript:c()) $a_1 <b_1$ costs $5 or $6\n\n$$x * y * z$$"
    html = Markup(Glossary([])).html(text)
    assert not re.search("<(b|img|em)|href=.javascript", html)
    assert '<span class="tex">a_1 &lt;b_1</span> costs $5 or $6' in html
    assert ">x * y * z<" in html


def test_the_first_mention_of_a_term_is_marked_but_not_in_links_or_code():
    terms = [
        Term("bit", ""),
        Term("noise floor", ""),
        Term("noise", ""),
        Term("λ", "", symbols=(r"\lambda",)),
    ]
    text = "[bit](a) `bit` orbit Bits, a bit of the noise\nfloor, and $\\lambda$."
    marked = re.findall(r'data-term="(.+?)">(.+?)</span>', Markup(Glossary(terms)).html(text))
    assert marked == [("bit", "Bits"), ("noise floor", "noise floor"), ("λ", '<span class="tex">\\lambda')]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pictures/my%20sketch.PNG", None),
        ("<pictures\\my sketch.PNG>", None),
        ("../outside.png", "in the lesson's folder"),
        ("link.png", "in the lesson's folder"),
        ("https://example.org/a.png", "in the lesson's folder"),
        ("absent.png", "no such file"),
        ("notes.txt", "must end in"),
        ("huge.png", "may have 5 MB"),
    ],
)
def test_images_come_only_from_the_lessons_folder(tmp_path, name, cause):
    (folder := tmp_path / "lessons").joinpath("pictures").mkdir(parents=True)
    for file in (folder / "pictures" / "my sketch.PNG", tmp_path / "outside.png", folder / "notes.txt"):
        file.write_bytes(b"abc")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "huge.png").write_bytes(bytes(5_000_001))
    markup = Markup(Glossary([]), folder)
    html = markup.html(f'![A "sketch"]({name})')
    if cause:
        assert "<img" not in html
        assert cause in markup.problems[0]
    else:
        assert '<img alt="A &quot;sketch&quot;" src="data:image/png;base64,YWJj">' in html
