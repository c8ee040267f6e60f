"""The one name that merge-on-spark takes from py4j."""


class Py4JError(Exception):
    pass
