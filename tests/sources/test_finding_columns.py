"""The columns that the options leave open are found by their names and their values, and never guessed in doubt."""

import csv
import json
import random
from datetime import timedelta
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner
from exports import EXPORTS, each_line, write

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.cli import main
from sqlrules.sources.columns import keys
from sqlrules.sources.columns.sample import SAMPLE_ROWS, SampledRows

# These are the quantity, the buyer and the time of each export.
DETAILS = {
    "ta_feng": ("AMOUNT", "CUSTOMER_ID", ("TRANSACTION_DT",)),
    "shopify": ("Lineitem quantity", "Email", ("Created at",)),
    "square": ("Qty", "Customer ID", ("Date", "Time")),
    "etsy": ("Quantity", "Buyer", ("Sale Date",)),
    "toast": ("Qty", None, ("Order Date",)),
    "superstore": ("Quantity", "Customer ID", ("Order Date",)),
    "instacart": (None, None, ()),
    "french_till": ("Quantity", None, ("date", "time")),
    "indonesian_shop": (None, None, ("tanggal_transaksi",)),
}
OPTIONS = ("basket", "item", "quantity", "customer", "time")

# Each kind of column gives its cell from an order, one of its lines, and that line's place.
KINDS = {
    "order": lambda order, line, place: 70_000 + order.number,
    "serial": lambda order, line, place: order.number,
    "daily": lambda order, line, place: order.number % 10 + 1,
    "payment": lambda order, line, place: 900 + order.number // 2,
    "line": lambda order, line, place: 100 * order.number + place,
    "place": lambda order, line, place: place + 1,
    "code": lambda order, line, place: 500 + 7 * line.product,
    "variant": lambda order, line, place: f"V{line.product}-{order.number % 2}",
    "name": lambda order, line, place: line.name,
    "group": lambda order, line, place: f"Group {line.product % 5}",
    "quantity": lambda order, line, place: line.quantity,
    "money": lambda order, line, place: f"{line.total:.2f}",
    "cents": lambda order, line, place: round(100 * line.total),
    "buyer": lambda order, line, place: 3_000 + order.buyer,
    "person": lambda order, line, place: f"Buyer {order.buyer}",
    "guest": lambda order, line, place: 3_000 + order.buyer if order.buyer % 3 else 0,
    "kind": lambda order, line, place: ("Member", "Normal")[order.buyer % 2],
    "store": lambda order, line, place: order.number % 2 + 1,
    "day": lambda order, line, place: order.time.date(),
    "clock": lambda order, line, place: order.time.time(),
    "moment": lambda order, line, place: order.time,
    "scanned": lambda order, line, place: order.time + timedelta(seconds=place * (order.number % 20 > 0)),
    "later": lambda order, line, place: order.time.date() + timedelta(days=line.product % 7),
    "rare": lambda order, line, place: order.number if order.number % 9 == 0 else "",
    "blank": lambda order, line, place: "",
}


def export(path, columns, count=80):
    """Write an export whose columns are given as "Order ID=order, Product=name", with the kinds of KINDS."""
    names, kinds = zip(*(column.split("=") for column in columns.split(", ")), strict=True)
    return write(path, ",".join(names), [[KINDS[kind](*each) for kind in kinds] for each in each_line(count)])


def rewrite(path, change):
    """Replace the rows of a CSV by what a function makes of them."""
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    return write(path, ",".join(header), change(rows))


def expected(name):
    return (EXPORTS[name].basket, (EXPORTS[name].item,), *DETAILS[name])


def stored(con):
    """Return the columns in the run table, in the form that `expected` has."""
    options = json.loads(con.sql("SELECT options FROM rules_run").fetchall()[0][0])
    return (tuple(options["basket"]), (options["item"],), options["quantity"], options["customer"], (*options["time"],))


def recounted(result, *source, **options):
    return sorted(result.evaluate(*source, **options)["count"].to_pylist())


def mined(result):
    return sorted(result.to_arrow()["count"].to_pylist())


@pytest.fixture
def file(tmp_path):
    return tmp_path / "orders.csv"


