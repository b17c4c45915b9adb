"""On the API page, show each method's options, and not the functions that it is made of."""

from fuzzyseg_edu import METHODS


def skip_member(app, what, name, member, skip, options):
    owner = app.env.temp_data.get("autodoc:class")
    return True if what == "class" and owner in METHODS else None


def setup(app):
    app.connect("autodoc-skip-member", skip_member)
