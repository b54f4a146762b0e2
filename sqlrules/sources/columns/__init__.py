"""Find the columns of a sales table that the options leave open, from their names and their values.

The package takes a source's column names and a way to sample its rows, and gives the options with those columns
filled in. `names` has the words that suggest a column. `keys` judges the basket and the item by their values, and
`details` the quantity, the buyer and the time. Start at `finding.find_columns`.
"""