@pytest.fixture
def found(read):
    def columns(source, **options):
        read(source, **options)
        return tuple(getattr(read.lines.options, name) for name in OPTIONS)

    return columns


@pytest.mark.parametrize("name", EXPORTS)
def test_mine_finds_the_columns_of_an_export(name, shared_con, file):
    result = sqlrules.mine(shared_con, EXPORTS[name].write(file), min_count=2, max_length=2)
    assert stored(shared_con) == expected(name)
    assert str(result).count("Found the columns") == 1


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("form", ["file", "shuffled table"])
def test_an_export_larger_than_the_sample(name, form, shared_con, file, found):
    source = EXPORTS[name].write(file, SAMPLE_ROWS)
    if form == "shuffled table":
        rewrite(file, lambda rows: random.Random(1).sample(rows, len(rows)))
        shared_con.execute("CREATE OR REPLACE TABLE sales AS FROM read_csv(?)", [str(file)])
        source = "sales"
    assert found(source) == expected(name)


@pytest.mark.parametrize("name", EXPORTS)
def test_labels_follow_from_the_item(name, file):
    header, *rows = csv.reader(EXPORTS[name].write(file).read_text(encoding="utf-8").splitlines())
    sample = SampledRows(dict(zip(header, zip(*rows, strict=True), strict=True)), is_whole=True)
    assert keys.find_labels(sample, (EXPORTS[name].item,)) == EXPORTS[name].labels


