-- Whether the cart holds an item. Text must agree byte for byte, whatever the caller's collation.
(list_contains(cart_items, $item) AND (typeof($item) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST($item AS VARCHAR)))))
