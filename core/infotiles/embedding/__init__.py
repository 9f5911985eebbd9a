"""Maps of many data sets, from the Fisher distances between their histograms."""
