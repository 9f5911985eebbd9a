"""Sparing a server the work that Bokeh and Panel would repeat for every page. The pages stay the same."""

from bokeh.settings import settings

from ..runtime import upstream


def economise() -> None:
    """It changes those libraries for the whole process, so only our own server calls it."""
    # Both look for a programmer's mistakes. Values, a visitor's too, are still validated.
    settings.perform_document_validation = False
    settings.perform_error_diagnostics = False
    upstream.remember_defaults()
    upstream.skip_unset_properties()
    upstream.remember_bundles()
    upstream.copy_parameters_directly()
