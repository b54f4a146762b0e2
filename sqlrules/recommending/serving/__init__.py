"""`recommender`: a result's rules in memory, to serve one cart after another without a database."""
