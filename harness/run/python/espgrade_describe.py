"""Prints where this interpreter's files lie, and which of the named modules it has: one "key value" a line."""

import importlib.util
import site
import sys

print("interpreter", sys.executable)
print("version", sys.version.split()[0])
print("user_base", site.getuserbase())
print("prefix", sys.prefix)
print("prefix", sys.base_prefix)
print(*(f"path {folder}" for folder in sys.path[1:]), sep="\n")
print(*(f"library {name}" for name in sys.argv[1:] if importlib.util.find_spec(name)), sep="\n")
