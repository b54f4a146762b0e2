-- Rules of `size` items share max_p / 2^(size - 1). The source's items could form
-- C(items, size) * (2^size - 2) of them. In logarithms, as those numbers can be vast.
log_p <= ln($max_p) - (size - 1) * ln(2) - ln(2 ^ size - 2)
    - list_sum(list_transform(range(size), lambda taken: ln((items - taken)::DOUBLE / (taken + 1)::DOUBLE)))
    + 1e-12
