"""Take a run's transactions and findings, and give the user advice on them.

Start with `notes`, on a run that succeeded. `refusals` finds settings that fit when a run would find too much, and
`profile` describes a source before it is mined.
"""
