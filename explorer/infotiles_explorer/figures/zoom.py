"""Zooming a plot of curves over a logarithmic x axis, in the browser alone."""

from bokeh.events import DoubleTap
from bokeh.layouts import row
from bokeh.models import BoxZoomTool, Button, ColumnDataSource, CustomJSTicker, NumeralTickFormatter, Plot

from .style import BUTTON_STYLE, script


def tick_sizes(chart: Plot) -> None:
    """Mark round whole numbers on a logarithmic x axis, however much of it is in sight."""
    chart.xaxis.ticker = chart.xgrid.ticker = CustomJSTicker(major_code=script("ticks").code)
    chart.xaxis.formatter = NumeralTickFormatter(format="0,0")


class Zoom:
    """Buttons serve everyone. Only a mouse may drag a box, since a finger's drag must scroll the page."""

    def __init__(self, chart: Plot, *shapes: ColumnDataSource) -> None:
        """Zooming in fits the y axis to the `xs` and `ys` of `shapes`."""
        self._chart = chart
        closer, whole = (
            Button(label=label, margin=(0, 3), stylesheets=[BUTTON_STYLE], syncable=False)
            for label in ("Zoom in", "Zoom out")
        )
        chart.add_tools(box := BoxZoomTool(dimensions="both"))
        chart.toolbar.update(active_drag=None, syncable=False)
        chart.x_range.syncable = chart.y_range.syncable = False
        # By its id, since a reference would bring the buttons along where a lesson shows the plot alone.
        zoom = script("zoom", chart=chart, box=box, shapes=list(shapes), closer=closer.id)
        for button in (closer, whole):
            button.js_on_click(zoom)
        chart.js_on_event(DoubleTap, zoom)
        chart.js_on_change("inner_width", zoom)
        chart.x_range.js_on_change("tags", zoom)
        self.layout = row(closer, whole, align="center", styles={"flex": "none"})

    def frame(self, left: float, right: float, bottom: float, top: float) -> None:
        """Set the whole picture. A visitor's zoom lasts for as long as that stays the same."""
        self._chart.y_range.update(start=bottom, end=top)
        self._chart.x_range.update(start=left, end=right, tags=[left, right, bottom, top])
