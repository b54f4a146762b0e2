"""Mine the example shop from Python. Run examples/make_shop.py first.

python examples/mine_shop.py shop.duckdb
"""

import sys

import sqlrules

database = sys.argv[1] if len(sys.argv) > 1 else "shop.duckdb"

result = sqlrules.mine(database, "sales", basket="order_id", item="product")
print(result)
