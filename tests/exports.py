"""Synthetic sales exports, with the headers and the traps of real shops' systems.

Each function writes a seeded CSV and returns its path. In each, the products of PLANTED sell together and the others
are independent. Etsy has no such pair, and in Superstore only the sub-categories of PLANTED_GROUPS go together.
"""

import csv
import random
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

PLANTED = ("Green Tea", "Plum Jam")
PLANTED_GROUPS = ("Binders", "Paper")
_OTHERS = [
    f"{kind} {thing}"
    for kind in ("Small", "Large", "Rustic", "Spiced")
    for thing in ("Loaf", "Candle", "Soap", "Cheese", "Cider", "Biscuit", "Mug")
]
PRODUCTS = [*PLANTED, *_OTHERS]
_GROUPS = [*PLANTED_GROUPS, "Art", "Chairs", "Phones", "Labels", "Storage", "Tables", "Copiers", "Lamps", "Pens", "Ink"]


class Line(NamedTuple):
    product: int  # This is a place in PRODUCTS.
    quantity: int

    @property
    def name(self):
        return PRODUCTS[self.product]

    @property
    def price(self):
        return 0.9 + 0.35 * self.product

    @property
    def total(self):
        return self.price * self.quantity


class Order(NamedTuple):
    number: int  # The first order has the number 1.
    buyer: int
    time: datetime
    lines: list[Line]

    @property
    def is_cancelled(self):
        """Exports that can mark an order, or its last line, as cancelled do so for every twenty-fifth."""
        return self.number % 25 == 0


