from .of_results import bank_figure as bank_figure
from .of_results import cart_figure as cart_figure
from .of_results import cells_figure as cells_figure
from .of_results import map_figure as map_figure
from .of_results import projection_figure as projection_figure
from .of_results import size_figure as size_figure
from .of_results import trajectories_figure as trajectories_figure
from .saving import save as save
