# Mines the example shop in a SQL model, and joins the rules with its sales. In this folder:
#
#   python ../make_shop.py shop.duckdb
#   sqlrules install shop.duckdb
#   dbt run
name: shop
profile: shop

models:
  shop:
    +materialized: table

flags:
  send_anonymous_usage_stats: false
