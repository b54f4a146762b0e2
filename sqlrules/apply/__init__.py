"""Apply the rules of a stored result to baskets: `evaluate`, `compare`, `matches`, `revenue` and `shortlist`.

Each of those modules takes an open result and a `BasketRequest`, and gives the query of its answer, which `delivery`
returns or stores. Start with `matches`, the shortest. All read their baskets with `baskets`, and number the items with
`rules`.
"""