def orders(count=300, planted=True):
    """Return some orders, ten a day, with the places 0 and 1 together in a fifth of them if `planted`."""
    chance, made = random.Random(7), []
    for place in range(count):
        products = chance.sample(range(2 if planted else 0, len(PRODUCTS)), chance.choice((1, 1, 2, 2, 3, 4)))
        if planted:
            products += chance.choices([[0, 1], [0], [1], []], [20, 3, 3, 74])[0]
        chance.shuffle(products)
        time = datetime(2024, 3, 1, 9) + timedelta(days=place // 10, minutes=50 * (place % 10) + chance.randrange(45))
        lines = [Line(product, chance.choice((1, 1, 1, 2, 3))) for product in products]
        made.append(Order(place + 1, chance.randrange(1, max(count * 2 // 3, 2)), time, lines))
    return made


def write(path, header, rows):
    """Write a CSV whose column names are `header`, split at its commas."""
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def each_line(count, planted=True):
    """Yield each order with each of its lines, and that line's place in it."""
    return ((order, line, place) for order in orders(count, planted) for place, line in enumerate(order.lines))


def ta_feng(path, count=300):
    """There is no basket column, and AMOUNT is the quantity."""
    header = "TRANSACTION_DT,CUSTOMER_ID,AGE_GROUP,PRODUCT_SUBCLASS,PRODUCT_ID,AMOUNT,ASSET,SALES_PRICE"
    rows = [
        [
            f"{order.time.month}/{order.time.day}/{order.time.year}",
            f"{order.buyer:08}",
            ("25-29", "30-34", "35-39", ">65")[order.buyer % 4],
            110_400 + line.product % 9,
            4_710_085_120_001 + 37 * line.product,
            line.quantity,
            round(24 * line.total),
            round(30 * line.total),
        ]
        for order, line, _ in each_line(count)
    ]
    return write(path, header, rows)


def shopify(path, count=300):
    """An order's own fields stand on its first line only, and the sku is often blank."""
    header = (
        "Name,Email,Financial Status,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,"
        "Billing Name,Cancelled at,Id"
    )
    rows = []
    for order, line, place in each_line(count):
        time = f"{order.time} -0500"
        status, total, billed, cancelled, key = [""] * 5
        if place == 0:
            status, cancelled = ("voided", time) if order.is_cancelled else ("paid", "")
            total = f"{sum(each.total for each in order.lines):.2f}"
            billed, key = f"Buyer {order.buyer}", 5_400_000_000_001 + 977 * order.number
        sku = "" if line.product % 3 == 1 else f"SKU-{line.product}"
        of_order = [f"#{1000 + order.number}", f"buyer{order.buyer}@example.com", status, total, time]
        rows.append([*of_order, line.quantity, line.name, f"{line.price:.2f}", sku, billed, cancelled, key])
    return write(path, header, rows)


def square(path, count=300):
    """SKU is empty, a voided line has a quantity of 1, a bread is called NAN, and three payments are refunded."""
    header = (
        "Date,Time,Category,Item,Qty,Price Point Name,SKU,Gross Sales,Net Sales,Transaction ID,Payment ID,Event Type,"
        "Customer ID,Customer Name,Count"
    )

    def row(order, name, quantity, total, event="Payment"):
        money = f"{'-' * (total < 0)}${abs(total):.2f}"
        keys = [f"{kind}{event[0]}{order.number * 7919:x}Zq" for kind in "tp"]
        buyer = [f"C{order.buyer:05}X", f"Buyer {order.buyer}"] if order.buyer % 3 else ["", ""]
        when = [order.time.date(), order.time.time()]
        return [*when, "Food", name, f"{quantity:.1f}", "Regular", "", money, money, *keys, event, *buyer, quantity]

    rows = []
    for order in orders(count):
        named = [("NAN" if line.product == 2 else line.name, line) for line in order.lines]
        rows += [row(order, name, line.quantity, line.total) for name, line in named]
        if order.is_cancelled:
            rows.append(row(order, "RICE (Voided)", 1, 0))
        if order.number in (40, 80, 120):
            later, (name, line) = order._replace(time=order.time + timedelta(minutes=3)), named[0]
            rows.append(row(later, name, -line.quantity, -line.total, "Refund"))
    return write(path, header, rows)


def etsy(path, count=109):
    """Transaction ID is a line, and there are too few orders for anything to be significant."""
    header = "Sale Date,Item Name,Buyer,Quantity,Price,Item Total,Transaction ID,Listing ID,Date Shipped,Order ID,SKU"
    rows = [
        [
            f"{order.time:%m/%d/%y}",
            line.name,
            f"Buyer {order.buyer} (buyer{order.buyer})",
            line.quantity,
            f"{line.price:.2f}",
            f"{line.total:.2f}",
            3_900_000_001 + 10 * order.number + place,
            1_200_000_001 + 613 * line.product,
            f"{order.time + timedelta(days=2):%m/%d/%Y}",
            3_100_000_001 + 89 * order.number,
            "",
        ]
        for order, line, place in each_line(count, planted=False)
    ]
    return write(path, header, rows)


def toast(path, count=300):
    """A spreadsheet has rounded every id, and Order # starts again each day."""
    header = "Order Id,Order #,Order Date,Check Id,Server,Item Id,SKU,Menu Item,Menu Group,Net Price,Qty,Void?"
    rows = [
        [
            "5E+17",
            (order.number - 1) % 10 + 1,
            f"{order.time.month}/{order.time.day}/{order.time:%Y %H:%M}",
            "5E+17",
            f"Server {order.number % 4}",
            "5E+17",
            "",
            line.name,
            ("Drinks", "Sides", "Mains")[line.product % 3],
            f"{line.total:.2f}",
            line.quantity,
            "TRUE" if order.is_cancelled and place == len(order.lines) - 1 else "FALSE",
        ]
        for order, line, place in each_line(count)
    ]
    return write(path, header, rows)


def superstore(path, count=300):
    """Products are too rare to pair, while sub-categories are not."""
    header = (
        "Row ID,Order ID,Order Date,Ship Date,Customer ID,Customer Name,Product ID,Category,Sub-Category,Product Name,"
        "Sales,Quantity,Profit"
    )
    chance, rows = random.Random(11), []
    for number, (order, line, _) in enumerate(each_line(count), start=1):
        place = line.product if line.product < 2 else 2 + line.product % (len(_GROUPS) - 2)
        group, model = _GROUPS[place], chance.randrange(80)
        dates = [f"{day.month}/{day.day}/{day.year}" for day in (order.time, order.time + timedelta(days=4))]
        buyer = [f"CG-{10_000 + order.buyer}", f"Buyer {order.buyer}"]
        category = ("Office Supplies", "Furniture", "Technology")[place // 4]
        product = [f"{group[:3].upper()}-{10_000_000 + model}", category, group, f"{group}, model {model}"]
        figures = [f"{line.total:.2f}", line.quantity, f"{line.total * chance.uniform(-0.2, 0.4):.4f}"]
        rows.append([number, f"CA-2024-{100_000 + order.number}", *dates, *buyer, *product, *figures])
    return write(path, header, rows)


def instacart(path, count=300):
    """The column add_to_cart_order is no quantity."""
    rows = [
        [order.number, 13_000 + 41 * line.product, place + 1, (order.buyer + line.product) % 2]
        for order, line, place in each_line(count)
    ]
    return write(path, "order_id,product_id,add_to_cart_order,reordered", rows)


def french_till(path, count=300):
    """The first column has no name, and prices read "0,90 €"."""
    rows = [
        [
            index,
            order.time.date(),
            f"{order.time:%H:%M}",
            f"{150_000 + order.number}.0",
            line.name,
            f"{line.quantity}.0",
            f"{line.price:.2f} €".replace(".", ","),
        ]
        for index, (order, line, _) in enumerate(each_line(count))
    ]
    return write(path, ",date,time,ticket_number,article,Quantity,unit_price", rows)


def indonesian_shop(path, count=300):
    """The names are in another language."""
    rows = [
        [f"TRX{order.number:05}", f"{order.time:%d-%m-%Y}", f"prod-{line.product:02}", line.name]
        for order, line, _ in each_line(count)
    ]
    return write(path, "kode_transaksi,tanggal_transaksi,kode_produk,nama_produk", rows)


class Export(NamedTuple):
    """How to write an export, and the columns that should be found in it."""

    write: Callable
    basket: tuple[str, ...]
    item: str
    labels: str | None


EXPORTS = {
    "ta_feng": Export(ta_feng, ("CUSTOMER_ID", "TRANSACTION_DT"), "PRODUCT_ID", None),
    "shopify": Export(shopify, ("Name",), "Lineitem name", None),
    "square": Export(square, ("Transaction ID",), "Item", None),
    "etsy": Export(etsy, ("Order ID",), "Listing ID", "Item Name"),
    "toast": Export(toast, ("Order #", "Order Date"), "Menu Item", None),
    "superstore": Export(superstore, ("Order ID",), "Product ID", "Product Name"),
    "instacart": Export(instacart, ("order_id",), "product_id", None),
    "french_till": Export(french_till, ("ticket_number",), "article", None),
    "indonesian_shop": Export(indonesian_shop, ("kode_transaksi",), "kode_produk", "nama_produk"),
}
