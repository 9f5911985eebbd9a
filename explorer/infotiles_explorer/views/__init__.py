"""Views: settings and controls around a figure. They compute only through the library."""
