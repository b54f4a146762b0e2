sources:
  - name: shop
    schema: main
    tables:
      - name: sales
