// Front.
