"""The kernels that take a cart's items and the rules' offers, both as ids, and give the best offers in order.

Start with `best_offers`, whose steps `one_cart` and `many_baskets` both call. They stand in one folder, because a
kernel is compiled anew only when a file in its own folder changes.
"""