# In these, * marks the columns that should be found. Their kinds say in which role.
SHOPS = {
    "WooCommerce": "*Order Number=order, *Order Date=moment, First Name (Billing)=person, *Email (Billing)=person, "
    "Order Total Amount=money, SKU=blank, Item #=place, *Item Name=name, *Quantity (- Refund)=quantity, Cost=money",
    "WooCommerce's lookup": "order_item_id=line, *order_id=order, *product_id=code, variation_id=variant, "
    "*customer_id=guest, *date_created=moment, *product_qty=quantity, product_net_revenue=money",
    "WooCommerce's items": "order_item_id=line, *order_item_name=name, order_item_type=group, *order_id=order",
    "Magento": "item_id=line, *order_id=order, *created_at=moment, *product_id=code, sku=code, name=name, "
    "qty_canceled=blank, *qty_ordered=quantity, price=money",
    "Amazon": "*amazon-order-id=order, merchant-order-id=blank, *purchase-date=moment, last-updated-date=later, "
    "product-name=name, *sku=code, asin=code, item-status=kind, *quantity=quantity, item-price=money",
    "Amazon's buyers": "*order-id=order, order-item-id=line, *purchase-date=moment, payments-date=later, "
    "*buyer-email=person, buyer-name=person, *sku=code, product-name=name, *quantity-purchased=quantity",
    "eBay": "Sales Record Number=serial, *Order Number=order, *Buyer Username=person, *Item Number=code, "
    "Item Title=name, *Quantity=quantity, Sold For=money, *Sale Date=day, Transaction ID=line",
    "dunnhumby": "*household_key=buyer, *BASKET_ID=order, DAY=payment, *PRODUCT_ID=code, *QUANTITY=quantity, "
    "SALES_VALUE=money, STORE_ID=store, TRANS_TIME=payment",
    "dunnhumby's sample": "*SHOP_DATE=day, *QUANTITY=quantity, SPEND=money, *PROD_CODE=code, PROD_CODE_10=group, "
    "*CUST_CODE=buyer, *BASKET_ID=order, BASKET_SIZE=kind",
    "Olist": "*order_id=order, order_item_id=place, *product_id=code, shipping_limit_date=later, price=money",
    "Olist, joined": "*order_id=order, *product_id=code, customer_id=serial, *customer_unique_id=buyer, "
    "*order_purchase_timestamp=moment, order_approved_at=later",
    "groceries": "*Member_number=buyer, *Date=day, *itemDescription=name",
    "Northwind": "*OrderID=order, *ProductID=code, UnitPrice=money, *Quantity=quantity, Discount=money",
    "AdventureWorks": "*SalesOrderID=order, SalesOrderDetailID=line, *OrderQty=quantity, *ProductID=code, "
    "LineTotal=money, ModifiedDate=later",
    "AdventureWorks' facts": "*ProductKey=code, *CustomerKey=buyer, *SalesOrderNumber=order, "
    "SalesOrderLineNumber=place, *OrderQuantity=quantity, SalesAmount=money, *OrderDate=day, ShipDate=later",
    "classic models": "*ORDERNUMBER=order, *QUANTITYORDERED=quantity, ORDERLINENUMBER=place, SALES=cents, "
    "*ORDERDATE=day, PRODUCTLINE=group, *PRODUCTCODE=code, *CUSTOMERNAME=person",
    "H&M": "*t_dat=day, *customer_id=buyer, *article_id=code, price=money, sales_channel_id=store",
    "a web shop's events": "*event_time=moment, *product_id=code, price=money, *user_id=buyer, *user_session=order",
    "a pizzeria": "order_details_id=line, *order_id=order, *item_name=name, *quantity=quantity, *order_date=day, "
    "*order_time=clock",
    "a line is no basket": "order_line=place, *invoice=order, Product line=group, *Description=name",
    "sales are money": "*Customer=person, *Date=day, *Product=name, Sales=cents",
    "sales beside a key": "*Receipt=order, *Product=name, Sales=cents",
    "amount is money": "*order=order, *item=name, amount=cents",
    "the only amount": "*order=order, *item=name, amount=quantity",
    "a kind of customer": "*order=order, *item=name, Customer=kind",
    "a buyer for each line": "*order=order, *item=name, account=group",
    "a date for each line": "*order_id=order, *item=name, date=later",
    "a cashier": "*receipt=order, *item=name, User=payment",
    "a bare id": "*id=order, *product=name",
    "German": "*Belegnummer=order, *Belegdatum=day, *Kunden-Nr.=buyer, *Artikelnummer=code, Bezeichnung=name, "
    "*Menge=quantity",
    "French": "*N° de commande=order, *Date de commande=day, *Code client=buyer, *Désignation=name, *Qté=quantity",
    "Spanish": "*Nº Pedido=order, *Fecha=day, *Hora=clock, *ID Cliente=buyer, *Artículo=name, *Unidades=quantity, "
    "Importe=money",
    "Portuguese": "*id_venda=order, *data_da_venda=day, *cliente=person, *Descrição do produto=name, *qtd=quantity",
    "Italian": "*Numero scontrino=order, *Data=day, *Codice articolo=code, Descrizione=name, *Quantità=quantity",
    "Dutch": "*Bestelnummer=order, *Besteldatum=day, *Klantnummer=buyer, *Productnaam=name, *Aantal=quantity",
    "Polish": "*Numer zamówienia=order, *Data zamówienia=day, *Nazwa produktu=name, *Ilość=quantity",
    "Swedish": "*Ordernr=order, *Kundnr=buyer, *Artikelnr=code, *Antal=quantity",
    "Indonesian": "*No. Pesanan=order, *Waktu Pesanan Dibuat=moment, *Nama Produk=name, *Jumlah=quantity, "
    "Harga=cents, *Username (Pembeli)=person",
}


