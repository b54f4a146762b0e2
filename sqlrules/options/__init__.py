"""Every option, declared once: its check, its default, its help, its group, and the sources that can honour it.

The package takes a call's arguments, and gives them checked, as a frozen object. The docstrings, the command line and
the refusal of an option that does not apply are all made from these declarations.

`source` says how a source becomes baskets, `mining` what each analysis looks for, and `arguments` describes the rest,
which a run does not store.
"""
