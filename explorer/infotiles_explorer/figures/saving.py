"""A figure as one HTML file, which holds its own scripts and so opens with no network."""

from os import PathLike

from bokeh.embed import file_html
from bokeh.embed.bundle import bundle_for_objs_and_resources
from bokeh.models import LayoutDOM, Slider
from bokeh.resources import INLINE

from infotiles.frontend.runtime import replacing

from ..locations import ASSETS
from ..reports.formats import refuse_picture
from .corners import corner_buttons

# Bokeh would also link the files of every extension that is imported, such as Panel's.
TEMPLATE = """
{% block css_resources %}{% endblock %}
{% block js_resources %}{% for code in scripts %}<script>{{ code }}</script>{% endfor %}{% endblock %}
{% block postamble %}<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><style>{{ style }}</style>{% endblock %}
{% block contents %}{% if headed %}<header><h1>{{ title | e }}</h1>
<p>{% if plays %}Space plays and pauses, ← and → step, R resets. {% endif %}
Made with infotiles.</p></header>{% endif %}
{{ super() }}<script type="module">{{ corners }}addCorners({stem: document.title})</script>{% endblock %}
"""
# A frame has the size that the figure asked for, however small.
FRAME_STYLE = "body { padding: 0; } [data-root-id] > * { min-height: 0 !important; }"
ONLY_HTML = (
    "figures.save writes a page of HTML. For an SVG, save the figure under a name that ends in .html, "
    "open it in a browser, point at a plot, and press the SVG button in its corner"
)


def page_html(figure: LayoutDOM, title: str) -> str:
    return _html(figure, title, headed=True)


def frame_html(figure: LayoutDOM) -> str:
    """The figure alone, for a frame within another page."""
    return _html(figure, "infotiles", headed=False)


def save(figure: LayoutDOM, path: str | PathLike[str], title: str = "infotiles") -> None:
    """Write a page that the figure fills, and in which its player still works.

    The page holds its own scripts and the figure's data, so it opens with no server and no network.

    Parameters
    ----------
    figure : bokeh.models.LayoutDOM
        A figure of this module, or any other Bokeh layout.
    path : str or path-like
        The HTML file to write. An older file of that name stays whole until the new one is.
    title : str, default "infotiles"
        The heading of the page, as plain text.

    Returns
    -------
    None

    Raises
    ------
    infotiles.InputError
        If `path` ends as a picture's name does, such as in ".svg", ".png" or ".pdf". Nothing is written.
        Each plot of the page has a button that downloads it as SVG.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import infotiles as it
    >>> from infotiles_explorer import figures
    >>> X, y = it.datasets.plane_classes("moons", 100)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     page = pathlib.Path(folder, "cart.html")
    ...     figures.save(figures.cart_figure(it.cart_path(X, y), X, y), page, title="Two moons")
    ...     "<h1>Two moons</h1>" in page.read_text("utf-8")
    True
    """
    refuse_picture(path, ONLY_HTML)
    with replacing(path) as stream:
        stream.write(page_html(figure, title))


def _html(figure: LayoutDOM, title: str, headed: bool) -> str:
    parts = {
        "headed": headed,
        "plays": any(figure.select({"type": Slider})),
        "style": (ASSETS / "saved.css").read_text("utf-8") + ("" if headed else FRAME_STYLE),
        "corners": corner_buttons().code,
        "scripts": bundle_for_objs_and_resources([figure], INLINE).js_raw,
    }
    was_free = figure.document is None
    try:
        return file_html(figure, INLINE, title, template=TEMPLATE, template_variables=parts)
    finally:
        # Bokeh leaves a free figure in a document of its own, and it could then join no other.
        if was_free and figure.document is not None:
            figure.document.remove_root(figure)