@pytest.mark.parametrize("shop", SHOPS)
def test_other_shops_and_misleading_names(shop, file, found):
    marked = [column[1:].split("=") for column in SHOPS[shop].split(", ") if column.startswith("*")]

    def of(*kinds):
        return tuple(name for name, kind in marked if kind in kinds)

    customer, time = of("buyer", "person", "guest"), of("day", "moment", "clock")
    basket, quantity = of("order") or customer + time, of("quantity")
    right = (basket, of("code", "name"), *(quantity or [None]), *(customer or [None]), time)
    assert found(export(file, SHOPS[shop].replace("*", ""))) == right


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("order_id=order, invoice_no=payment, item=name", r"'order_id' \(80 baskets\), 'invoice_no' \(41 baskets\)"),
        ("order=order, product=name, article=group", r"'product' \(30 items\), 'article' \(5 items\)"),
        ("id=line, docket=order, item=name", r"Name the column .* 'docket' \(80 baskets\)"),
        ("order=order, thing=name", r"Name the column that holds the items.* 'thing' \(30 items\)"),
        ("User_ID=buyer, Product_ID=code, Purchase=cents", "Name the column that says which basket"),
        ("docket=order, order_line_number=place, item=name", "Name the column that says which basket"),
        ("timestamp=payment, visitorid=buyer, itemid=code, transactionid=rare", "Name the column that says which"),
        ("customer=guest, date=day, item=name", "Name the column that says which basket"),
        ("customer=buyer, time=scanned, item=name", "Name the column that says which basket"),
        ("order_id=serial, date=later, item=name", r"'order_id' \(80 baskets\), 'order_id' with 'date'"),
        ("ticket=daily, time=scanned, item=name", r"'ticket' \(10 baskets\), 'ticket' with 'time'"),
        ("receipt=payment, store=store, item=name", r"'receipt' \(41 baskets\), 'receipt' with 'store' \(80 baskets\)"),
    ],
)
def test_doubt_is_an_error_that_lists_the_candidates(columns, message, file, read):
    with pytest.raises(SqlRulesError, match=message):
        read(export(file, columns))


def test_doubt_is_seen_in_a_large_shuffled_table(shared_con, read):
    shared_con.execute(
        "CREATE OR REPLACE TABLE sales AS SELECT n % 3000 + 10000 AS order_id, n % 1500 + 10000 AS invoice_no, "
        "n % 7 AS item FROM range(6000) AS numbers(n)"
    )
    with pytest.raises(SqlRulesError, match=r"'order_id' \(3,000 baskets\), 'invoice_no' \(1,500 baskets\)"):
        read("sales")


def test_a_code_that_is_missing_beyond_the_sample_is_not_the_item(shared_con, found):
    shared_con.execute(
        "CREATE OR REPLACE TABLE sales AS SELECT n // 2 AS order_id, IF(n > 3000 AND n % 7 = 0, NULL, n % 7) AS sku, "
        "'Name ' || n % 7 AS product FROM range(5000) AS numbers(n)"
    )
    assert found("sales")[1] == ("product",)


def test_two_equally_likely_details_give_none(file, found):
    columns = "order=order, item=name, qty=quantity, quantity=place, customer_id=buyer, user_id=payment"
    assert found(export(file, columns))[2:] == (None, None, ())


SALES = "order,item,qty,customer,date\n1,tea,1,ann,{0}\n1,jam,1,ann,{0}\n2,tea,2,bob,{0}\n2,jam,1,bob,{0}\n"
BOTH = [("1", "jam"), ("1", "tea"), ("2", "jam"), ("2", "tea")]


@pytest.mark.parametrize(
    "text",
    [
        SALES.format("2024-03-01") + "3,tea,some,cy,2024-03-02\n3,jam,-1,cy,2024-03-02\n",
        SALES.format("2024-03-01") + "3,tea,1,cy,soon\n4,jam,-1,bob,never\n",
        SALES.format("2024-03-01") + "3,tea,1,cy,2024-02-31\n4,jam,-1,bob,0000-00-00\n",
        SALES.format("01/02/2024") + "4,jam,-1,cy,02/01/2024\n",
        SALES.format("2024-03-01") + '3,tea,"1.2,3.4",cy,2024-03-02\n3,jam,1 2 3 ,cy,\n',
        SALES.format("2024-03-01").replace("customer", "qty"),
        SALES.format("2024-03-01").replace("customer", "DATE"),
        SALES.format("2024-03-01") + SALES.format("2024-03-01"),
    ],
    ids=["word", "no date", "bad date", "day or month", "bad number", "twice", "twice by case", "joined"],
)
@pytest.mark.parametrize("named", [{}, {"basket": "order", "item": "item"}], ids=["found", "named"])
def test_a_found_column_causes_no_error(text, named, save, read):
    assert set(BOTH) <= set(read(save(text), **named))


def test_a_line_may_end_before_a_found_column(save, read):
    assert read(save(SALES.format("2024-03-01") + "3,tea\n"), basket="order", item="item") == [*BOTH, ("3", "tea")]


