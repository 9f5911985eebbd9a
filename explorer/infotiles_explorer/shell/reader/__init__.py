"""A view's upload: how it is read, what was understood of it, and the controls that change that."""
