-- A weight as a sum of powers of two, so that all baskets of one bitmap weigh the same.
unnest(list_filter(list_transform(range(63), lambda bit: weight & (1::BIGINT << bit)), lambda share: share > 0))