def test_a_stray_quantity_does_not_turn_returns_into_purchases(save, read):
    rows = "".join(f"{order},{item},1\n" for order in range(10, 40) for item in ("tea", "jam"))
    lines = read(save(f"order,item,qty\n{rows}1,tea,some\n2,jam,-1\n"))
    assert ("1", "tea") in lines
    assert ("2", "jam") not in lines


def test_credit_notes_may_come_first(shared_con, read):
    shared_con.execute(
        "CREATE OR REPLACE TABLE sales AS SELECT n // 2 AS basket, n % 2 AS item, IF(n < 1200, -1, 1) AS qty "
        "FROM range(5000) AS numbers(n)"
    )
    assert len(read("sales", basket="basket", item="item")) == 3800


def test_a_named_column_must_be_readable(save, read):
    with pytest.raises(SqlRulesError, match="quantity='customer' cannot be read"):
        read(save(SALES.format("2024-03-01")), quantity="customer")


def test_where_may_use_found_columns(save, read):
    file = save(SALES.format("2024-03-01") + "3,tea,-1,cy,2024-03-02\n")
    assert read(file, where="customer = 'ann' AND date < DATE '2024-03-02'") == BOTH[:2]
    assert read(file, where="qty < 0") == [("3", "tea")]


def test_where_may_compare_a_found_customer_with_a_number(file, read):
    export(file, "order=order, item=name, customer_id=buyer")
    assert len(read(file, where="customer_id > 3020")) == sum(order.buyer > 20 for order, _, _ in each_line(80))


def test_where_may_leave_out_whole_orders_by_a_window(shared_con, file):
    where = 'count("Cancelled at") OVER (PARTITION BY Name) = 0'
    assert sqlrules.mine(shared_con, EXPORTS["shopify"].write(file), where=where, min_count=30).baskets == 288


def test_none_turns_a_column_off(path, file, found):
    EXPORTS["square"].write(file)
    assert found(file, quantity=None, time=None)[2:] == (None, "Customer ID", ())
    arguments = ["mine", str(path), str(file), "--min-count", "30", "--without", "quantity", "--without", "customer"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    with duckdb.connect(path) as con:
        assert stored(con)[2:] == (None, None, ("Date", "Time"))
        assert sqlrules.load(con).baskets == 303


def test_a_source_with_only_basket_and_item_is_not_sampled(save, read, monkeypatch):
    monkeypatch.delattr(SampledRows, "of")
    assert read(save("basket,item\n1,tea\n"), basket="basket", item="item") == [("1", "tea")]


RETURNED = SALES.format("2024-03-01") + "3,tea,1,cy,2024-03-01\n3,jam,1,cy,2024-03-01\n4,jam,-1,cy,2024-03-02\n"


def test_what_was_found_is_inherited(con, save):
    result = sqlrules.mine(con, save(RETURNED), min_count=1)
    assert recounted(result) == mined(result) == [2, 2]
    assert recounted(result, quantity=None) == recounted(result, time=None) == [3, 3]
    renamed = RETURNED.replace("order,item,qty,customer,date", "Bon,Artikel,Menge,Kunde,Datum")
    assert recounted(result, save(renamed, "renamed.csv")) == [2, 2]
    assert recounted(result, save("order,item\n1,tea\n1,jam\n2,tea\n", "bare.csv")) == [1, 1]


def test_what_was_turned_off_stays_off(con, save):
    result = sqlrules.mine(con, save(RETURNED), min_count=1, quantity=None)
    assert recounted(result) == recounted(result, save(RETURNED, "other.csv")) == [3, 3]


def test_a_result_of_format_2_recounts_as_it_did(con):
    con.execute((Path(__file__).parent.parent / "store" / "format_2.sql").read_text(encoding="utf-8"))
    result = sqlrules.load(con)
    before = recounted(result)
    con.execute("CREATE OR REPLACE TABLE sales AS SELECT *, IF(row_number() OVER () = 1, -1, 1) AS qty FROM sales")
    assert recounted(result) == recounted(result, "FROM sales") == before
    assert recounted(result, quantity="auto") != before
